# Sourced by native.sh: turns a libtorch and a LightGBM into the environment that cgo needs.
# shellcheck shell=bash disable=SC2154

# gotch always links these. Nothing calls them directly, and some would tie the program to a GPU driver.
unused_libraries=(torch cuda cudart cublas cudnn caffe2_nvrtc nvrtc-builtins nvrtc nvToolsExt)
# These register libtorch's CUDA kernels. Their stand-ins are searched last, so a libtorch that has them wins.
cuda_libraries=(torch_cuda c10_cuda)

# empty_archives FOLDER LIBRARY...
empty_archives() {
	mkdir -p "$1"
	for library in "${@:2}"; do
		printf '!<arch>\n' >"$1/lib$library.a"
	done
}

fill_gotch() {
	empty_archives "$1/first" "${unused_libraries[@]}"
	empty_archives "$1/last" "${cuda_libraries[@]}"
	cp "$hack"/gotch/* "$1"
}

digest() {
	cat "$@" | sha256sum | cut -c1-12
}

# export_cgo LIBTORCH LIGHTGBM takes the folder of libtorch's include/ and lib/, and that of lib_lightgbm.so.
# Go keys its build cache by these flags and not by the headers behind them. So they name nothing in the
# checkout, which lets every checkout share one build of gotch, and they carry a digest of what may change.
export_cgo() {
	local torch=$1 lightgbm=$2 api=$1/include/torch/csrc/api/include gotch
	gotch=$(cached "gotch-$(digest "$hack"/gotch/* <(echo "${unused_libraries[*]}" "${cuda_libraries[*]}"))" fill_gotch)

	export CGO_ENABLED=1
	# Programs then do not name their checkout, and checkouts share our packages too.
	export GOFLAGS="$(go env GOFLAGS) -trimpath"
	export CXX=$gotch/c++
	CGO_CXXFLAGS="-O2 -isystem $torch/include -isystem $api -DEVENTSMITH_LIBTORCH=$(digest "$api/torch/version.h")"
	export CGO_CXXFLAGS
	# No symbol of the CUDA libraries is referred to, so only --no-as-needed keeps them.
	export CGO_LDFLAGS="-L$gotch/first -L$torch/lib -L$lightgbm -L$gotch/last -Wl,--no-as-needed -Wl,-rpath,$torch/lib:$lightgbm"
}
