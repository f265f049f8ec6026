// Package gbdt trains and runs gradient-boosted trees for yes-or-no questions, through LightGBM's C API.
package gbdt

/*
#cgo LDFLAGS: -l_lightgbm
#include <stdint.h>
#include <stdlib.h>

// LightGBM's wheel has no header, so the calls are declared here as its c_api.h has them.
enum { dtype_float32 = 0, dtype_float64 = 1, row_major = 1, predict_raw_score = 1, importance_gain = 1 };
typedef void *handle;
const char *LGBM_GetLastError(void);
int LGBM_RegisterLogCallback(void (*callback)(const char *));
int LGBM_SetMaxThreads(int num_threads);
int LGBM_DatasetCreateFromMat(const void *data, int data_type, int32_t nrow, int32_t ncol, int is_row_major,
	const char *parameters, const handle reference, handle *out);
int LGBM_DatasetSetField(handle dataset, const char *field_name, const void *field_data, int num_element, int type);
int LGBM_DatasetFree(handle dataset);
int LGBM_BoosterCreate(const handle train_data, const char *parameters, handle *out);
int LGBM_BoosterLoadModelFromString(const char *model_str, int *out_num_iterations, handle *out);
int LGBM_BoosterUpdateOneIter(handle booster, int *produced_empty_tree);
int LGBM_BoosterGetNumFeature(handle booster, int *out_len);
int LGBM_BoosterPredictForMat(handle booster, const void *data, int data_type, int32_t nrow, int32_t ncol,
	int is_row_major, int predict_type, int start_iteration, int num_iteration, const char *parameter,
	int64_t *out_len, double *out_result);
int LGBM_BoosterSaveModelToString(handle booster, int start_iteration, int num_iteration,
	int feature_importance_type, int64_t buffer_len, int64_t *out_len, char *out_str);
int LGBM_BoosterFeatureImportance(handle booster, int num_iteration, int importance_type, double *out_results);
int LGBM_BoosterFree(handle booster);

// LightGBM logs to stdout, which holds the program's results. Its log callback is per thread.
static void discard(const char *line) {}
static int silence(void) { return LGBM_RegisterLogCallback(discard); }
*/
import "C"

import (
	"errors"
	"fmt"
	"runtime"
	"strings"
	"sync"
	"unsafe"
)

// Booster is a trained sum of trees. It is safe for concurrent use, and holds C memory until Close.
type Booster struct {
	text    string
	columns int

	mu     sync.Mutex
	handle C.handle
}

var errClosed = errors.New("the trees are closed")

// oneThread sets LightGBM's own cap. OpenMP's thread count, which libtorch shares, stays as it is.
var oneThread = sync.OnceFunc(func() { C.LGBM_SetMaxThreads(1) })

// call makes one call and reads its error on the same thread, where LightGBM keeps it.
func call(what string, f func() C.int) error {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	oneThread()
	if C.silence() != 0 || f() != 0 {
		return fmt.Errorf("LightGBM could not %s: %s", what, strings.TrimSpace(C.GoString(C.LGBM_GetLastError())))
	}
	return nil
}

// cString ends s with a zero in Go's memory, which C may read for the length of a call.
func cString(s string) *C.char { return (*C.char)(unsafe.Pointer(&append([]byte(s), 0)[0])) }

