"""The integers by which rules know ops, values, blocks and functions."""

from bisect import bisect_right
from collections.abc import Iterable
from functools import cached_property
from itertools import accumulate, chain

from irlog.graph.model import Outline

SORTS = ("op", "value", "block", "function")


class Entities:
    """Each sort has a range of its own, so that an op never equals a value."""

    def __init__(self, outline: Outline) -> None:
        self._names = outline.names
        self._bounds = list(accumulate(map(outline.count, SORTS), initial=0))
        self.first = dict(zip(SORTS, self._bounds))

    @cached_property
    def names(self) -> list[str]:
        return list(chain.from_iterable(self._names[sort] for sort in SORTS))

    def find(self, name: str, sorts: Iterable[str]) -> int | None:
        found = (self.first[sort] + self._names[sort].index(name) for sort in sorts if name in self._names[sort])
        return next(found, None)

    def sort(self, number: int) -> str | None:
        return SORTS[bisect_right(self._bounds, number) - 1] if 0 <= number < self._bounds[-1] else None
