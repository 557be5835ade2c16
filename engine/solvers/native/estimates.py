"""How many rows a lookup will give, estimated from a sample of the relation as it stands."""

from collections import Counter
from collections.abc import Collection
from functools import cache
from math import log

import numpy as np

from irlog.facts.tables import Predicate
from irlog.graph.columns import Column
from irlog.program.syntax import Constant, Term
from irlog.solvers.native.storage import Database

_SAMPLE = 256
_STEP = 8
"""Estimates are rounded to its powers, so that similar inputs get the same plans and share their code."""


class Estimates:
    def __init__(self, database: Database, growing: Collection[Predicate], size: int) -> None:
        """The `growing` relations cannot be sampled yet, and are taken to reach `size` rows."""
        self._database = database
        self._growing = growing
        self._size = size

    def fanout(self, predicate: Predicate, key: dict[int, Term]) -> float:
        joined = [index for index, term in key.items() if not isinstance(term, Constant)]
        if predicate in self._growing:
            return _STEP / 2 if joined else max(self._size, _STEP) * _STEP
        rows = self._database.relation(predicate).rows
        expected = float(len(rows))
        if key and len(rows):
            sample = rows if len(rows) <= _SAMPLE else rows[(_spread() * len(rows)).astype(int)]
            for index, term in key.items():
                if isinstance(term, Constant):
                    expected /= len(sample) + 1
                    sample = sample[sample[:, index] == self._database.terms.encode(term.value)]
                    expected *= len(sample) + 1
            if joined:
                expected = 1 + (expected - 1) * _collisions(sample[:, joined])
        # Among equals, a join comes before a cross product.
        return float(_STEP ** round(log(max(expected, 1), _STEP))) * (1 if joined else 1.5)


def _collisions(keys: Column) -> float:
    """The chance that two rows have the same key. A few hub keys raise it as much as they raise the work."""
    counts = Counter(zip(*keys.T.tolist())).values()
    pairs = sum(count * (count - 1) for count in counts)
    return max(pairs - 4, 0) / max(len(keys) * (len(keys) - 1), 1)  # Two chance meetings prove nothing.


@cache
def _spread() -> Column:
    """One point in each of equal parts of [0, 1), placed so as not to keep step with any period in the rows."""
    parts = np.arange(_SAMPLE)
    points: Column = (parts + parts * parts * 0.6180339887 % 1) / _SAMPLE
    return points
