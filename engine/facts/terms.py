"""Ground terms, and the 32-bit cells that stand for them in fact tables.

An integer from `SMALLEST` up is its own cell. Any other term is interned as a node (tag, left, right), and
its cell is the node's number counted up from `FIRST_NODE`. So two terms are equal just if their cells are.

The tag picks a head: a string, or a function's name and arity. Its low bit is a function's sign. A node holds
up to two arguments; further ones hang to the right, in nodes tagged `REST`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import count
from typing import NamedTuple, TypeAlias

import numpy as np

from irlog.errors import RuleError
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
        cells = [self.encode(argument) for argument in term.arguments]
        tag = self.tag((term.name, len(cells))) | term.negative
        while len(cells) > 2:
            cells[-2:] = [self._intern((REST, cells[-2], cells[-1]))]
        cells += [0, 0]
        return self._intern((tag, cells[0], cells[1]))

    def encode_all(self, terms: Iterable[Ground]) -> Column:
        return np.fromiter(map(self.encode, terms), np.int32)

    def decode(self, cell: int, node: Callable[[int], Sequence[int]] | None = None) -> Ground:
        """The term of a cell. `node` looks nodes up by number, for a solver that has made more of them."""
        return cell if cell >= SMALLEST else self._decode(cell, node or self.nodes.__getitem__, 0, count())

    def _decode(self, cell: int, node: Callable[[int], Sequence[int]], depth: int, size: Iterator[int]) -> Ground:
        if cell >= SMALLEST:
            return cell
        check_extent(depth, next(size))
        tag, *cells = node(cell - FIRST_NODE)
        head = self._heads[tag // 2]
        if tag == NUMBER:
            return cells[0]
        if isinstance(head, str):
            return head
        name, arity = head
        while len(cells) < arity:
            cells[-1:] = node(cells[-1] - FIRST_NODE)[1:]
        return Symbol(name, tuple(self._decode(cell, node, depth + 1, size) for cell in cells[:arity]), bool(tag & 1))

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


def check_extent(depth: int, size: int) -> None:
    """Solvers share the parts of terms, so a term that is small in memory can be too large to write out."""
    if depth > MAX_DEPTH or size > MAX_SIZE:
        raise RuleError(
            f"a shown term is nested more than {MAX_DEPTH} deep or has over {MAX_SIZE:,} parts; show an id in its place"
        )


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
