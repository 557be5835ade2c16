"""Machine code that finds a key's place in an index, in either layout.

Where it is hashed, the first try keeps keys with neighbouring leads in neighbouring slots, so work that goes through
a graph in order goes through memory in order too. After a few adjacent slots it moves on by a stride that depends on
the key, so no pattern of keys makes long runs.

A slot's low bits hold a row's number plus one. The next bit says that this was not the key's first try, and the
rest are a tag, which saves reading most wrong rows. A key of one column has its own high bits for a tag, so a
match at the first try needs no row at all, and an index on dense ids acts as a plain array.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from typing import NamedTuple

from irlog.solvers.native.assembler import Assembler
from irlog.solvers.native.storage import BITS, BOX, MASK, PLACES, ROWS, SLOTS, SPREAD

_RUN = 4
_GOLDEN = 0x9E3779B97F4A7C15 - 2**64


class Shape(NamedTuple):
    arity: int
    columns: tuple[int, ...]
    of_nodes: bool = False
    """A key leads with its first column. That of a term's node leads with its newer argument, and is always hashed."""

    @property
    def chained(self) -> bool:
        return len(self.columns) < self.arity


class Place(NamedTuple):
    entry: str
    """0 if the place is empty. Otherwise the row's number plus one, or just 1 if the place is a bit."""
    occupy: Callable[[str], None]
    """Writes the code that puts an entry there."""


class Layout(NamedTuple):
    find: Callable[[Assembler, str, str, Shape, Sequence[str]], Place]
    """Given an index and its relation: the place that has the key, or else the empty one where it would go."""
    first_slot: Callable[[Assembler, str, Shape, Sequence[str]], str]
    """The address that `find` reads first."""


def layouts(code: Assembler, index: str, shape: Shape) -> Iterator[Layout]:
    """Branch on the index's layout, for the caller to write each branch. So one code serves all inputs."""
    if not shape.of_nodes:
        hashed = code.label()
        code.require(f"ne i64 {code.get(index, PLACES)}, 0", hashed)
        yield Layout(_direct, lambda *arguments: _direct_slot(*arguments)[0])
        code.start(hashed)
    yield Layout(_probe, _hashed_slot)


def row_at(code: Assembler, relation: str, arity: int, number: object) -> str:
    """Load the address anew each time: appending can move the rows."""
    return code.at(f"[{arity} x i32]", code.get(relation, ROWS, "ptr"), number)


def _direct(code: Assembler, index: str, relation: str, shape: Shape, key: Sequence[str]) -> Place:
    slot, position = _direct_slot(code, index, shape, key)
    content = code.cell(slot, 0)
    if shape.chained:
        return Place(content, lambda entry: code.do(f"store i32 {entry}, ptr {slot}"))
    bit = code.let(f"and i32 {code.narrow(position)}, 31")
    raised = code.let(f"or i32 {content}, {code.let(f'shl i32 1, {bit}')}")
    entry = code.let(f"and i32 {code.let(f'lshr i32 {content}, {bit}')}, 1")
    return Place(entry, lambda _: code.do(f"store i32 {raised}, ptr {slot}"))


def _direct_slot(code: Assembler, index: str, shape: Shape, key: Sequence[str]) -> tuple[str, str]:
    position, inside = "0", "true"
    for column, cell in enumerate(key):
        least, span = (code.get(index, BOX + 2 * column + field) for field in range(2))
        offset = code.let(f"sub i64 {code.widen(cell)}, {least}")
        inside = code.let(f"and i1 {inside}, {code.let(f'icmp ult i64 {offset}, {span}')}")
        position = code.let(f"add i64 {code.let(f'mul i64 {position}, {span}')}, {offset}")
    position = code.let(f"select i1 {inside}, i64 {position}, i64 {code.get(index, PLACES)}")
    number = position if shape.chained else code.let(f"lshr i64 {position}, 5")
    return code.at("i32", code.get(index, SLOTS, "ptr"), number), position


