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
    """The numbers in order, each once."""
    return distinct_rows(numbers[:, np.newaxis])[:, 0]


def distinct_rows(table: Column) -> Column:
    """A table's rows in order, each once. This is many times faster than `np.unique` along an axis."""
    if len(table) < 2 or not table.shape[1]:
        return table[:1]
    table = table[np.lexsort(table.T[::-1])]
    return table.compress(np.append(True, (table[1:] != table[:-1]).any(axis=1)), axis=0)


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
