"""Which stage a run is in, and how long each has taken."""

from collections.abc import Iterator
from contextlib import contextmanager
from time import perf_counter

STAGES = ("read", "lower", "compile", "solve", "apply", "write")


class Clock:
    def __init__(self) -> None:
        self.seconds = dict.fromkeys(STAGES, 0.0)
        self.task = ""
        """What the run is working on, for a progress display to read."""
        self.current: str | None = None
        self._since = 0.0

    @contextmanager
    def stage(self, name: str) -> Iterator[None]:
        """Count the block's time to a stage, and not to the stage around it."""
        outer = self.current
        self._switch(name)
        try:
            yield
        finally:
            self._switch(outer)

    def _switch(self, name: str | None) -> None:
        now = perf_counter()
        if self.current:
            self.seconds[self.current] += now - self._since
        self.current, self._since = name, now
