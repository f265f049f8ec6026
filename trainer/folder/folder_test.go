package folder_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"eventsmith.dev/eventsmith/trainer/folder"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestANewerFormatIsRefusedByNameWhateverItsShape(t *testing.T) {
	dir := t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, folder.Model), []byte(`{"format": 2, "config": 7, "files": []}`), 0o666))
	for _, err := range []error{folder.Read(dir, folder.Model, new(struct{})), folder.Verify(dir)} {
		if err == nil || !strings.Contains(err.Error(), "model.json has format 2") {
			t.Errorf("got %v", err)
		}
	}
}

func TestASealShowsAnyChangeToAFileButAllowsNewOnes(t *testing.T) {
	dir := t.TempDir()
	weights := filepath.Join(dir, "weights")
	must(t, folder.Write(dir, folder.Model, "config"))
	must(t, os.WriteFile(weights, []byte("right"), 0o666))
	must(t, folder.Seal(dir))
	must(t, os.WriteFile(filepath.Join(dir, "README"), nil, 0o666))
	must(t, folder.Verify(dir))
	var config string
	if err := folder.Read(dir, folder.Model, &config); config != "config" {
		t.Errorf("the config is %q, %v", config, err)
	}
	for _, content := range []string{"rigHt", "righ", "right!", "deleted"} {
		must(t, os.WriteFile(weights, []byte(content), 0o666))
		if content == "deleted" {
			must(t, os.Remove(weights))
		}
		if err := folder.Verify(dir); err == nil || !strings.Contains(err.Error(), weights) {
			t.Errorf("%s gives %v", content, err)
		}
	}
}
