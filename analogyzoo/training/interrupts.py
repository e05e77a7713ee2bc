"""Ctrl-C and SIGTERM, put off until a step can be saved."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def deferred_interrupts() -> Iterator[threading.Event]:
    """The first signal sets the event. A second one acts at once."""
    may_listen, asked = threading.current_thread() is threading.main_thread(), threading.Event()
    previous = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM) if may_listen}

    def request_stop(number: int, frame: object) -> None:
        signal.signal(number, previous[signal.Signals(number)])
        asked.set()

    for number in previous:
        signal.signal(number, request_stop)
    try:
        yield asked
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)
