"""What this machine computes on, and in which precision."""

import ctypes
import multiprocessing
import os
import platform
import sys

import torch
lazy from joblib import cpu_count

DTYPES = {"fp32": torch.float32, "bf16": torch.bfloat16, "fp16": torch.float16}
MOST_WORKERS = 16
M_TRIM_THRESHOLD, M_MMAP_MAX = -1, -4
"""The numbers of two settings of glibc's allocator."""


def best_device() -> torch.device:
    """NVIDIA's or Apple's GPU if there is one, unless the variable ANALOGYZOO_DEVICE is `cpu`."""
    if os.environ.get("ANALOGYZOO_DEVICE") == "cpu":
        return torch.device("cpu")
    if torch.cuda.is_available():
        return torch.device("cuda")
    return torch.device("mps" if torch.backends.mps.is_available() else "cpu")


def training_dtype(precision: str, device: torch.device) -> torch.dtype:
    return native_dtype(device) if precision == "auto" else DTYPES[precision]


def native_dtype(device: torch.device) -> torch.dtype:
    """The quickest that the device computes in. Emulated bf16 is far slower than float32."""
    if device.type == "cuda":
        return torch.bfloat16 if torch.cuda.is_bf16_supported(including_emulation=False) else torch.float16
    if device.type == "cpu" and torch.cpu._is_avx512_bf16_supported():
        return torch.bfloat16
    return torch.float32


def default_workers(device: torch.device) -> int:
    """Loader processes for one GPU: its share of the cores that this job may use, less one for itself."""
    if device.type != "cuda":
        return 0
    share = cpu_count() // int(os.environ.get("LOCAL_WORLD_SIZE", "1"))
    return max(0, min(MOST_WORKERS, share - 1))


def training_workers(device: torch.device) -> int:
    """A CPU gains from one loader process, if it may use several cores and the process costs nothing to start."""
    if device.type != "cpu":
        return default_workers(device)
    return int(torch.get_num_threads() > 1 and sys.platform == "linux" and not multiprocessing.current_process().daemon)


def describe_device(device: torch.device) -> str:
    if device.type == "cuda":
        return torch.cuda.get_device_name(device)
    if device.type == "mps":
        return "Apple GPU"
    return f"{platform.machine()} CPU, threads: {torch.get_num_threads()}"


def is_out_of_memory(error: BaseException) -> bool:
    """Only CUDA has an exception of its own for it."""
    if isinstance(error, MemoryError | torch.OutOfMemoryError):
        return True
    return isinstance(error, RuntimeError) and any(
        words in str(error) for words in ("can't allocate memory", "out of memory")
    )


def tune_for_training() -> None:
    """Let cuDNN pick its quickest kernels."""
    torch.backends.cudnn.benchmark = True
    keep_freed_memory()


def keep_freed_memory() -> None:
    """Have glibc keep one batch's freed tensors for the next, which saves faulting their pages in again."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(M_TRIM_THRESHOLD, 2**31 - 1)
        ctypes.CDLL(None).mallopt(M_MMAP_MAX, 0)
