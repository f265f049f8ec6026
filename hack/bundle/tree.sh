#!/usr/bin/env bash
# Fills a folder that runs wherever it is moved to. An install, an archive and the worker's image are all this:
#
#   bin/eventsmith
#   lib/eventsmith/         the libraries that it loads, but for glibc
#   share/doc/eventsmith/   the manual and the licences
#
# The libraries are hard links into the cache where they can be, so copy them before changing them.

# shellcheck source=hack/lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=hack/native.sh
. "$hack/native.sh"
# shellcheck source=hack/bundle/licenses.sh
. "$hack/bundle/licenses.sh"

tree=$(realpath -m "${1:?usage: hack/bundle/tree.sh FOLDER}")
cd "$hack/.."

# The system brings glibc and the GPU's driver.
provided='/(ld-linux[^/]*|lib(c|m|dl|rt|util|resolv|pthread|cuda|nvidia-[^/]*)\.so[.0-9]*)$'
# Libraries that are opened while the program runs, which ldd cannot know: MKL's kernels and parts of CUDA.
opened='/lib(mkl_(def|mc3|avx[0-9]*|vml_[a-z0-9]*)|torch_cuda_linalg|caffe2_nvrtc|cudnn[a-z_]*|nvrtc[a-z-]*|nvJitLink)\.so[.0-9]*$'

# gather_libraries PROGRAM FOLDER takes only what the program loads, under every name that it is known by,
# and prints where each came from.
gather_libraries() {
	local found linked folders nearby file real
	found=$(LD_LIBRARY_PATH=$(grep -oP -- '-Wl,-rpath,\K\S+' <<<"$CGO_LDFLAGS") ldd "$1")
	[[ $found != *"not found"* ]] || die "libraries are missing:"$'\n'"$(grep 'not found' <<<"$found")"
	linked=$(awk '$3 ~ /^\// {print $3}' <<<"$found" | grep -Ev "$provided")
	mapfile -t folders < <(xargs dirname <<<"$linked" | xargs realpath | sort -u)
	nearby=$(find "${folders[@]}" -maxdepth 1 -name '*.so*')
	mkdir -p "$2"
	while read -r real; do
		ln "$real" "$2" 2>/dev/null || cp -p "$real" "$2"
		echo "$real"
	done < <({ echo "$linked" && grep -E "$opened" <<<"$nearby"; } | xargs realpath | sort -u)
	while read -r file real; do
		[[ -e $2/${file##*/} || ! -e $2/${real##*/} ]] || ln -s "${real##*/}" "$2/${file##*/}"
	done < <(paste <(echo "$nearby") <(xargs realpath -m <<<"$nearby"))
}

use_native
rm -rf "$tree"/{lib/eventsmith,share/doc/eventsmith}
# With the flags of "make build", only the linking is left to do.
PATH=$hack/bundle:$PATH go build -ldflags='-s -w -extld=eventsmith-link' -o "$tree/bin/" ./cmd/eventsmith
libraries=$(gather_libraries "$tree/bin/eventsmith" "$tree/lib/eventsmith")
go_licenses "$tree/share/doc/eventsmith" ./cmd/...
library_licenses "$tree/share/doc/eventsmith" <<<"$libraries"
