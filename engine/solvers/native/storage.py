"""Storage: relations and their indexes, as NumPy arrays that the machine code reaches through small records.

A relation is an append-only array of rows. An index is a hash table from each key to its newest row, and a
chain from each row to the one before with the same key. An index takes in rows only when it is asked for
one, so one that is never used costs nothing. The machine code allocates nothing: it calls back to `grow`.
"""

from __future__ import annotations

import ctypes
import weakref
from collections.abc import Iterable
from math import inf

import numpy as np

from irlog.facts.tables import Facts, Predicate
from irlog.facts.terms import ABOVE_INTEGERS, INFIMUM, SMALLEST, SUPREMUM, Ground
from irlog.graph.columns import Column, distinct

# Each record is an array of 64-bit fields.
RELATION_FIELDS = ROWS, COUNT, CAPACITY, VISIBLE = range(4)
"""Joins see the first VISIBLE rows. In a recursive stratum, the rest are waiting their turn."""
INDEX_FIELDS = RELATION, SLOTS, CHAIN, MASK, BITS, SPREAD, FILLED, ROOM = range(8)
"""A slot or a link holds a row's number plus one, or 0 for none. FILLED rows are in, and ROOM would fit.
Each value of a key's lead has SPREAD slots."""
CONTEXT_FIELDS = STOP, GROW, NODE_SET, NODES, RANKS = range(5)

MAX_ROWS = 2**30 - 1
_LEAST_ROWS, _SPREAD = 256, 8
_GROW = ctypes.CFUNCTYPE(ctypes.c_int32, ctypes.c_int64, ctypes.c_int64)
_NO_SLOTS = np.zeros(1, dtype=np.int32)


def _address(array: Column) -> int:
    address: int = array.__array_interface__["data"][0]
    return address


class _Record:
    def __init__(self, fields: range) -> None:
        self.fields = (ctypes.c_int64 * len(fields))()
        self.address = ctypes.addressof(self.fields)


class Relation(_Record):
    def __init__(self, rows: Column) -> None:
        super().__init__(RELATION_FIELDS)
        self.indexes: dict[tuple[int, ...], Index] = {}
        self.expected = 0
        """A guess at its final size, to save most of the regrowing."""
        self.limit = inf
        self._hold(np.ascontiguousarray(rows, dtype=np.int32))
        self.fields[COUNT] = self.fields[VISIBLE] = len(rows)

    @property
    def arity(self) -> int:
        return int(self._array.shape[1])

    @property
    def rows(self) -> Column:
        return self._array[: self.fields[COUNT]]

    def grow(self, rows: int) -> None:
        if rows >= min(self.limit, MAX_ROWS):
            raise OverflowError
        capacity = max(self.expected, _LEAST_ROWS, rows * _growth(rows))
        array = np.empty((int(min(capacity, self.limit, MAX_ROWS)), self.arity), dtype=np.int32)
        array[: self.fields[COUNT]] = self.rows
        self._hold(array)

    def _hold(self, array: Column) -> None:
        self._array = array
        self.fields[ROWS], self.fields[CAPACITY] = _address(array), len(array)


class Index(_Record):
    def __init__(self, relation: Relation, columns: tuple[int, ...], lead: int | None) -> None:
        super().__init__(INDEX_FIELDS)
        self._relation = weakref.proxy(relation)
        self._chained = len(columns) < relation.arity
        self._lead = lead
        self._arrays: list[Column] = []
        self.fields[RELATION], self.fields[SLOTS] = relation.address, _address(_NO_SLOTS)

    def grow(self, rows: int) -> None:
        """Start again, empty, with room for more than `rows`. The table stays less than half full."""
        relation = self._relation
        wanted = max(rows * _growth(rows) if self._arrays else rows + 1, relation.expected, _LEAST_ROWS)
        size = min(2 * 2 ** wanted.bit_length(), 2**31)
        room = size // 2 - 1
        self._arrays = slots, chain = [np.zeros(size, np.int32), np.empty(room * self._chained, np.int32)]
        leads = relation.rows[:: 1 + len(relation.rows) // 1000, self._lead] if self._lead is not None else ()
        # Leads that run past the end of the table wrap round, so too wide a spread costs less than too narrow a one.
        spread = max(size // (int(np.max(leads)) - int(np.min(leads)) + 1), 2) if len(leads) > 100 else _SPREAD
        self.fields[SLOTS:] = [_address(slots), _address(chain), size - 1, size.bit_length() - 1, spread, 0, room]


def _growth(rows: int) -> int:
    return 4 if rows < 2**18 else 2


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
            index = relation.indexes[columns] = Index(
                relation, columns, columns[0] if columns and relation is not self.nodes else None
            )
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
