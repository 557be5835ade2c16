"""Integer columns, and ragged lists of them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np

Column: TypeAlias = np.ndarray[Any, np.dtype[Any]]

NONE = -1
"""In a column of ids: no such entity, as for an absent operand."""


def column(numbers: Sequence[object] | Column) -> Column:
    return np.asarray(numbers, dtype=np.int32)


def ids(count: int) -> Column:
    return np.arange(count, dtype=np.int32)


def flags(count: int, *raised: Column) -> Column:
    """A mask of `count` entries that is true at the given ids."""
    mask = np.zeros(count, dtype=bool)
    for where in raised:
        mask[where] = True
    return mask


def distinct(numbers: Column) -> Column:
    """The numbers in order, each once. This is many times faster than `np.unique`."""
    if (numbers[1:] > numbers[:-1]).all():
        return numbers
    numbers = np.sort(numbers)
    return numbers.compress(np.append(True, numbers[1:] != numbers[:-1]))


def among(numbers: Column, known: Column) -> Column:
    """A mask of the numbers that are known. `np.isin` hashes, which slows down on large columns."""
    known = distinct(known)
    if not len(known):
        return np.zeros(len(numbers), dtype=bool)
    found: Column = known.take(np.searchsorted(known, numbers), mode="clip") == numbers
    return found


def distinct_rows(table: Column) -> Column:
    """A table's rows in order, each once."""
    if len(table) < 2 or not table.shape[1]:
        return table[:1]
    keys = row_keys(list(table.T))
    if (keys[1:] > keys[:-1]).all():
        return table
    order = np.argsort(keys)
    keys = keys[order]
    return table.take(order.compress(np.append(True, keys[1:] != keys[:-1])), axis=0)


def row_keys(columns: Sequence[Column]) -> Column:
    """One integer for each row, such that they compare as the rows do."""
    keys, bound = np.zeros(len(columns[0]), dtype=np.int64), 1
    for cells in columns if len(keys) else ():
        low = int(cells.min())
        span = int(cells.max()) - low + 1
        if bound * span >= 2**63:
            keys, bound = np.unique(keys, return_inverse=True)[1], len(keys)
        keys *= span
        keys += cells
        keys -= low
        bound *= span
    return keys


@dataclass(frozen=True)
class Lists:
    """One list of ids for each owner, stored end to end."""

    lengths: Column
    items: Column

    @staticmethod
    def of_pairs(count: int, owners: Column, items: Column) -> Lists:
        return Lists(column(np.bincount(owners, minlength=count)), items[np.argsort(owners, kind="stable")])

    @cached_property
    def starts(self) -> Column:
        return np.cumsum(self.lengths, dtype=np.int32) - self.lengths

    @cached_property
    def owners(self) -> Column:
        """For each item, the owner of its list."""
        return np.repeat(ids(len(self.lengths)), self.lengths)

    @cached_property
    def indexes(self) -> Column:
        """For each item, its position in its list."""
        return column(ids(len(self.items)) - self.starts[self.owners])

    def __getitem__(self, owner: int) -> list[int]:
        start = self.starts[owner]
        found: list[int] = self.items[start : start + self.lengths[owner]].tolist()
        return found

    def holding(self, items: Column) -> Lists:
        """Lists of the same lengths, with other items."""
        return Lists(self.lengths, items)

    def where(self, keep: Column) -> Lists:
        return Lists.of_pairs(len(self.lengths), self.owners[keep], self.items[keep])

    def differ(self, other: Lists) -> list[int]:
        """The owners whose lists differ from those of `other`, which has the same lengths."""
        owners: list[int] = distinct(self.owners[self.items != other.items]).tolist()
        return owners
