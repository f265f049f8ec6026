package weights_test

import (
	"encoding/binary"
	"errors"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"eventsmith.dev/eventsmith/trainer/weights"
)

// The fixtures hold the same tensors. Those of other types are listed, but cannot be read.
var (
	fixtures   = []string{"plain.safetensors", "zip.bin", "legacy.bin"}
	unreadable = map[string]string{"mask": "BOOL", "double": "F64"}
)

func readAll(path string) (tensors map[string]weights.Tensor, err error) {
	file, err := weights.Open(path)
	if err != nil {
		return nil, err
	}
	tensors = map[string]weights.Tensor{}
	for _, name := range file.Names() {
		if unreadable[name] == "" && err == nil {
			tensors[name], err = file.Read(name)
		}
	}
	return tensors, errors.Join(err, file.Close())
}

func mustReadAll(t *testing.T, path string) map[string]weights.Tensor {
	t.Helper()
	tensors, err := readAll(path)
	if err != nil {
		t.Fatal(err)
	}
	return tensors
}

func content(t *testing.T, fixture string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", fixture))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// readBytes saves data at path and reads every tensor. An error must name the file.
func readBytes(t *testing.T, path string, data []byte) error {
	t.Helper()
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
	_, err := readAll(path)
	if err != nil && !strings.Contains(err.Error(), path) {
		t.Errorf("the error does not name the file: %v", err)
	}
	return errors.Join(err, os.Remove(path))
}

func TestEveryFormatGivesTheTensorsThatPyTorchSaved(t *testing.T) {
	want := mustReadAll(t, "testdata/plain.safetensors")
	counting := weights.Tensor{Shape: []int{2, 3}, Type: weights.F32}
	for i := range 6 {
		counting.Data = binary.LittleEndian.AppendUint32(counting.Data, math.Float32bits(float32(i)))
	}
	if len(want) != 15 || !reflect.DeepEqual(want["counting"], counting) {
		t.Fatalf("read %v", want)
	}
	for _, fixture := range fixtures[1:] {
		got := mustReadAll(t, filepath.Join("testdata", fixture))
		for name := range want {
			if !reflect.DeepEqual(got[name], want[name]) {
				t.Errorf("%s, %s: got %v, want %v", fixture, name, got[name], want[name])
			}
		}
	}
}

func TestReadExplainsAMissingTensorOrUnsupportedType(t *testing.T) {
	for _, fixture := range fixtures {
		file, err := weights.Open(filepath.Join("testdata", fixture))
		if err != nil {
			t.Fatal(err)
		}
		for name, want := range map[string]string{"absent": `no tensor is named "absent"`, "mask": "type BOOL", "double": "type F64"} {
			if _, err := file.Read(name); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%s: got %v, want an error with %q", fixture, err, want)
			}
		}
		if err := file.Close(); err != nil {
			t.Error(err)
		}
	}
}

func TestAFileCutShortIsAnError(t *testing.T) {
	path := filepath.Join(t.TempDir(), "weights")
	for _, fixture := range fixtures {
		data := content(t, fixture)
		for size := len(data) - 1; size >= 0; size -= 7 {
			if readBytes(t, path, data[:size]) == nil {
				t.Errorf("%s was read from its first %d bytes", fixture, size)
			}
		}
	}
}

func TestAChangedByteNeverPanics(t *testing.T) {
	path := filepath.Join(t.TempDir(), "weights")
	for _, fixture := range fixtures {
		data, noticed := content(t, fixture), 0
		for at := range data {
			changed := slices.Clone(data)
			changed[at] = []byte{0xff, 0x8e, data[at] + 1}[at%3]
			if readBytes(t, path, changed) != nil {
				noticed++
			}
		}
		if noticed < len(data)/4 { // the rest are elements, names and padding
			t.Errorf("%s: only %d of %d changes were noticed", fixture, noticed, len(data))
		}
	}
}

func TestOpenSaysWhatIsWrongWithAFile(t *testing.T) {
	safetensors := func(record string) string {
		header := `{"w":` + record + `}`
		return string(binary.LittleEndian.AppendUint64(nil, uint64(len(header)))) + header + "12345678"
	}
	legacy := string(content(t, "legacy.bin"))
	const countingView = "K\x00K\x02K\x03\x86" // offset 0, shape (2, 3)
	for _, c := range []struct{ data, want string }{
		{"", "neither safetensors nor"},
		{"<!DOCTYPE html><title>Sign in</title>", "neither safetensors nor"},
		{"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"},
		{"\x00\x00\x00\x00\x00\x01\x00\x00{}", "header of 1099511627776 bytes"},
		{safetensors(`{"dtype":"F32","shape":[3],"data_offsets":[0,8]}`), "do not hold the 12 bytes"},
		{safetensors(`{"dtype":"F32","shape":[1],"data_offsets":[-4,0]}`), "do not hold"},
		{safetensors(`{"dtype":"F32","shape":[-1,-2],"data_offsets":[0,8]}`), "impossible"},
		{safetensors(`{"dtype":"F32","shape":[4294967296,4294967296],"data_offsets":[0,0]}`), "impossible"},
		{safetensors(`{"dtype":"F32","shape":[1000000000000],"data_offsets":[0,4000000000000]}`), "cut short"},
		{legacy[:15] + "\x8e\x00\x00\x00\x00\x00\x01\x00\x00", "claims 1099511627776 bytes"},
		{strings.Replace(legacy, countingView, "K\x01"+countingView[2:], 1), "leave a storage"},
		{string(content(t, "module.bin")), "torch.save(model.state_dict())"},
	} {
		err := readBytes(t, filepath.Join(t.TempDir(), "weights"), []byte(c.data))
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want an error with %q", err, c.want)
		}
	}
}

func TestWrittenTensorsReadBackTheSame(t *testing.T) {
	want := mustReadAll(t, "testdata/plain.safetensors")
	var headers []weights.Header
	for name, tensor := range want {
		headers = append(headers, weights.Header{Name: name, Shape: append([]int(nil), tensor.Shape...), Type: tensor.Type})
	}
	var buffer []byte // reused, as Write allows
	path := filepath.Join(t.TempDir(), "model.safetensors")
	if err := weights.Write(path, headers, func(name string) ([]byte, error) {
		buffer = append(buffer[:0], want[name].Data...)
		return buffer, nil
	}); err != nil {
		t.Fatal(err)
	}
	if got := mustReadAll(t, path); !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAFailedWriteLeavesNoFile(t *testing.T) {
	good := weights.Header{Name: "w", Shape: []int{1}, Type: weights.F32}
	for want, second := range map[string]weights.Header{
		`the name "w" is taken`: good,
		"needs 8":               {Name: "v", Shape: []int{2}, Type: weights.F32},
		"unknown type":          {Name: "v", Type: "F8"},
		"impossible":            {Name: "v", Shape: []int{-1}, Type: weights.F32},
		"device lost":           {Name: "failing", Type: weights.F32},
	} {
		dir := t.TempDir()
		err := weights.Write(filepath.Join(dir, "model.safetensors"), []weights.Header{good, second}, func(name string) ([]byte, error) {
			if name == "failing" {
				return nil, errors.New("device lost")
			}
			return make([]byte, 4), nil
		})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
		if left, err := os.ReadDir(dir); err != nil || len(left) > 0 {
			t.Errorf("%s: left %v, %v", want, left, err)
		}
	}
}
