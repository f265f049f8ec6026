#!/usr/bin/env bash
# Builds the named targets of images/Dockerfile and prints their references. docs/cluster.md has the variables.
#
#   REGISTRY=registry.example.com/team PUSH=1 hack/images.sh operator worker worker-cuda minio nats

# shellcheck source=hack/lib.sh
. "$(dirname "$0")/lib.sh"
cd "$hack/.."

engine=${ENGINE:-$(type -P docker || type -P podman || type -P buildah)} ||
	die "found no docker, podman or buildah: install one, or name it in ENGINE"
tag=${TAG:-$(sed -n 's/^appVersion: *//p' charts/eventsmith/Chart.yaml)}
[[ -z ${PUSH:-} || -n ${REGISTRY:-} ]] || die "PUSH needs a REGISTRY, such as REGISTRY=registry.example.com/team"

# The base image brings glibc, and the node brings the GPU's driver.
provided='/(ld-linux[^/]*|lib(c|m|dl|rt|util|resolv|pthread|cuda|nvidia-[^/]*)\.so[.0-9]*)$'
# Libraries that are opened while the program runs, which ldd cannot know: MKL's kernels and parts of CUDA.
opened='/lib(mkl_(def|mc3|avx[0-9]*|vml_[a-z0-9]*)|torch_cuda_linalg|caffe2_nvrtc|cudnn[a-z_]*|nvrtc[a-z-]*|nvJitLink)\.so[.0-9]*$'

# build_go CPU_OR_CUDA OUTPUT PACKAGE. With the flags of "make build", only the linking is left to do.
build_go() {
	LIBTORCH_BUILD=$1 "$hack/with.sh" native -- go build -ldflags='-s -w' -o "$2" "$3"
}

# gather_libraries PROGRAM FOLDER takes only what the program loads, under every name that it is known by.
gather_libraries() {
	local linked folders file real
	linked=$(ldd "$1" | awk '$3 ~ /^\// {print $3}' | grep -Ev "$provided")
	mapfile -t folders < <(xargs dirname <<<"$linked" | xargs realpath | sort -u)
	find "${folders[@]}" -maxdepth 1 -name '*.so*' >"$2.nearby"
	rm -rf "$2"
	mkdir "$2"
	while read -r real; do
		ln "$real" "$2" 2>/dev/null || cp -p "$real" "$2"
	done < <({ echo "$linked" && grep -E "$opened" "$2.nearby"; } | xargs realpath | sort -u)
	while read -r file real; do
		[[ -e $2/${file##*/} || ! -e $2/${real##*/} ]] || ln -s "${real##*/}" "$2/${file##*/}"
	done < <(paste "$2.nearby" <(xargs realpath -m <"$2.nearby"))
	# Podman and buildah reuse a layer only if its times are the same.
	find "$2" \( -type l -o -type d \) -exec touch --no-dereference --date @0 {} +
}

# gather IMAGE CONTEXT
gather() {
	case $1 in
	operator) build_go cpu "$2/" ./cmd/eventsmith-operator ;;
	worker | worker-cuda)
		build_go "$([[ $1 == worker ]] && echo cpu || echo cuda)" "$2/" ./cmd/eventsmith
		gather_libraries "$2/eventsmith" "$2/lib"
		;;
	minio) cp -p "$("$hack/with.sh" minio -- bash -c 'type -P minio')" "$2" ;;
	nats) build_go cpu "$2/nats-server" github.com/nats-io/nats-server/v2 ;;
	*) die "there is no image '$1': choose among operator, worker, worker-cuda, minio and nats" ;;
	esac
}

# Without a GPU here, conda has to be told which CUDA to take. Most drivers in use can run 12.
export CONDA_OVERRIDE_CUDA=${CONDA_OVERRIDE_CUDA:-12.9} BUILDAH_LAYERS=true
for image; do
	reference=${REGISTRY:-localhost}/eventsmith-$image:$tag
	# In the cache, where the libraries can be linked to and not copied.
	context=$cache/images/$image
	mkdir -p "$context"
	{
		flock 9
		echo "eventsmith: building $reference"
		gather "$image" "$context"
		# COPY keeps modes, and under a strict umask the image's user could read nothing.
		find "$context" ! -type l ! -perm -o=r -exec chmod a+rX {} +
		"$engine" build --quiet --file images/Dockerfile --target "${image%-cuda}" \
			${BASE_IMAGE:+--build-arg "BASE_IMAGE=$BASE_IMAGE"} --tag "$reference" "$context" >/dev/null
		[[ -z ${PUSH:-} ]] || "$engine" push "$reference"
	} 9>"$context.lock" >&2
	echo "$reference"
done
