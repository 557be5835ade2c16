"""A progress line on standard error, for runs that take long enough to need one."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic

from irlog.clock import Clock

DELAY = 1.0
_INTERVAL = 0.2


@contextmanager
def progress(label: str, clock: Clock, enabled: bool = True) -> Iterator[None]:
    """Show the clock's stage while the block runs. In a log, it takes one line for each change."""
    done, start = threading.Event(), monotonic()

    def status() -> str:
        return ": ".join(filter(None, [label, clock.task, clock.current]))

    def on_terminal() -> None:
        from tqdm import tqdm

        with tqdm(bar_format="{desc}", leave=False, dynamic_ncols=True) as line:
            while not done.is_set():
                line.set_description_str(f"{status()} [{monotonic() - start:.0f} s]")
                done.wait(_INTERVAL)

    def in_log() -> None:
        shown = None
        while not done.wait(5 * DELAY):
            if shown != (shown := status()):
                print(f"{shown} [{monotonic() - start:.0f} s]", file=sys.stderr)

    def watch() -> None:
        if enabled and not done.wait(DELAY):
            show = on_terminal if sys.stderr.isatty() else in_log
            show()

    thread = threading.Thread(target=watch, daemon=True)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()
