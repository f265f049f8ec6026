name: Tools
description: Go, GCC, Python, micromamba and the caches. The make targets fetch the rest.
runs:
  using: composite
  steps:
    - uses: actions/setup-go@v7
      with:
        go-version-file: go.mod
        cache: false
    - name: Make GCC 16 the C++ compiler
      shell: bash
      run: |
        sudo add-apt-repository --yes ppa:ubuntu-toolchain-r/test
        sudo apt-get install -qq --no-install-recommends g++-16
        sudo update-alternatives --install /usr/bin/c++ c++ /usr/bin/g++-16 160
        c++ --version
    - uses: actions/setup-python@v7
      with:
        python-version-file: .python-version
    - uses: mamba-org/setup-micromamba@v3
      with:
        init-shell: none
        generate-run-shell: false
    # The package cache holds the libraries' licences, which "make dist" needs.
    - uses: actions/cache@v6
      with:
        path: |
          ~/.cache/eventsmith/conda-*
          ~/.cache/go-build
          ~/go/pkg/mod
          ~/micromamba/pkgs/**/info/licenses
        key: ${{ github.job }}-${{ hashFiles('go.mod', 'go.sum', 'hack/versions.sh', 'hack/cgo.sh', 'hack/native.sh', 'hack/gotch/*') }}
