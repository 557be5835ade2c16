"""Storage: relations and their indexes, as NumPy arrays that the machine code reaches through small records.

A relation is an append-only array of rows. An index leads from each key to its newest row, and has a chain from
each row to the one before with the same key. It takes in rows only when it is asked for one, so one that is never
used costs nothing. The machine code allocates nothing: it calls back to `grow`.

Each time an index grows, it takes the better of two layouts. A *direct* one has a place for every key that the
relation could ever hold: a slot, or just a bit if the key is the whole row. A *hashed* one suits keys that are sparse.
"""

from __future__ import annotations

import ctypes
import weakref
from collections.abc import Iterable
from math import inf, prod
from typing import TypeAlias

import numpy as np

from irlog.facts.tables import Facts, Predicate
from irlog.facts.terms import ABOVE_INTEGERS, INFIMUM, SMALLEST, SUPREMUM, Ground
from irlog.graph.columns import Column, distinct

# Each record is an array of 64-bit fields.
RELATION_FIELDS = ROWS, COUNT, CAPACITY, VISIBLE = range(4)
"""Joins see the first VISIBLE rows. In a recursive stratum, the rest are waiting their turn."""
INDEX_FIELDS = RELATION, SLOTS, CHAIN, MASK, BITS, SPREAD, FILLED, ROOM, PLACES, BOX = range(10)
"""A slot or a link holds a row's number plus one, or 0 for none. FILLED rows are in, and ROOM would fit.
Each value of a key's lead has SPREAD slots. PLACES is 0 unless the layout is direct, and then the fields from BOX on
give each column's least cell and span."""
CONTEXT_FIELDS = STOP, GROW, NODE_SET, NODES, RANKS = range(5)

MAX_ROWS = 2**30 - 1
_LEAST_ROWS, _SPREAD = 256, 4
_CACHED = 2**19
"""A table of so many slots stays in the processor's cache, so it may as well be sparse."""
_BITS_FOR_A_SLOT = 128
"""A bit is so much quicker to test than a hashed slot that it is worth four times the memory."""
_GROW = ctypes.CFUNCTYPE(ctypes.c_int32, ctypes.c_int64, ctypes.c_int64)
_NO_SLOTS = np.zeros(1, dtype=np.int32)


def _address(array: Column) -> int:
    address: int = array.__array_interface__["data"][0]
    return address


class _Record:
    def __init__(self, fields: range) -> None:
        self.fields = (ctypes.c_int64 * len(fields))()
        self.address = ctypes.addressof(self.fields)


Origin: TypeAlias = "tuple[Relation, int] | int | None"
"""Where a cell comes from: a relation's column, a constant, or a computation that might give anything."""


