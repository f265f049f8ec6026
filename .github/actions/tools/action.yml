name: Tools
description: Go, micromamba and the caches. The make targets fetch the rest.
runs:
  using: composite
  steps:
    - uses: actions/setup-go@v5
      with:
        go-version-file: go.mod
        cache: false
    - uses: mamba-org/setup-micromamba@v2
      with:
        init-shell: none
        generate-run-shell: false
    # The package cache holds the libraries' licences, which "make dist" needs.
    - uses: actions/cache@v4
      with:
        path: |
          ~/.cache/eventsmith/conda-*
          ~/.cache/go-build
          ~/go/pkg/mod
          ~/micromamba/pkgs/**/info/licenses
        key: ${{ github.job }}-${{ hashFiles('go.sum', 'hack/versions.sh', 'hack/cgo.sh', 'hack/native.sh', 'hack/gotch/*') }}
