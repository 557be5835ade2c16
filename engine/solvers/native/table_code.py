"""Machine code for relations and indexes: one function for each operation and shape of table.

Where memory runs out these functions do nothing, and the context tells their callers to stop.
"""

from collections.abc import Sequence
from functools import cache, reduce
from typing import NamedTuple

from irlog.solvers.native.assembler import Assembler, Function
from irlog.solvers.native.storage import (
    BITS,
    CAPACITY,
    CHAIN,
    COUNT,
    FILLED,
    GROW,
    MASK,
    RELATION,
    ROOM,
    ROWS,
    SLOTS,
    SPREAD,
    VISIBLE,
)

_RUN = 8
_GOLDEN = 0x9E3779B97F4A7C15 - 2**64


def row_at(code: Assembler, relation: str, arity: int, number: object) -> str:
    """Load the address anew each time: appending can move the rows."""
    return code.at(f"[{arity} x i32]", code.get(relation, ROWS, "ptr"), number)


@cache
def lookup(arity: int, columns: tuple[int, ...]) -> Function:
    """(context, index, key...) -> the newest visible row with the key, plus one; or 0."""
    code = Assembler("i32", "ptr", "ptr", *["i32"] * len(columns))
    context, index, *key = code.parameters
    relation = code.get(index, RELATION, "ptr")
    visible, ready = code.get(relation, VISIBLE), code.label()
    code.require(f"slt i64 {code.get(index, FILLED)}, {visible}", ready)
    code.call(_fill(arity, columns, False), context, index, visible)
    code.enter(ready)
    code.do(f"ret i32 {_probe(code, index, relation, arity, columns, key, False).entry}")
    return code.finish()


@cache
def append(arity: int) -> Function:
    """(context, relation, cell...) -> whether the row was stored."""
    code = Assembler("i1", "ptr", "ptr", *["i32"] * arity)
    context, relation, *cells = code.parameters
    failed = code.label()
    _store(code, context, relation, cells, failed)
    code.do("ret i1 true")
    code.start(failed)
    code.do("ret i1 false")
    return code.finish()


@cache
def insert(arity: int, summed: bool = False) -> Function:
    """(context, index on all columns, cell...) -> the row's number plus one, negated if it was there before.

    A key leads with its first column, or if `summed` with the sum of the others.
    """
    code = Assembler("i32", "ptr", "ptr", *["i32"] * arity)
    context, index, *cells = code.parameters
    columns = tuple(range(arity))
    relation = code.get(index, RELATION, "ptr")
    count = code.get(relation, COUNT)
    behind, ready, known, failed = (code.label() for _ in range(4))
    code.require(f"eq i64 {code.get(index, FILLED)}, {count}", behind)
    code.branch(code.let(f"icmp slt i64 {count}, {code.get(index, ROOM)}"), ready, behind)
    code.start(behind)
    code.branch(code.call(_fill(arity, columns, summed), context, index, count), ready, failed)

    code.start(ready)
    place = _probe(code, index, relation, arity, columns, cells, summed)
    code.require(f"eq i32 {place.entry}, 0", known)
    following = _store(code, context, relation, cells, failed)
    code.put(index, FILLED, following)
    stored = code.narrow(following)
    _occupy(code, place, stored)
    code.do(f"ret i32 {stored}")
    code.start(known)
    code.do(f"ret i32 {code.let(f'sub i32 0, {place.entry}')}")
    code.start(failed)
    code.do("ret i32 -1")
    return code.finish()


@cache
def _fill(arity: int, columns: tuple[int, ...], summed: bool) -> Function:
    """(context, index, end) -> whether the index now holds the rows before `end`, and has room for more."""
    code = Assembler("i1", "ptr", "ptr", "i64")
    context, index, end = code.parameters
    done, failed = code.label(), code.label()
    _make_room(code, context, index, ROOM, end, failed)
    relation = code.get(index, RELATION, "ptr")
    number, proceed = code.count(code.get(index, FILLED), end, done)
    row = row_at(code, relation, arity, number)
    place = _probe(code, index, relation, arity, columns, [code.cell(row, each) for each in columns], summed)
    if len(columns) < arity:
        code.do(f"store i32 {place.entry}, ptr {code.at('i32', code.get(index, CHAIN, 'ptr'), number)}")
    _occupy(code, place, code.narrow(code.let(f"add i64 {number}, 1")))
    code.jump(proceed)
    code.start(done)
    code.put(index, FILLED, end)
    code.do("ret i1 true")
    code.start(failed)
    code.do("ret i1 false")
    return code.finish()


