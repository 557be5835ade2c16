"""Facts about attributes. Many ops may share one set of attributes, and each set is looked at once."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property, lru_cache

import numpy as np

from irlog.facts.plain import term_of
from irlog.facts.terms import Ground, Terms
from irlog.graph.attributes import Attributes, Blob, fingerprint
from irlog.graph.columns import Column, Lists, ids
from irlog.lowering.interning import intern

Wanted = Collection[Ground] | None
"""The only names that the program asks about, if it names them all."""


class AttributeFacts:
    def __init__(self, attrs: Mapping[int, Attributes], terms: Terms) -> None:
        self._terms = terms
        self._owners = np.fromiter(attrs, np.int32, len(attrs))
        sets = list(attrs.values())
        _, first, self._set_of = np.unique(np.fromiter(map(id, sets), np.int64), return_index=True, return_inverse=True)
        self._sets = [sets[index] for index in first.tolist()]

    def set_ids(self, count: int) -> Column:
        """For each of `count` owners, an id for all its attributes together, or 0 if it has none."""
        found = np.zeros(count, dtype=np.int32)
        found[self._owners] = 1 + intern(map(fingerprint, self._sets))[self._set_of]
        return found

    def contents(self, wanted: Wanted) -> list[Column]:
        return self._spread(3, self._entries(wanted))

    def content_ids(self, wanted: Wanted) -> list[Column]:
        entries = self._entries(wanted)
        numbers = intern(fingerprint(content) for _, _, content in entries).tolist()
        return self._spread(3, [(index, name, number) for (index, name, _), number in zip(entries, numbers)])

    def items(self, wanted: Wanted) -> list[Column]:
        rows = (
            (index, name, *item)
            for index, name, content in self._entries(wanted)
            if isinstance(content, list | tuple | Blob)
            for item in enumerate(content.items() if isinstance(content, Blob) else content)
        )
        return self._spread(4, rows)

    def _entries(self, wanted: Wanted) -> list[tuple[int, str, object]]:
        if wanted is None:
            return [(index, name, each[name]) for index, each in enumerate(self._sets) for name in each]
        names = sorted(self._names.intersection(wanted))
        return [(index, name, each[name]) for name in names for index, each in enumerate(self._sets) if name in each]

    @cached_property
    def _names(self) -> set[str]:
        return set().union(*self._sets)

    def _spread(self, arity: int, rows: Iterable[Sequence[object]]) -> list[Column]:
        """Rows that start with a set's index become one for each owner of the set, in the owners' order."""
        table = encoded(self._terms, arity, rows)
        rows_of = Lists.of_pairs(len(self._sets), table[:, 0], ids(len(table)))
        counts = rows_of.lengths[self._set_of]
        spread = Lists(counts, np.empty(counts.sum(), dtype=np.int32))
        chosen = rows_of.items[rows_of.starts[self._set_of][spread.owners] + spread.indexes]
        return [self._owners[spread.owners], *table[chosen, 1:].T]


def encoded(terms: Terms, arity: int, rows: Iterable[Sequence[object]]) -> Column:
    """A table of cells, from rows of Python values."""
    encode = lru_cache(maxsize=None, typed=True)(lambda cell: terms.encode(term_of(cell)))
    cells = (
        encode(cell) if type(cell) in (str, int, bool) else terms.encode(term_of(cell)) for row in rows for cell in row
    )
    return np.fromiter(cells, np.int32).reshape(-1, arity)
