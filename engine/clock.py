"""Which stage a run is in, and how long each has taken."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from time import perf_counter

STAGES = ("read", "lower", "compile", "solve", "apply", "write")


class Clock:
    def __init__(self, profile: bool = False) -> None:
        self.profile: dict[tuple[str, str, str], tuple[float, int]] | None = {} if profile else None
        """Seconds and rows, over all rounds, by pass, relations and place of their first rule."""
        self.seconds = dict.fromkeys(STAGES, 0.0)
        self.task = ""
        """What the run is working on, for a progress display to read."""
        self.current: str | None = None
        self.last = STAGES[0]
        """The stage that was entered last."""
        self._since = 0.0

    @contextmanager
    def stage(self, name: str) -> Iterator[None]:
        """Count the block's time to a stage, and not to the stage around it."""
        outer, self.last = self.current, name
        self._switch(name)
        try:
            yield
        finally:
            self._switch(outer)

    def record(self, relations: Iterable[object], location: object, seconds: float, rows: int) -> None:
        if self.profile is not None:
            key = self.task, ", ".join(map(str, relations)), str(location).rpartition(":")[0]
            before = self.profile.get(key, (0, 0))
            self.profile[key] = before[0] + seconds, before[1] + rows

    def _switch(self, name: str | None) -> None:
        now = perf_counter()
        if self.current:
            self.seconds[self.current] += now - self._since
        self.current, self._since = name, now
