"""Makes batches ahead of their use, in other processes."""

import signal
import sys
from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

lazy import torch

INTERRUPTS = (signal.SIGINT, signal.SIGTERM)
START_METHOD = "fork" if sys.platform == "linux" else "spawn"
"""A forked worker imports nothing again, and so starts at once and needs no guard in the user's script."""


def prefetched(dataset: Any, keys: Sequence[Any], workers: int, pin: bool = False) -> Generator[Any]:
    """`dataset[key]` for each key in turn, with its arrays as tensors. Closing it ends the workers.

    A terminal, `timeout` and Slurm signal every process of a job. The workers ignore that, so that the main process
    can finish its step and save.
    """
    loader = torch.utils.data.DataLoader(
        dataset,
        batch_size=None,
        sampler=keys,
        num_workers=workers,
        multiprocessing_context=START_METHOD if workers else None,
        pin_memory=pin,
        worker_init_fn=_ignore_interrupts,
        generator=torch.Generator(),  # or starting it would shift dropout's random numbers
    )
    with _interrupts_held_back():
        batches: Any = iter(loader)
    try:
        yield from batches
    finally:
        if workers:
            batches._shutdown_workers()  # Python's own clean-up would send SIGTERM, and wait for ever


def _ignore_interrupts(worker: int) -> None:
    for number in INTERRUPTS:
        signal.signal(number, signal.SIG_IGN)


@contextmanager
def _interrupts_held_back() -> Iterator[None]:
    """A new process inherits the mask, and so is safe while it starts. Windows has no masks."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    previous = signal.pthread_sigmask(signal.SIG_BLOCK, INTERRUPTS)
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, previous)
