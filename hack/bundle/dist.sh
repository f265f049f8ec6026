#!/usr/bin/env bash
# Writes dist/: the Linux archive, the chart, the CLI without cgo for each OS/ARCH that is named, and their checksums.

# shellcheck source=hack/lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=hack/bundle/stage.sh
. "$hack/bundle/stage.sh"
# shellcheck source=hack/bundle/licenses.sh
. "$hack/bundle/licenses.sh"
cd "$hack/.."

[[ $* != *windows/* ]] || need zip "install it, for example with 'apt install zip'"
[[ $* != *linux/* ]] || die "an archive for Linux that cannot train would have the name of one that can: take linux out of PLATFORMS"
version=$(chart_field appVersion)
out=$stage/dist
mkdir "$out"

# archive FILE NAME packs a folder of the stage, readable by all and naming no user of this machine.
archive() {
	local absent=$stage/$2/share/doc/eventsmith/licenses/MISSING
	[[ ! -e $absent ]] || die "an archive needs the licences named above. If conda's package cache was cleaned, delete $cache/conda-* and try again"
	echo "eventsmith: writing dist/$1" >&2
	case $1 in
	*.zip) (cd "$stage" && zip -qrX "$out/$1" "$2") ;;
	*) tar -C "$stage" -czf "$out/$1" --sort=name --owner=0 --group=0 --numeric-owner --mode=u+w,go=rX "$2" ;;
	esac
}

name=eventsmith-$version-linux-$(go env GOARCH)
stage_linux "$stage/$name"
if [[ -e $stage/$name/lib/eventsmith/libtorch_cuda.so ]]; then
	mv "$stage/$name" "$stage/$name-cuda"
	name+=-cuda
fi
archive "$name.tar.gz" "$name"

# Helm packages a chart as just such an archive, and is not needed to make one.
cp -R charts/eventsmith "$stage"
cp LICENSE "$stage/eventsmith"
archive "eventsmith-$(chart_field version).tgz" eventsmith

for platform; do
	name=eventsmith-$version-${platform/\//-}
	(
		export CGO_ENABLED=0 GOOS=${platform%/*} GOARCH=${platform#*/}
		go build -trimpath -ldflags='-s -w' -o "$stage/$name/bin/" ./cmd/eventsmith
		go_licenses "$stage/$name/share/doc/eventsmith" ./cmd/eventsmith
	)
	archive "$name$([[ $platform == windows/* ]] && echo .zip || echo .tar.gz)" "$name"
done

sums=$(cd "$out" && sha256sum -- *)
echo "$sums" >"$out/SHA256SUMS"
rm -rf dist
mv "$out" dist
du -h dist/*
