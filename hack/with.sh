#!/usr/bin/env bash
# Runs a command with what it needs, fetched into the user cache on first use.
#
#   hack/with.sh native minio -- go test ./experiment/store
#
# native          libtorch, LightGBM and the cgo flags for them
# minio           the MinIO server, on the PATH
# kubernetes      kube-apiserver, etcd, kubectl, helm and the other parts of a cluster, on the PATH
# chromium        on the PATH
# golangci-lint   on the PATH
# python-linters  ruff and mypy, on the PATH

# shellcheck source=hack/lib.sh
. "$(dirname "$0")/lib.sh"
# shellcheck source=hack/native.sh
. "$hack/native.sh"

use_minio() {
	local dir
	if [[ -n $conda ]]; then
		dir=$(cached "minio-$minio_version" from_conda "minio-server=$minio_version")
	else
		dir=$(cached "minio-$minio_module_version" from_go "github.com/minio/minio@$minio_module_version")
	fi
	PATH=$dir/bin:$PATH
}

use_python_linters() {
	local python dir
	need_pip
	# mypy is compiled for one version of Python.
	python=$(python3 -c 'import sys; print(sys.implementation.cache_tag)')
	dir=$(cached "ruff-$ruff_version-mypy-$mypy_version-$python" from_pip "ruff==$ruff_version" "mypy==$mypy_version")
	PATH=$dir/bin:$PATH
	export PYTHONPATH=$dir
}

# Kubernetes cannot be built with "go install", so without conda the tests make do with what the PATH has.
use_kubernetes() {
	if [[ -n $conda ]]; then
		PATH=$(kubernetes_folder)/bin:$PATH
	else
		echo "eventsmith: no micromamba, mamba or conda: tests that find no kube-apiserver, etcd or helm are skipped" >&2
	fi
}

use_chromium() {
	if type -P chromium >/dev/null; then
		return
	elif ((EUID == 0)) && type -P apt-get >/dev/null; then
		apt-get update -qq >&2 || true # one broken source need not stop the others
		DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends chromium fonts-noto-cjk >&2
	else
		echo "eventsmith: no chromium on the PATH, so the browser's tests are skipped: try 'apt install chromium'" >&2
	fi
}

usage="usage: hack/with.sh [native] [minio] [kubernetes] [chromium] [golangci-lint] [python-linters] -- COMMAND..."
while [[ ${1:-} != -- ]]; do
	case ${1:-} in
	native) use_native ;;
	minio) use_minio ;;
	kubernetes) use_kubernetes ;;
	chromium) use_chromium ;;
	golangci-lint)
		# It reads only code for the Go that built it, and conda-forge's was built by an older one.
		PATH=$(cached "golangci-lint-$golangci_lint_version-$(go env GOVERSION)" from_go \
			"github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$golangci_lint_version")/bin:$PATH
		;;
	python-linters) use_python_linters ;;
	*) die "$usage" ;;
	esac
	shift
done
shift
(($#)) || die "$usage"
exec "$@"
