# Sourced after lib.sh: chooses and fetches libtorch and LightGBM.
# shellcheck shell=bash disable=SC2154

# shellcheck source=hack/cgo.sh
. "$hack/cgo.sh"

# The wheel that pip finds by name is PyTorch's CUDA build. Its CPU half needs two small NVIDIA libraries
# and no driver, so dropping the other half saves fetching gigabytes of kernels.
fill_wheel_cpu() {
	from_pip "$1" --no-deps "torch==$libtorch_version"
	from_pip "$1" "cuda-toolkit[cudart,cupti]==$cuda_toolkit_version"
	rm -f "$1"/torch/lib/lib{torch_cuda*,c10_cuda}.so
}

fill_wheel_cuda() {
	from_pip "$1" "torch==$libtorch_version"
}

# Prints the folder that holds lib_lightgbm.so.
lightgbm_wheel() {
	local dir
	dir=$(cached "wheel-lightgbm-$lightgbm_version" from_pip --no-deps "lightgbm==$lightgbm_version")
	echo "$dir/lightgbm/lib"
}

# Prints the folder that holds lib_lightgbm.so, for a libtorch that did not come with it.
lightgbm_alone() {
	local dir
	if [[ -n $conda ]]; then
		dir=$(cached "conda-lightgbm-$lightgbm_version" from_conda "liblightgbm=$lightgbm_version=cpu*")
		echo "$dir/lib"
	else
		lightgbm_wheel
	fi
}

# conda_environment cpu|cuda prints one folder that holds both libraries, so that they share an OpenMP runtime.
conda_environment() {
	local version=$conda_libtorch_version
	[[ $1 == cpu ]] || version=$conda_cuda_libtorch_version
	cached "conda-$1-libtorch-$version-lightgbm-$lightgbm_version" from_conda \
		"libtorch=$version=$1*" "liblightgbm=$lightgbm_version=cpu*"
}

libtorch_build() {
	case ${LIBTORCH_BUILD:-} in
	cpu | cuda) echo "$LIBTORCH_BUILD" ;;
	"") if nvidia-smi -L &>/dev/null; then echo cuda; else echo cpu; fi ;;
	*) die "LIBTORCH_BUILD is '$LIBTORCH_BUILD': set it to cpu or cuda, or leave it unset" ;;
	esac
}

# Checked before gigabytes are fetched.
need_toolchain() {
	need c++ "install GCC 16, or another C++23 compiler"
	[[ "$cache${LIBTORCH:-}" != *[[:space:],:]* ]] ||
		die "the linker takes no space, comma or colon in a path: change ${LIBTORCH:+LIBTORCH or }EVENTSMITH_CACHE (now $cache)"
}

use_native() {
	local build torch lightgbm
	[[ -z ${LIBTORCH:-} ]] || LIBTORCH=$(realpath -m "$LIBTORCH")
	need_toolchain
	build=$(libtorch_build)
	if [[ -n ${LIBTORCH:-} ]]; then
		torch=$LIBTORCH
		[[ -e $torch/lib/libtorch_cpu.so && -d $torch/include/torch ]] ||
			die "LIBTORCH=$torch lacks lib/libtorch_cpu.so or include/torch: name an unpacked libtorch or a wheel's torch folder"
		lightgbm=$(lightgbm_alone)
	elif [[ -n $conda ]]; then
		torch=$(conda_environment "$build")
		lightgbm=$torch/lib
	else
		# Both wheels ask for libgomp.so.1 by that name, so the loader gives them the same copy.
		torch=$(cached "wheel-$build-torch-$libtorch_version" "fill_wheel_$build")/torch
		lightgbm=$(lightgbm_wheel)
	fi
	export_cgo "$torch" "$lightgbm"
}
