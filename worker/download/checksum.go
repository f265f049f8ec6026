package download

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"eventsmith.dev/eventsmith/experiment/redact"
	"eventsmith.dev/eventsmith/experiment/store"
)

// checksumMark follows a location that is pinned to its content: data.zip#sha256=HEX.
const checksumMark = "#sha256="

// Pinned gives the location that Data checks against a sha256. An empty one pins nothing.
func Pinned(location, sha256 string) string {
	if sha256 == "" {
		return location
	}
	return location + checksumMark + sha256
}

// cutChecksum gives the location itself, and its checksum in lower case or "".
func cutChecksum(pinned string) (location, sum string, err error) {
	location, sum, found := strings.Cut(pinned, checksumMark)
	if digest, err := hex.DecodeString(sum); found && (err != nil || len(digest) != sha256.Size) {
		return "", "", fmt.Errorf("%s: the sha256 is not 64 hex digits; copy it as sha256sum prints it", redact.URL(location))
	}
	return location, strings.ToLower(sum), nil
}

// verify checks the file at path, which came from location, unless want is "".
func verify(location, path, want string) error {
	if want == "" {
		return nil
	}
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return fmt.Errorf("%s: a sha256 pins one file; pack these in an archive, or remove it", redact.URL(location))
	}
	file, err := store.Describe(filepath.Split(path))
	if err != nil {
		return err
	}
	if file.SHA256 != want {
		return fmt.Errorf("%s: has the sha256 %s, not %s; if the file was meant to change, pin the new one", redact.URL(location), file.SHA256, want)
	}
	return nil
}
