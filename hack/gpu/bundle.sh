#!/usr/bin/env bash
# Builds bin/gpu, which runs on a GPU machine that has PyTorch but no Go, compiler or network.
# Arguments name the packages whose test binaries go with the CLI and the benchmark.

# shellcheck source=hack/lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=hack/native.sh
. "$hack/native.sh"

need_toolchain
need xz "install it, for example with 'apt install xz-utils'"
# Only its C++ libraries are used, and it has no wheel for the newest Python.
torch=$(cached "wheel-bare-torch-$gpu_torch_version" from_pip --no-deps --python-version 3.12 "torch==$gpu_torch_version")/torch
lightgbm=$(lightgbm_wheel)
export_cgo "$torch" "$lightgbm"
# NVIDIA's own libraries are left to the other machine, so the linker cannot check libtorch's calls into them.
CGO_LDFLAGS+=" -Wl,--allow-shlib-undefined"

stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
go build -ldflags='-s -w' -o "$stage/" ./cmd/eventsmith ./hack/bench
go test -c -ldflags='-s -w' -o "$stage/" "$@"
# The other machine's C++ runtime may be older than this compiler's.
cp "$lightgbm/lib_lightgbm.so" "$(c++ -print-file-name=libstdc++.so.6)" "$(c++ -print-file-name=libgcc_s.so.1)" "$stage"
echo "$gpu_torch_version" >"$stage/torch-version"

rm -rf bin/gpu
mkdir -p bin/gpu
tar -C "$stage" -c . | xz -2 --threads=0 >bin/gpu/programs.tar.xz
cp "$hack/gpu/run" bin/gpu
du -sh bin/gpu
