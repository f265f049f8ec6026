package weights

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/nlpodyssey/gopickle/pickle"
	"github.com/nlpodyssey/gopickle/types"
)

// classes are the Python names that a state dict refers to, beside the dicts that gopickle knows.
var classes = map[string]any{
	"torch._utils._rebuild_tensor":    function(rebuildTensor),
	"torch._utils._rebuild_tensor_v2": function(rebuildTensor),
	"torch._utils._rebuild_parameter": function(func(args []any) (any, error) { return args[0], nil }),

	"torch.FloatStorage":    element{F32, 4},
	"torch.HalfStorage":     element{F16, 2},
	"torch.BFloat16Storage": element{BF16, 2},
	"torch.LongStorage":     element{I64, 8},
	"torch.DoubleStorage":   element{"F64", 8},
	"torch.IntStorage":      element{"I32", 4},
	"torch.ShortStorage":    element{"I16", 2},
	"torch.CharStorage":     element{I8, 1},
	"torch.ByteStorage":     element{"U8", 1},
	"torch.BoolStorage":     element{"BOOL", 1},
}

// function stands in for a Python function.
type function func(args []any) (any, error)

// Call implements types.Callable.
func (f function) Call(args ...any) (any, error) { return f(args) }

// unpickler reads pickles that follow one another, and collects the storages that they name.
type unpickler struct {
	input    *pickleInput
	storages map[string]*storage
}

func newUnpickler(r io.Reader, limit int64) *unpickler {
	return &unpickler{input: &pickleInput{r: bufio.NewReader(r), limit: limit}, storages: map[string]*storage{}}
}

// next reads one pickle. gopickle panics on some malformed input, so the hooks below also index
// and assert types freely, and any panic is reported as the damage that it is.
func (u *unpickler) next() (value any, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("malformed pickle: %v", cause)
		}
	}()
	p := pickle.NewUnpickler(u.input)
	p.FindClass, p.PersistentLoad = findClass, u.findStorage
	if value, err = p.Load(); err != nil {
		return nil, fmt.Errorf("pickle: %w", err)
	}
	return value, nil
}

func findClass(module, name string) (any, error) {
	class, found := classes[module+"."+name]
	if !found {
		return nil, fmt.Errorf("%.80q is no part of a state dict, as torch.save(model.state_dict()) writes", module+"."+name)
	}
	return class, nil
}

// findStorage resolves the id ("storage", class, key, device, length), to which the older format
// adds a view of the storage, None since PyTorch 0.4.
func (u *unpickler) findStorage(id any) (any, error) {
	fields := *id.(*types.Tuple)
	if fields[0] != "storage" || len(fields) > 5 && fields[5] != nil {
		return nil, errors.New("not a plain storage; save the state dict with a current PyTorch")
	}
	key := fields[2].(string)
	if u.storages[key] == nil {
		s := &storage{element: fields[1].(element), length: fields[4].(int)}
		var err error
		if s.size, err = byteSize([]int{s.length}, s.width); err != nil {
			return nil, err
		}
		u.storages[key] = s
	}
	return u.storages[key], nil
}

// rebuildTensor takes (storage, offset, shape, stride, ...).
func rebuildTensor(args []any) (any, error) {
	v := view{storage: args[0].(*storage), offset: args[1].(int), shape: integers(args[2]), stride: integers(args[3])}
	if len(v.shape) != len(v.stride) {
		return nil, fmt.Errorf("shape %v does not go with stride %v", v.shape, v.stride)
	}
	return v, nil
}

func integers(tuple any) []int {
	values := []int{}
	for _, item := range *tuple.(*types.Tuple) {
		values = append(values, item.(int))
	}
	return values
}

// lengthWidths gives, for each opcode that a long length follows, the bytes of that length.
var lengthWidths = [256]int{'B': 4, 'T': 4, 'X': 4, 0x8b: 4, 0x8d: 8, 0x8e: 8, 0x95: 8, 0x96: 8}

// pickleInput counts the bytes that gopickle takes, and refuses a length beyond limit: gopickle
// allocates whatever it reads, and running out of memory cannot be recovered from. It takes an
// opcode with ReadByte and the length after it with one Read.
type pickleInput struct {
	r        *bufio.Reader
	limit    int64
	consumed int64
	opcode   byte
}

// ReadByte implements io.ByteReader.
func (in *pickleInput) ReadByte() (b byte, err error) {
	if in.opcode, err = in.r.ReadByte(); err == nil {
		in.consumed++
	}
	return in.opcode, err
}

// Read implements io.Reader.
func (in *pickleInput) Read(p []byte) (int, error) {
	n, err := io.ReadFull(in.r, p)
	in.consumed += int64(n)
	isLength := n > 0 && n == lengthWidths[in.opcode]
	in.opcode = 0
	if isLength {
		var field [8]byte
		copy(field[:], p[:n])
		if length := binary.LittleEndian.Uint64(field[:]); length > uint64(in.limit) {
			return 0, fmt.Errorf("a value claims %d bytes, more than the whole file", length)
		}
	}
	return n, err
}
