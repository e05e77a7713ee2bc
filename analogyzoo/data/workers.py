"""Makes batches ahead of their use, in other processes."""

import signal
from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

INTERRUPTS = (signal.SIGINT, signal.SIGTERM)


def prefetched(dataset: Any, keys: Sequence[Any], workers: int, pin: bool = False) -> Generator[Any, None, None]:
    """`dataset[key]` for each key in turn, with its arrays as tensors. Closing it ends the workers.

    A terminal, `timeout` and Slurm signal every process of a job. The workers ignore that, so that the main process
    can finish its step and save.
    """
    import torch

    loader = torch.utils.data.DataLoader(
        dataset,
        batch_size=None,
        sampler=keys,
        num_workers=workers,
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