// Fit boosts trees on the logistic loss. start holds the log-odds from which each row begins, so
// the trees learn a correction to them. The same input gives the same trees.
func Fit(x Matrix, labels []bool, start []float64, p Params) (*Booster, error) {
	if err := x.check(); err != nil {
		return nil, err
	}
	rows := x.Rows()
	if rows == 0 || len(labels) != rows || len(start) != rows {
		return nil, fmt.Errorf("fit trees: %d rows, %d labels and %d starting scores; want equal numbers above 0",
			rows, len(labels), len(start))
	}
	params, err := p.encode(x.Columns)
	if err != nil {
		return nil, err
	}
	targets := make([]float32, rows)
	for i, yes := range labels {
		if yes {
			targets[i] = 1
		}
	}

	var dataset, booster C.handle
	if err := call("read the rows", func() C.int {
		return C.LGBM_DatasetCreateFromMat(unsafe.Pointer(&x.Values[0]), C.dtype_float32,
			C.int32_t(rows), C.int32_t(x.Columns), C.row_major, cString(params), nil, &dataset) //nolint:gocritic // it sees cgo's generated pointer check
	}); err != nil {
		return nil, err
	}
	defer C.LGBM_DatasetFree(dataset)
	if err := call("start training", func() C.int {
		if C.LGBM_DatasetSetField(dataset, cString("label"), unsafe.Pointer(&targets[0]), C.int(rows), C.dtype_float32) != 0 ||
			C.LGBM_DatasetSetField(dataset, cString("init_score"), unsafe.Pointer(&start[0]), C.int(rows), C.dtype_float64) != 0 {
			return -1
		}
		return C.LGBM_BoosterCreate(dataset, cString(params), &booster) //nolint:gocritic // it sees cgo's generated pointer check
	}); err != nil {
		return nil, err
	}
	defer C.LGBM_BoosterFree(booster)
	for range p.Trees {
		// An empty tree is no reason to stop: the next one draws other columns.
		var empty C.int
		if err := call("grow a tree", func() C.int { return C.LGBM_BoosterUpdateOneIter(booster, &empty) }); err != nil {
			return nil, err
		}
	}
	// Going through the text lets the rows go, and makes a fresh model the same as a loaded one.
	text, err := modelText(booster)
	if err != nil {
		return nil, err
	}
	return Parse(text)
}

func modelText(booster C.handle) (string, error) {
	buffer := make([]byte, 1<<19)
	for {
		var size C.int64_t // with the closing zero
		if err := call("write the trees", func() C.int {
			return C.LGBM_BoosterSaveModelToString(booster, 0, 0, C.importance_gain,
				C.int64_t(len(buffer)), &size, (*C.char)(unsafe.Pointer(&buffer[0])))
		}); err != nil {
			return "", err
		}
		if int(size) <= len(buffer) {
			return string(buffer[:size-1]), nil
		}
		buffer = make([]byte, size)
	}
}

// Parse reads trees from what Text gave.
func Parse(text string) (*Booster, error) {
	// LightGBM trusts the sizes in the header, and would read past the end of a text cut short.
	if !strings.Contains(text, "\nend of trees\n") {
		return nil, errors.New(`not a whole LightGBM model: the line "end of trees" is missing`)
	}
	var handle C.handle
	var trees, columns C.int
	if err := call("read the trees", func() C.int {
		if C.LGBM_BoosterLoadModelFromString(cString(text), &trees, &handle) != 0 { //nolint:gocritic // it sees cgo's generated pointer check
			return -1
		}
		return C.LGBM_BoosterGetNumFeature(handle, &columns)
	}); err != nil {
		return nil, err
	}
	return &Booster{text: text, columns: int(columns), handle: handle}, nil
}

// Text is the model in LightGBM's own format.
func (b *Booster) Text() string { return b.text }

// Predict gives, for each row, what the first trees add to its starting log-odds. 0 trees means all.
func (b *Booster) Predict(x Matrix, trees int) ([]float64, error) {
	if err := x.check(); err != nil {
		return nil, err
	}
	if x.Columns != b.columns {
		return nil, fmt.Errorf("the rows have %d columns, but the trees were fitted on %d", x.Columns, b.columns)
	}
	scores := make([]float64, x.Rows())
	if len(scores) == 0 {
		return scores, nil
	}
	return scores, b.use("predict", func() C.int {
		var written C.int64_t
		return C.LGBM_BoosterPredictForMat(b.handle, unsafe.Pointer(&x.Values[0]), C.dtype_float32,
			C.int32_t(len(scores)), C.int32_t(x.Columns), C.row_major, C.predict_raw_score, 0, C.int(trees),
			cString("num_threads=1"), &written, (*C.double)(&scores[0]))
	})
}

// Importances gives, for each column, the fall in training loss that its splits brought.
func (b *Booster) Importances() ([]float64, error) {
	gains := make([]float64, b.columns)
	return gains, b.use("weigh the columns", func() C.int {
		return C.LGBM_BoosterFeatureImportance(b.handle, 0, C.importance_gain, (*C.double)(unsafe.SliceData(gains)))
	})
}

func (b *Booster) use(what string, f func() C.int) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.handle == nil {
		return errClosed
	}
	return call(what, f)
}

// Close frees the trees. Closing again does nothing.
func (b *Booster) Close() {
	b.mu.Lock()
	defer b.mu.Unlock()
	C.LGBM_BoosterFree(b.handle)
	b.handle = nil
}
