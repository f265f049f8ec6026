#!/usr/bin/env bash
# Installs the programs, their libraries and the licences under a prefix, in place of any earlier install.

# shellcheck source=hack/lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=hack/bundle/stage.sh
. "$hack/bundle/stage.sh"

[[ -n ${1:-} ]] || die "name a folder to install into: make install PREFIX=DIR"
prefix=$(realpath -m "$1")
cd "$hack/.."
# Checked before minutes are spent.
{ mkdir -p "$prefix"/{bin,lib,share} && [[ -w $prefix/bin && -w $prefix/lib && -w $prefix/share ]]; } ||
	die "cannot write to $prefix: choose another PREFIX, such as ~/.local"
[[ $cache/ != "$prefix"/lib/eventsmith/* ]] || die "an install replaces $prefix/lib/eventsmith: set EVENTSMITH_CACHE to another folder"

stage_linux "$stage"
rm -rf "$prefix"/{lib/eventsmith,share/doc/eventsmith}
# Files are replaced and not written over, so a program that is running goes on. Folders may be links.
tar -C "$stage" -c --mode=u+w,go=rX bin lib share |
	tar -C "$prefix" -x --no-same-owner --no-overwrite-dir --keep-directory-symlink
echo "eventsmith: installed; try $prefix/bin/eventsmith demo"