def _make_room(code: Assembler, context: str, record: str, limit: int, rows: str, failed: str) -> None:
    ready = code.label()
    code.require(f"sge i64 {rows}, {code.get(record, limit)}", ready)
    grown = code.let(f"call i32 {code.get(context, GROW, 'ptr')}(ptr {record}, i64 {rows})")
    code.require(f"ne i32 {grown}, 0", failed)
    code.enter(ready)


def _store(code: Assembler, context: str, relation: str, cells: Sequence[str], failed: str) -> str:
    """Append a row, and return the new count."""
    count = code.get(relation, COUNT)
    _make_room(code, context, relation, CAPACITY, count, failed)
    row = row_at(code, relation, len(cells), count)
    for position, cell in enumerate(cells):
        code.do(f"store i32 {cell}, ptr {code.at('i32', row, position)}")
    following = code.let(f"add i64 {count}, 1")
    code.put(relation, COUNT, following)
    return following


class _Place(NamedTuple):
    slot: str
    entry: str
    """The row's number plus one, or 0 if the slot is empty."""
    tag: str


def _occupy(code: Assembler, place: _Place, entry: str) -> None:
    code.do(f"store i32 {code.let(f'or i32 {place.tag}, {entry}')}, ptr {place.slot}")


def _probe(
    code: Assembler, index: str, relation: str, arity: int, columns: Sequence[int], key: Sequence[str], summed: bool
) -> _Place:
    """Find the slot that has the key, or else the empty one where it would go.

    The first try keeps keys with neighbouring leads in neighbouring slots, so work that goes through a graph in
    order goes through memory in order too. After a few adjacent slots it moves on by a stride that depends on the
    key, so no pattern of keys makes long runs. A slot's spare bits hold a tag, which saves reading most wrong rows.
    """
    cells = [code.widen(cell) for cell in key]
    mixed = reduce(
        lambda hashed, cell: code.let(f"mul i64 {code.let(f'add i64 {hashed}, {cell}')}, {_GOLDEN}"), cells, "0"
    )
    hashed = code.let(f"lshr i64 {mixed}, 32")
    lead = code.let(f"add i64 {', '.join(cells[1:])}") if summed else cells[0] if cells else "0"
    if len(cells) > 1:
        spread = code.get(index, SPREAD)
        within = code.let(f"lshr i64 {code.let(f'mul i64 {hashed}, {spread}')}, 32")
        lead = code.let(f"add i64 {code.let(f'mul i64 {lead}, {spread}')}, {within}")
    first = code.let(f"add i64 {lead}, {_scramble(code, code.let(f'lshr i64 {lead}, {code.get(index, BITS)}'))}")
    mask, slots = code.get(index, MASK), code.get(index, SLOTS, "ptr")
    row_bits = code.narrow(mask)
    tag = code.let(f"and i32 {code.narrow(hashed)}, {code.let(f'xor i32 {row_bits}, -1')}")

    position, following, latch, head = code.loop("i64", first)
    found = code.label()
    slot = code.at("i32", slots, code.let(f"and i64 {position}, {mask}"))
    content = code.let(f"load i32, ptr {slot}")
    entry = code.let(f"and i32 {content}, {row_bits}")
    code.require(f"ne i32 {content}, 0", found)
    code.require(f"eq i32 {code.let(f'xor i32 {content}, {entry}')}, {tag}", latch)
    row = row_at(code, relation, arity, code.let(f"sub i64 {code.widen(entry)}, 1"))
    for column, cell in zip(columns, key):
        code.require(f"eq i32 {code.cell(row, column)}, {cell}", latch)
    code.jump(found)
    code.start(latch)
    # The stride is an odd number of runs, so every slot is reached.
    tried = code.let(f"and i64 {code.let(f'sub i64 {position}, {first}')}, {_RUN - 1}")
    stride = code.let(f"or i64 {code.let(f'mul i64 {hashed}, {2 * _RUN}')}, 1")
    step = code.let(f"select i1 {code.let(f'icmp eq i64 {tried}, {_RUN - 1}')}, i64 {stride}, i64 1")
    code.let(f"add i64 {position}, {step}", following)
    code.jump(head)
    code.start(found)
    return _Place(slot, entry, tag)


def _scramble(code: Assembler, number: str) -> str:
    return code.let(f"lshr i64 {code.let(f'mul i64 {number}, {_GOLDEN}')}, 32")
