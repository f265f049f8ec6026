# Sourced by the scripts in this folder: the user cache and the ways to fill it.
# shellcheck shell=bash
set -euo pipefail

die() {
	echo "eventsmith: $*" >&2
	exit 1
}

[[ $(uname -s) == Linux ]] ||
	die "training needs Linux: for the other commands run 'CGO_ENABLED=0 go build -o bin/ ./cmd/eventsmith'"
shopt -s inherit_errexit

hack=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
cache=$(realpath -m "${EVENTSMITH_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/eventsmith}")
conda=$(type -P micromamba || type -P mamba || type -P conda || true)

# shellcheck source=hack/versions.sh
. "$hack/versions.sh"

# need COMMAND ADVICE
need() {
	type -P "$1" >/dev/null || die "$1 is missing: $2"
}

need go "install Go 1.27 or later, as go.dev/doc/install describes"

# cached NAME FILL ARGUMENT... prints the cache folder NAME. On first use "FILL FOLDER ARGUMENT..." fills it.
# An interrupted attempt leaves no mark, so the next one starts again.
cached() {
	local dir=$cache/$1 fill=$2
	shift 2
	if [[ ! -e $dir/.complete ]]; then
		need flock "install util-linux, for example with 'apt install util-linux'"
		mkdir -p "$cache"
		(
			flock 9
			[[ -e $dir/.complete ]] && exit
			echo "eventsmith: preparing $dir"
			rm -rf "$dir"
			"$fill" "$dir" "$@"
			touch "$dir/.complete"
		) 9>"$dir.lock" >&2
	fi
	echo "$dir"
}

# from_conda FOLDER SPEC...
from_conda() {
	"$conda" create --yes --quiet --override-channels --channel conda-forge --prefix "$@"
}

# Python's own complaint is shown, since pyenv's python3 fails if it lacks the version in .python-version.
need_pip() {
	python3 -m pip --version >/dev/null || die "python3 with pip does not start: install Python $(<"$hack/../.python-version") and pip"
}

# from_pip FOLDER ARGUMENT...
from_pip() {
	need_pip
	PIP_ROOT_USER_ACTION=ignore python3 -m pip install --no-compile --no-warn-conflicts --only-binary=:all: --target "$@"
}

# from_go FOLDER PACKAGE@VERSION
from_go() {
	CGO_ENABLED=0 GOBIN=$1/bin go install "$2"
}

# chart_field NAME prints a field of Chart.yaml.
chart_field() {
	sed -n "s/^$1: *//p" "$hack/../charts/eventsmith/Chart.yaml"
}

kubernetes_folder() {
	cached "kubernetes-$kubernetes_version-helm-$helm_version" from_conda "kubernetes-server=$kubernetes_version" \
		"kubernetes-client=$kubernetes_version" "kubernetes-helm=$helm_version" "etcd=$etcd_version"
}