class Relation(_Record):
    def __init__(self, rows: Column) -> None:
        super().__init__(RELATION_FIELDS)
        self.indexes: dict[tuple[int, ...], Index] = {}
        self.expected = 0
        """A guess at its final size, to save most of the regrowing."""
        self.limit = inf
        self._origins: dict[int, set[Origin]] = {}
        self._extremes: dict[int, list[int]] = {}
        self._hold(np.ascontiguousarray(rows, dtype=np.int32))
        self.fields[COUNT] = self.fields[VISIBLE] = self._settled = len(rows)

    @property
    def arity(self) -> int:
        return int(self._array.shape[1])

    @property
    def rows(self) -> Column:
        return self._array[: self.fields[COUNT]]

    @property
    def growing(self) -> bool:
        return bool(self._origins)

    def may_receive(self, origins: Iterable[Origin]) -> None:
        """Announce rows that code will add. All of them must be announced before that code runs."""
        for column, origin in enumerate(origins):
            self._origins.setdefault(column, set()).add(origin)

    def settle(self) -> None:
        """No more rows will come, and no view of them is held."""
        if self.fields[COUNT] < self.fields[CAPACITY]:
            self._array.resize((self.fields[COUNT], self.arity), refcheck=False)
            self._hold(self._array)
        self.fields[VISIBLE] = self._settled = self.fields[COUNT]
        self._origins, self._extremes, self.expected = {}, {}, 0

    def extent(self, column: int) -> range | None:
        """Holds every cell that the column has or will have. None if there is no telling."""
        pending: list[Origin] = [(self, column)]
        seen, cells = set(pending), []
        for origin in pending:
            if origin is None:
                return None
            if isinstance(origin, int):
                cells.append(origin)
            else:
                relation, column = origin
                cells += relation._settled_extremes(column)
                pending += relation._origins.get(column, set()) - seen
                seen.update(pending)
        return range(min(cells, default=0), max(cells, default=0) + 1)

    def _settled_extremes(self, column: int) -> list[int]:
        if column not in self._extremes:
            cells = self._array[: self._settled, column]
            self._extremes[column] = [int(cells.min()), int(cells.max())] if len(cells) else []
        return self._extremes[column]

    def grow(self, rows: int) -> None:
        if rows >= min(self.limit, MAX_ROWS):
            raise OverflowError
        # Pages that are never written cost nothing, and copying costs both time and memory.
        capacity = max(_LEAST_ROWS, 2 * self.expected, rows * (4 if rows < 2**22 else 2))
        array = np.empty((int(min(capacity, self.limit, MAX_ROWS)), self.arity), dtype=np.int32)
        array[: self.fields[COUNT]] = self.rows
        self._hold(array)

    def _hold(self, array: Column) -> None:
        self._array = array
        self.fields[ROWS], self.fields[CAPACITY] = _address(array), len(array)


