# Sourced after lib.sh by install.sh and dist.sh: gives them a folder, $stage, that goes when they end.
# shellcheck shell=bash disable=SC2154

umask 022
mkdir -p "$cache"
# In the cache, where the libraries can be linked to and not copied.
stage=$(mktemp -d "$cache/stage-XXXXXX")
trap 'rm -rf "$stage"' EXIT

# stage_linux FOLDER is tree.sh, with the operator and the shells' completion.
stage_linux() {
	local shell file
	"$hack/bundle/tree.sh" "$1"
	"$hack/with.sh" native -- go build -ldflags='-s -w' -o "$1/bin/" ./cmd/eventsmith-operator
	for shell in bash:bash-completion/completions/eventsmith zsh:zsh/site-functions/_eventsmith fish:fish/vendor_completions.d/eventsmith.fish; do
		file=$1/share/${shell#*:}
		mkdir -p "${file%/*}"
		# This also shows that the program starts on its own libraries alone.
		env -i "$1/bin/eventsmith" completion "${shell%%:*}" >"$file"
	done
}
