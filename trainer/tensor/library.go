package tensor

// #cgo LDFLAGS: -ldl
// const char *es_version(void);
// int es_has_cuda(void);
import "C"

// Library gives the version of the libtorch that this program was built on, and whether it has CUDA kernels.
func Library() (version string, cuda bool) { return C.GoString(C.es_version()), C.es_has_cuda() != 0 }
