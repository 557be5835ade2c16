"""Ground terms, and the 32-bit cells that stand for them in fact tables.

An integer from `SMALLEST` up is its own cell. Any other term is interned as a node (tag, left, right), and
its cell is the node's number counted up from `FIRST_NODE`. So two terms are equal just if their cells are.

The tag picks a head: a string, or a function's name and arity. Its low bit is a function's sign. A node holds
up to two arguments; further ones hang to the right, in nodes tagged `REST`.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import count
from typing import NamedTuple, TypeAlias

import numpy as np

from irlog.errors import ExtentError
from irlog.graph.columns import Column, column

FIRST_NODE = -(2**31)
SMALLEST = -(2**30)
LARGEST = 2**31 - 1
MAX_DEPTH, MAX_SIZE = 200, 1_000_000


class Symbol(NamedTuple):
    """A constant, a function term, or (with no name) a tuple."""

    name: str
    arguments: tuple[Ground, ...] = ()
    negative: bool = False


Ground: TypeAlias = int | str | Symbol
Node: TypeAlias = tuple[int, int, int]
Head: TypeAlias = str | tuple[str, int]

INFIMUM, SUPREMUM = Symbol("#inf"), Symbol("#sup")
ELIDED = Symbol("...")
ABOVE_INTEGERS = Symbol("")
"""The least term that is greater than every integer."""
_NUMBER_HEAD, _REST_HEAD = ("#number", 0), ("#rest", 2)
NUMBER, REST = 0, 2
"""The tags of an integer below `SMALLEST`, which is the node's left, and of further arguments."""


class Terms:
    """The interning table behind a set of fact tables."""

    def __init__(self) -> None:
        self.nodes: list[Node] = []
        self._cells: dict[Node, int] = {}
        self._heads: list[Head] = [_NUMBER_HEAD, _REST_HEAD]
        self._tags: dict[Head, int] = {_NUMBER_HEAD: NUMBER, _REST_HEAD: REST}

    def tag(self, head: Head) -> int:
        if head not in self._tags:
            self._tags[head] = 2 * len(self._heads)
            self._heads.append(head)
        return self._tags[head]

    def encode(self, term: Ground) -> int:
        if isinstance(term, int):
            return term if term >= SMALLEST else self._intern((NUMBER, term, 0))
        if isinstance(term, str):
            return self._intern((self.tag(term), 0, 0))
        return self.compound(term.name, list(map(self.encode, term.arguments)), term.negative)

    def compound(self, name: str, cells: list[int], negative: bool) -> int:
        tag = self.tag((name, len(cells))) | negative
        while len(cells) > 2:
            cells[-2:] = [self._intern((REST, cells[-2], cells[-1]))]
        cells += [0, 0]
        return self._intern((tag, cells[0], cells[1]))

    def absorb(self, nodes: Column, known: int, cells: Column) -> Column:
        """Enter the terms that a solver made in its copy of `nodes`, whose first `known` are ours."""
        entered: dict[int, int] = {}
        limit, pending = FIRST_NODE + known, cells.tolist()
        while pending:
            if not limit <= (top := pending[-1]) < SMALLEST or top in entered:
                pending.pop()
                continue
            tag, left, right = nodes[top - FIRST_NODE].tolist()
            if tag == NUMBER:
                entered[top] = self.encode(left)
            elif missing := [part for part in (left, right) if limit <= part < SMALLEST and part not in entered]:
                pending += missing
            else:
                entered[top] = self._intern((tag, entered.get(left, left), entered.get(right, right)))
        return column([entered.get(cell, cell) for cell in cells.tolist()])

    def encode_all(self, terms: Iterable[Ground]) -> Column:
        return np.fromiter(map(self.encode, terms), np.int32)

    def decode(self, cell: int, depth: int | None = None) -> Ground:
        """The term of a cell. With a `depth`, compound terms below that become `ELIDED`."""
        return cell if cell >= SMALLEST else self._decode(cell, 0, depth, count())

    def _decode(self, cell: int, depth: int, cut: int | None, size: Iterator[int]) -> Ground:
        if cell >= SMALLEST:
            return cell
        if depth > MAX_DEPTH or next(size) > MAX_SIZE:  # Parts are shared, so a small table can hold a vast term.
            raise ExtentError(
                f"a shown term is nested more than {MAX_DEPTH} deep or has over {MAX_SIZE:,} parts; show an id instead"
            )
        tag, *cells = self.nodes[cell - FIRST_NODE]
        head = self._heads[tag // 2]
        if tag == NUMBER:
            return cells[0]
        if isinstance(head, str):
            return head
        name, arity = head
        if arity and depth == cut:
            return ELIDED
        while len(cells) < arity:
            cells[-1:] = self.nodes[cells[-1] - FIRST_NODE][1:]
        return Symbol(name, tuple(self._decode(cell, depth + 1, cut, size) for cell in cells[:arity]), bool(tag & 1))

    def ranks(self) -> Column:
        """Each tag's place in clingo's order of terms, or -1 for a sign that its head cannot have."""
        keys: dict[int, tuple[object, ...]] = {}
        for index, head in enumerate(self._heads):
            if isinstance(head, str):
                keys[2 * index] = order(head)
            elif head == _NUMBER_HEAD:
                keys[NUMBER] = order(0)
            else:
                for negative in (False,) if head[0].startswith("#") else (False, True):
                    keys[2 * index + negative] = order(Symbol(head[0], (0,) * head[1], negative))
        ranks = np.full(2 * len(self._heads), -1)
        ranks[sorted(keys, key=keys.__getitem__)] = np.arange(len(keys))
        return column(ranks)

    def _intern(self, node: Node) -> int:
        if node not in self._cells:
            self._cells[node] = FIRST_NODE + len(self.nodes)
            self.nodes.append(node)
        return self._cells[node]


def order(term: Ground) -> tuple[object, ...]:
    """A sort key for clingo's total order on terms."""
    if isinstance(term, int):
        return 1, term
    if isinstance(term, str):
        return 3, term
    if term in (INFIMUM, SUPREMUM):
        return (0,) if term == INFIMUM else (5,)
    group = 4 if term.arguments else 2
    return group, term.negative, len(term.arguments), term.name, *map(order, term.arguments)


def text(term: Ground) -> str:
    """A term in clingo's syntax."""
    if isinstance(term, int):
        return str(term)
    if isinstance(term, str):
        return '"' + term.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n") + '"'
    inside = ",".join(map(text, term.arguments)) + ("," if len(term.arguments) == 1 and not term.name else "")
    return "-" * term.negative + (f"{term.name}({inside})" if inside or not term.name else term.name)
