# Sourced after lib.sh: collects the licences of what a program holds, each in FOLDER/licenses/PACKAGE.
# shellcheck shell=bash disable=SC2154

# copy_licenses FROM TO [FIND_OPTION...] copies the files that are named as licences, and fails if there is none.
copy_licenses() {
	local files
	files=$(cd "$1" && find . "${@:3}" -name testdata -prune -o -type f ! -name '*.go' \
		\( -iname 'licen[cs]e*' -o -iname 'unlicense*' -o -iname 'copying*' -o -iname 'notice*' -o -iname 'third*party*notices*' -o -name PATENTS \) -print)
	[[ -n $files ]] && mkdir -p "$2" && (cd "$1" && xargs -d '\n' cp --parents --no-preserve=mode -t "$2" <<<"$files")
}

# missing FOLDER WHAT records a licence that was not found. An install may go without it, and an archive may not.
missing() {
	echo "eventsmith: found no licence for $2" >&2
	echo "$2" >>"$1/licenses/MISSING"
}

# go_licenses FOLDER PACKAGE... takes ours with the manual, and those of all that our packages are built from.
go_licenses() {
	module_licenses "$@"
	cp LICENSE README.md CHANGELOG.md "$1"
	cp -R docs "$1"
	copy_licenses dashboard/web/uplot "$1/licenses/uplot"
}

# module_licenses FOLDER PACKAGE... takes Go's, and those of the modules that the packages are built from.
module_licenses() {
	local modules module dir
	mkdir -p "$1/licenses"
	copy_licenses "$(go env GOROOT)" "$1/licenses/go" -maxdepth 1 || missing "$1" Go
	modules=$(go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}}@{{.Version}} {{.Dir}}{{end}}{{end}}' "${@:2}" | sort -u)
	while read -r module dir; do
		copy_licenses "$dir" "$1/licenses/$module" || missing "$1" "$module"
	done <<<"$modules"
}

# conda_licenses FILE TO reads the record of a library's or program's package, which tells where it was unpacked.
conda_licenses() {
	local prefix=${1%%/lib/*} record to unpacked file
	prefix=${prefix%/targets/*}
	prefix=${prefix%"/bin/${1##*/}"}
	record=$(grep -lsF "\"${1#"$prefix"/}\"" "$prefix"/conda-meta/*.json | head -n 1) || return
	to=$2/$(basename "$record" .json)
	[[ ! -d $to ]] || return 0
	unpacked=$(grep -oP '"extracted_package_dir": *"\K[^"]+' "$record")
	[[ ! -d $unpacked/info/licenses ]] || cp -RL --no-preserve=mode "$unpacked/info/licenses" "$to"
	while read -r file; do
		mkdir -p "$to" && cp "$prefix/$file" "$to"
	done < <(grep -oP '"\Kshare/licenses/[^"]+' "$record" | sort -u)
	# GCC's libraries come with their exception to the GPL, and without the GPL.
	! compgen -G "$to/RUNTIME.LIBRARY.EXCEPTION*" >/dev/null || gpl "$to" || rm -r "$to"
	[[ -d $to ]]
}

# gpl FOLDER copies the system's text of the GPL, as Debian, Fedora or Arch keeps it.
gpl() {
	local text
	for text in /usr/share/common-licenses/GPL-3 /usr/share/licenses/{libgcc/COPYING3,spdx/GPL-3.0-only.txt}; do
		cp "$text" "$1/GPL-3" 2>/dev/null && return
	done
}

# wheel_licenses LIBRARY TO looks upwards for the wheel whose RECORD lists the library.
wheel_licenses() {
	local site=$1 record
	while site=${site%/*} && [[ -n $site ]]; do
		if record=$(grep -lsF "${1#"$site"/}," "$site"/*.dist-info/RECORD | head -n 1); then
			copy_licenses "${record%/*}" "$2/$(basename "${record%/*}" .dist-info)"
			return
		fi
	done
	return 1
}

# system_licenses LIBRARY TO asks dpkg, which may know the file by its name from before /lib moved to /usr.
system_licenses() {
	local package
	package=$(dpkg-query --search "$1" 2>/dev/null || dpkg-query --search "${1#/usr}" 2>/dev/null) || return
	package=${package%%:*}
	mkdir -p "$2/$package" && cp "/usr/share/doc/$package/copyright" "$2/$package" && gpl "$2/$package"
}

# library_licenses FOLDER reads the libraries' paths, one on each line.
library_licenses() {
	local library to=$1/licenses
	while read -r library; do
		conda_licenses "$library" "$to" || wheel_licenses "$library" "$to" || system_licenses "$library" "$to" ||
			{ [[ -n ${LIBTORCH:-} && $library == "$LIBTORCH"/* ]] && copy_licenses "$LIBTORCH" "$to/libtorch" -maxdepth 1; } ||
			missing "$1" "$library"
	done
}
