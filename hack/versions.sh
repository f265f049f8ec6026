# Everything that the build fetches besides go.mod's modules. A cache folder's name holds these versions.
# shellcheck shell=bash disable=SC2034
# PyTorch's wheel, and the CUDA toolkit that it requires.
libtorch_version=2.16.0
cuda_toolkit_version=13.2.2
# conda-forge's newest for the CPU.
conda_libtorch_version=2.14.1
# conda-forge builds this one for both CUDA 12 and 13, and the solver takes what the driver can run.
conda_cuda_libtorch_version=2.10.0
lightgbm_version=4.7.0
# The PyTorch on the machine that "make gpu-bundle" builds for.
gpu_torch_version=${GPU_TORCH:-2.11.0}

minio_version=2025.01.20.14.49.07
minio_module_version=v0.0.0-20260212201848-7aac2a2c5b7c
kubernetes_version=1.34.3
etcd_version=3.4.16
helm_version=4.2.0
runc_version=1.4.1
cni_plugins_version=1.3.0
coredns_version=1.8.4
golangci_lint_version=2.16.0
ruff_version=0.17.8
mypy_version=2.5.0