def _probe(code: Assembler, index: str, relation: str, shape: Shape, key: Sequence[str]) -> Place:
    first, hashed = _first_try(code, index, shape, key)
    mask, slots = code.get(index, MASK), code.get(index, SLOTS, "ptr")
    low = code.narrow(mask)
    row_bits = code.let(f"lshr i32 {low}, 1")
    at_home = code.let(f"and i32 {key[0] if len(key) == 1 else code.narrow(hashed)}, {code.let(f'xor i32 {low}, -1')}")
    displaced = code.let(f"or i32 {at_home}, {code.let(f'xor i32 {low}, {row_bits}')}")

    before = code.block
    position, following, latch, head = code.loop("i64", first)
    tag, found = code.merge("i32", [(at_home, before), (displaced, latch)]), code.label()
    slot = code.at("i32", slots, code.let(f"and i64 {position}, {mask}"))
    content = code.let(f"load i32, ptr {slot}")
    entry = code.let(f"and i32 {content}, {row_bits}")
    code.require(f"ne i32 {content}, 0", found)
    code.require(f"eq i32 {code.let(f'xor i32 {content}, {entry}')}, {tag}", latch)
    if len(key) == 1:
        code.require(f"ne i32 {tag}, {at_home}", found)
    row = row_at(code, relation, shape.arity, code.let(f"sub i64 {code.widen(entry)}, 1"))
    for column, cell in zip(shape.columns, key):
        code.require(f"eq i32 {code.cell(row, column)}, {cell}", latch)
    code.jump(found)

    code.start(latch)  # A run and its stride come to an odd number of runs, so every slot is reached.
    tried = code.let(f"and i64 {code.let(f'sub i64 {position}, {first}')}, {_RUN - 1}")
    stride = code.let(f"or i64 {code.let(f'mul i64 {hashed}, {2 * _RUN}')}, 1")
    step = code.let(f"select i1 {code.let(f'icmp eq i64 {tried}, {_RUN - 1}')}, i64 {stride}, i64 1")
    code.let(f"add i64 {position}, {step}", following)
    code.jump(head)
    code.start(found)
    return Place(entry, lambda entry: code.do(f"store i32 {code.let(f'or i32 {tag}, {entry}')}, ptr {slot}"))


def _hashed_slot(code: Assembler, index: str, shape: Shape, key: Sequence[str]) -> str:
    position = code.let(f"and i64 {_first_try(code, index, shape, key)[0]}, {code.get(index, MASK)}")
    return code.at("i32", code.get(index, SLOTS, "ptr"), position)


def _first_try(code: Assembler, index: str, shape: Shape, key: Sequence[str]) -> tuple[str, str]:
    """A position, before it is masked, and a 32-bit hash."""
    cells = [code.widen(cell) for cell in key]
    mixed = reduce(lambda so_far, cell: _mixed(code, code.let(f"add i64 {so_far}, {cell}")), cells, "0")
    hashed = code.let(f"lshr i64 {mixed}, 32")
    lead = cells[0] if cells else "0"
    if shape.of_nodes:
        lead = code.widen(code.let(f"call i32 @llvm.umax.i32(i32 {key[1]}, i32 {key[2]})"))
    if len(cells) > 1:
        spread = code.get(index, SPREAD)
        within = code.let(f"lshr i64 {code.let(f'mul i64 {hashed}, {spread}')}, 32")
        lead = code.let(f"add i64 {code.let(f'mul i64 {lead}, {spread}')}, {within}")
    laps = code.let(f"lshr i64 {_mixed(code, code.let(f'lshr i64 {lead}, {code.get(index, BITS)}'))}, 32")
    return code.let(f"add i64 {lead}, {laps}"), hashed


def _mixed(code: Assembler, number: str) -> str:
    return code.let(f"mul i64 {number}, {_GOLDEN}")
