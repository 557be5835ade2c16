"""Numbering things so that equal ones, and only those, get the same number."""

from collections.abc import Hashable, Iterable, Sequence

import numpy as np

from irlog.graph.columns import Column, Lists, column, distinct, row_keys

_SHORT = 3


def intern(keys: Iterable[Hashable]) -> Column:
    numbers: dict[Hashable, int] = {}
    return column([numbers.setdefault(key, len(numbers)) for key in keys])


def intern_rows(columns: Sequence[Column]) -> Column:
    return column(np.unique(row_keys(columns), return_inverse=True)[1])


def intern_lists(lists: Lists) -> Column:
    """Lists of ones are by far the most common, and go by their length. Short lists go as rows."""
    found = lists.lengths.copy()
    unusual = distinct(lists.owners[lists.items != 1])
    short, long = unusual[found[unusual] <= _SHORT], unusual[found[unusual] > _SHORT]
    places = lists.starts[short]
    padded = [
        np.where(index < found[short], lists.items.take(places + index, mode="clip"), 0) for index in range(_SHORT)
    ]
    found[short] = -1 - intern_rows([found[short], *padded])
    found[long] = -1 - len(short) - intern(tuple(lists[owner]) for owner in long.tolist())
    return found
