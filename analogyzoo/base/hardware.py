"""What this machine computes on, and in which precision."""

import ctypes
import platform

import torch

DTYPES = {"fp32": torch.float32, "bf16": torch.bfloat16, "fp16": torch.float16}


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def training_dtype(precision: str, device: torch.device) -> torch.dtype:
    return native_dtype(device) if precision == "auto" else DTYPES[precision]


def native_dtype(device: torch.device) -> torch.dtype:
    """The quickest that the device computes in. Emulated bf16 is far slower than float32."""
    if device.type == "cuda":
        return torch.bfloat16 if torch.cuda.is_bf16_supported(including_emulation=False) else torch.float16
    return torch.bfloat16 if torch.cpu._is_avx512_bf16_supported() else torch.float32


def describe(device: torch.device) -> str:
    if device.type == "cuda":
        return torch.cuda.get_device_name(device)
    return f"{platform.machine()} CPU, threads: {torch.get_num_threads()}"


def tune_for_training() -> None:
    """Let cuDNN pick its quickest kernels, and have glibc keep a step's freed tensors for the next step."""
    torch.backends.cudnn.benchmark = True
    if platform.libc_ver()[0] == "glibc":
        trim_threshold, most_mappings = -1, -4  # the numbers of these settings
        ctypes.CDLL(None).mallopt(trim_threshold, 2**31 - 1)
        ctypes.CDLL(None).mallopt(most_mappings, 0)
