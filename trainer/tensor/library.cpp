#include <dlfcn.h>
#include <torch/version.h>

extern "C" const char *es_version() { return TORCH_VERSION; }

// The headers do not tell: PyTorch's wheel has those of CUDA even where its CUDA half is left out.
extern "C" int es_has_cuda() { return dlopen("libtorch_cuda.so", RTLD_LAZY | RTLD_NOLOAD) != nullptr; }