class Index(_Record):
    def __init__(self, relation: Relation, columns: tuple[int, ...]) -> None:
        super().__init__(range(BOX + 2 * len(columns)))
        self._relation = weakref.proxy(relation)
        self._columns = columns
        self._chained = len(columns) < relation.arity
        self._arrays: list[Column] = []
        self.fields[RELATION], self.fields[SLOTS] = relation.address, _address(_NO_SLOTS)

    def grow(self, rows: int) -> None:
        """Start again, empty, with room for more than `rows`. A hashed table stays less than half full."""
        expected = self._relation.expected  # Most relations stay far below that, so the first table is smaller.
        wanted = max(rows * _growth(rows), expected) if self._arrays else max(rows + 1, expected // 8, _LEAST_ROWS)
        size = min(2 * 2 ** wanted.bit_length(), 2**31)
        mask, room = size - 1, size // 2 - 1
        places, box = self._box(max(size, min(16 * size, _CACHED)) if self._chained else size * _BITS_FOR_A_SLOT)
        hashing = mask, mask.bit_length(), self._spread(size) if len(self._columns) > 1 and not places else _SPREAD
        if self._chained:
            size = places + 1 if places else size  # The last place stays empty, for keys that are outside the box.
            room = room if self._relation.growing else rows + 1
        elif places:
            size, room = places // 32 + 1, MAX_ROWS + 1
        self._arrays = slots, chain = [np.zeros(size, np.int32), np.zeros(room * self._chained, np.int32)]
        self.fields[SLOTS : BOX + len(box)] = [_address(slots), _address(chain), *hashing, 0, room, places, *box]

    def _box(self, most: int) -> tuple[int, list[int]]:
        """How many keys there can be, and each column's least cell and span; or 0 if that is too many."""
        box: list[int] = []
        for column in self._columns:
            if (extent := self._relation.extent(column)) is None or prod(box[1::2]) * len(extent) > most:
                return 0, []
            box += extent.start, len(extent)
        return prod(box[1::2]), box

    def _spread(self, size: int) -> int:
        rows = self._relation.rows
        sample = rows[:: 1 + len(rows) // 1000, self._columns[0]]
        if (extent := self._relation.extent(self._columns[0])) is None:
            return _SPREAD
        leads = len(extent) if len(rows) <= max(self._relation.expected, 100) else _variety(sample)
        # Leads that run past the end of the table wrap round, so too wide a spread costs less than too narrow a one.
        return max(size // leads, 2)


def _variety(sample: Column) -> int:
    """About how many values a column has. Where enough repeat, this is Chao's estimate, which hubs do not sway."""
    cells, counts = np.unique(sample, return_counts=True)
    once, twice = np.count_nonzero(counts == 1), np.count_nonzero(counts == 2)
    span = int(cells[-1]) - int(cells[0]) + 1
    return min(span, len(cells) + int(once * once // (2 * twice + 1))) if twice > 4 or not once else span


def _growth(rows: int) -> int:
    return 4 if rows < 2**16 else 2


class Database:
    """The relations of one solve."""

    def __init__(self, facts: Facts) -> None:
        self.terms = facts.terms
        self.failure: BaseException | None = None
        self._growable: dict[int, Relation | Index] = {}
        self._relations = {predicate: self.create(rows) for predicate, rows in facts.tables.items()}
        self._context = _Record(CONTEXT_FIELDS)
        self._callback = _GROW(self._grow)
        self._context.fields[GROW] = ctypes.cast(self._callback, ctypes.c_void_p).value or 0
        self.address = self._context.address

    def freeze_terms(self, symbols: Iterable[Ground]) -> None:
        """Give the machine code its own copy of the terms, to add to. `symbols` are all that the rules name."""
        self.terms.encode_all([*symbols, INFIMUM, SUPREMUM, ABOVE_INTEGERS])
        self._known_nodes = len(self.terms.nodes)
        self.nodes = self.create(np.array(self.terms.nodes, dtype=np.int32))
        self.nodes.may_receive([None] * 3)
        self._context.fields[NODES] = self.nodes.address
        self._context.fields[NODE_SET] = self.index(self.nodes, (0, 1, 2)).address

    def rank_terms(self) -> None:
        """Prepare for code that orders terms. This sorts every string, so it waits until there is such code."""
        if not self._context.fields[RANKS]:
            self._ranks = self.terms.ranks()
            self._context.fields[RANKS] = _address(self._ranks)

    def relation(self, predicate: Predicate) -> Relation:
        if predicate not in self._relations:
            self._relations[predicate] = self.scratch(predicate.arity)
        return self._relations[predicate]

    def exported(self, predicate: Predicate) -> Column:
        """A relation's rows, with the terms that the machine code made entered in the facts' own table."""
        rows = self.relation(predicate).rows
        if (made := rows < SMALLEST).any():
            cells, rows = distinct(rows[made]), rows.copy()
            rows[made] = self.terms.absorb(self.nodes.rows, self._known_nodes, cells)[
                np.searchsorted(cells, rows[made])
            ]
        return rows

    def replace(self, predicate: Predicate, rows: Column) -> None:
        self.release([self.relation(predicate)])
        self._relations[predicate] = self.create(rows)

    def drop(self, predicate: Predicate) -> None:
        if predicate in self._relations:
            self.release([self._relations.pop(predicate)])

    def create(self, rows: Column) -> Relation:
        relation = Relation(rows)
        self._growable[relation.address] = relation
        return relation

    def scratch(self, arity: int) -> Relation:
        return self.create(np.empty((0, arity), dtype=np.int32))

    def index(self, relation: Relation, columns: tuple[int, ...]) -> Index:
        if columns not in relation.indexes:
            index = relation.indexes[columns] = Index(relation, columns)
            self._growable[index.address] = index
        return relation.indexes[columns]

    def release(self, relations: Iterable[Relation]) -> None:
        for relation in relations:
            for record in relation, *relation.indexes.values():
                del self._growable[record.address]

    def close(self) -> None:
        """Free the memory now: the callback makes a cycle that would keep it until the next collection."""
        if not self.stopped or self.failure:  # Otherwise the machine code may still be running.
            del self._callback

    @property
    def stopped(self) -> bool:
        return bool(self._context.fields[STOP])

    def stop(self) -> float:
        """Make the machine code return, and say how long that may take. Safe to call from another thread."""
        self._context.fields[STOP] = 1
        return 60

    def _grow(self, address: int, rows: int) -> bool:
        try:
            self._growable[address].grow(rows)
        except BaseException as error:  # Nothing can be raised through the machine code.
            self.failure = error
            self.stop()
        return self.failure is None
