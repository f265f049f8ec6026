#!/usr/bin/env bash
# Builds the named targets of images/Dockerfile and prints their references. docs/cluster.md has the variables.
#
#   REGISTRY=registry.example.com/team PUSH=1 hack/images.sh operator worker worker-cuda minio nats

# shellcheck source=hack/lib.sh
. "$(dirname "$0")/lib.sh"
# shellcheck source=hack/bundle/licenses.sh
. "$hack/bundle/licenses.sh"
cd "$hack/.."

engine=${ENGINE:-$(type -P docker || type -P podman || type -P buildah)} ||
	die "found no docker, podman or buildah: install one, or name it in ENGINE"
tag=${TAG:-$(chart_field appVersion)}
[[ -z ${PUSH:-} || -n ${REGISTRY:-} ]] || die "PUSH needs a REGISTRY, such as REGISTRY=registry.example.com/team"

# build_go OUTPUT PACKAGE. With the flags of "make build", only the linking is left to do.
build_go() {
	LIBTORCH_BUILD=cpu "$hack/with.sh" native -- go build -ldflags='-s -w' -o "$1" "$2"
}

# gather_minio CONTEXT takes the server that conda or, without that, "go install" has made.
gather_minio() {
	local program doc=$1/share/doc/minio
	program=$("$hack/with.sh" minio -- bash -c 'type -P minio')
	cp -p "$program" "$1"
	mkdir -p "$doc/licenses"
	conda_licenses "$program" "$doc/licenses" ||
		copy_licenses "$(go env GOMODCACHE)/github.com/minio/minio@$minio_module_version" "$doc/licenses/minio" -maxdepth 1 ||
		missing "$doc" MinIO
}

# gather IMAGE CONTEXT. It resets times, as Podman and buildah reuse a layer only if those are the same.
gather() {
	rm -rf "${2:?}"/{lib,share}
	case $1 in
	operator)
		build_go "$2/" ./cmd/eventsmith-operator
		go_licenses "$2/share/doc/eventsmith" ./cmd/eventsmith-operator
		;;
	worker | worker-cuda)
		LIBTORCH_BUILD=$([[ $1 == worker ]] && echo cpu || echo cuda) "$hack/bundle/tree.sh" "$2"
		find "$2/lib" \( -type l -o -type d \) -exec touch --no-dereference --date @0 {} +
		;;
	minio) gather_minio "$2" ;;
	nats)
		build_go "$2/nats-server" github.com/nats-io/nats-server/v2
		module_licenses "$2/share/doc/nats-server" github.com/nats-io/nats-server/v2
		;;
	*) die "there is no image '$1': choose among operator, worker, worker-cuda, minio and nats" ;;
	esac
	find "$2/share" -exec touch --date @0 {} +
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
