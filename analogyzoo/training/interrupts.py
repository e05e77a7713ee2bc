"""Ctrl-C and SIGTERM, put off until a step can be saved."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic

from analogyzoo.data.workers import INTERRUPTS

ECHO_SECONDS = 1
"""A launcher passes a signal on, so one Ctrl-C may arrive twice."""


@contextmanager
def deferred_interrupts() -> Iterator[threading.Event]:
    """A signal sets the event. A second Ctrl-C acts at once. SIGTERM never does: Slurm and torchrun each send one."""
    asked = threading.Event()
    if threading.current_thread() is not threading.main_thread():
        yield asked
        return
    first_asked = 0.0

    def request_stop(number: int, frame: object) -> None:
        nonlocal first_asked
        if not asked.is_set():
            first_asked = monotonic()
            asked.set()
        elif number == signal.SIGINT and monotonic() - first_asked > ECHO_SECONDS:
            raise KeyboardInterrupt

    previous = {number: signal.signal(number, request_stop) for number in INTERRUPTS}
    try:
        yield asked
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)
