#!/usr/bin/env bash
# Checks that what tools derive from the source is current, whether or not it has been committed.

# shellcheck source=hack/lib.sh
. "$(dirname "$0")/lib.sh"
cd "$hack/.."

sources() {
	find . \( -path ./.git -o -path ./bin -o -path ./dist -o -path ./out \) -prune -o -type f "$@" -print0 | sort -z
}

checksums() {
	sources | xargs -0 sha256sum
}

go mod tidy -diff || die "go.mod or go.sum is out of date: run 'go mod tidy'"

unformatted=$(sources -name '*.go' | xargs -0 "$(go env GOROOT)/bin/gofmt" -l)
[[ -z $unformatted ]] || die "not formatted: run 'gofmt -w ${unformatted//$'\n'/ }'"

before=$(checksums)
go generate ./...
diff <(echo "$before") <(checksums) || die "the generated files above were out of date and have been rewritten: commit them"
