#!/usr/bin/env bash
# Runs test/e2e on a node of its own or, with CLUSTER=current, on kubectl's cluster. Arguments go to the tests.
# A node that is up already is used and left up.

# shellcheck source=hack/lib.sh
. "$(dirname "$0")/lib.sh"
cd "$hack/.."

images=(operator worker minio nats)
"$hack/with.sh" native -- go build -o bin/ ./cmd/eventsmith
# Built here, since the node has no way out to fetch modules.
"$hack/with.sh" native -- go test -tags e2e -c -o out/e2e.test ./test/e2e
PATH=$PWD/bin:$PATH
tests=(env --chdir test/e2e "$PWD/out/e2e.test" -test.v -test.timeout 60m -test.parallel 32 "$@")

case ${CLUSTER:-own} in
own)
	if ! "$hack/node/node" status; then
		trap '"$hack/node/node" down' EXIT
		"$hack/node/node" up
	fi
	"$hack/node/node" images "${images[@]}"
	"$hack/node/node" exec "${tests[@]}" -own-node
	;;
current)
	[[ -z ${PUSH:-} ]] || "$hack/images.sh" "${images[@]}"
	"${tests[@]}" -registry "${REGISTRY:-}" -tag "${TAG:-}"
	;;
*) die "CLUSTER is '$CLUSTER': set it to current, or leave it unset for a node of its own" ;;
esac
