name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
        with: {persist-credentials: false}
      - uses: ./.github/actions/tools
      - name: Prepare for Chromium, whose sandbox needs user namespaces
        run: |
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
          sudo apt-get install -qq --no-install-recommends fonts-noto-cjk
      - run: make build verify
      - run: make --keep-going test lint cross

  e2e:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
        with: {persist-credentials: false}
      - uses: ./.github/actions/tools
      - run: make build
      - name: Run make e2e as root, which its node needs
        run: sudo --preserve-env env "PATH=$PATH" "HOME=$HOME" make e2e
      - name: Let the cache be saved
        run: sudo chown -R "$USER" ~/.cache/eventsmith ~/.cache/go-build ~/go

  dist:
    if: github.event_name == 'push'
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
        with: {persist-credentials: false}
      - uses: ./.github/actions/tools
      - run: make dist
      - uses: actions/upload-artifact@v7
        with: {name: dist, path: dist, compression-level: 0}
      - name: Run the demo from the archive alone
        run: |
          cd "$(mktemp -d)"
          tar -xf "$GITHUB_WORKSPACE"/dist/eventsmith-*-linux-*.tar.gz --strip-components 1
          mv ~/.cache/eventsmith ~/.cache/hidden
          env -i bin/eventsmith demo
          mv ~/.cache/hidden ~/.cache/eventsmith
