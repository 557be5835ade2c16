"""Machine code for relations and indexes: one function for each operation and shape of table.

Where memory runs out these functions do nothing, and the context tells their callers to stop.
"""

from collections.abc import Sequence
from functools import cache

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
    VISIBLE,
)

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
    code.call(_fill(arity, columns), context, index, visible)
    code.enter(ready)
    _, entry = _probe(code, index, relation, arity, columns, key)
    code.do(f"ret i32 {entry}")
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
def insert(arity: int) -> Function:
    """(context, index on all columns, cell...) -> the row's number plus one, negated if it was there before."""
    code = Assembler("i32", "ptr", "ptr", *["i32"] * arity)
    context, index, *cells = code.parameters
    columns = tuple(range(arity))
    relation = code.get(index, RELATION, "ptr")
    count = code.get(relation, COUNT)
    behind, ready, known, failed = (code.label() for _ in range(4))
    code.require(f"eq i64 {code.get(index, FILLED)}, {count}", behind)
    code.branch(code.let(f"icmp slt i64 {count}, {code.get(index, ROOM)}"), ready, behind)
    code.start(behind)
    code.branch(code.call(_fill(arity, columns), context, index, count), ready, failed)

    code.start(ready)
    slot, entry = _probe(code, index, relation, arity, columns, cells)
    code.require(f"eq i32 {entry}, 0", known)
    following = _store(code, context, relation, cells, failed)
    code.put(index, FILLED, following)
    stored = code.narrow(following)
    code.do(f"store i32 {stored}, ptr {slot}")
    code.do(f"ret i32 {stored}")
    code.start(known)
    code.do(f"ret i32 {code.let(f'sub i32 0, {entry}')}")
    code.start(failed)
    code.do("ret i32 -1")
    return code.finish()


@cache
def _fill(arity: int, columns: tuple[int, ...]) -> Function:
    """(context, index, end) -> whether the index now holds the rows before `end`, and has room for more."""
    code = Assembler("i1", "ptr", "ptr", "i64")
    context, index, end = code.parameters
    done, failed = code.label(), code.label()
    _make_room(code, context, index, ROOM, end, failed)
    relation = code.get(index, RELATION, "ptr")
    number, proceed = code.count(code.get(index, FILLED), end, done)
    row = row_at(code, relation, arity, number)
    slot, entry = _probe(code, index, relation, arity, columns, [code.cell(row, each) for each in columns])
    if len(columns) < arity:
        code.do(f"store i32 {entry}, ptr {code.at('i32', code.get(index, CHAIN, 'ptr'), number)}")
    code.do(f"store i32 {code.narrow(code.let(f'add i64 {number}, 1'))}, ptr {slot}")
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


def _probe(
    code: Assembler, index: str, relation: str, arity: int, columns: Sequence[int], key: Sequence[str]
) -> tuple[str, str]:
    """Find the slot that has the key, or else the empty one where it would go. Returns it and its content.

    The first try keeps neighbouring ids in neighbouring slots, so an index on dense ids acts as a plain array.
    Later tries move by a stride that depends on the key, so no pattern of keys makes long runs.
    """
    mixed = "0"
    for cell in reversed(key):
        mixed = code.let(f"add i64 {code.let(f'mul i64 {mixed}, {_GOLDEN}')}, {code.widen(cell)}")
    upper = code.let(f"lshr i64 {mixed}, {code.get(index, BITS)}")
    first = code.let(f"add i64 {mixed}, {_scramble(code, upper)}")
    mask, slots = code.get(index, MASK), code.get(index, SLOTS, "ptr")

    position, following, latch, head = code.loop("i64", first)
    found = code.label()
    slot = code.at("i32", slots, code.let(f"and i64 {position}, {mask}"))
    entry = code.let(f"load i32, ptr {slot}")
    code.require(f"ne i32 {entry}, 0", found)
    row = row_at(code, relation, arity, code.let(f"sub i64 {code.widen(entry)}, 1"))
    for column, cell in zip(columns, key):
        code.require(f"eq i32 {code.cell(row, column)}, {cell}", latch)
    code.jump(found)
    code.start(latch)
    code.let(f"add i64 {position}, {code.let(f'or i64 {_scramble(code, mixed)}, 1')}", following)
    code.jump(head)
    code.start(found)
    return slot, entry


def _scramble(code: Assembler, number: str) -> str:
    return code.let(f"lshr i64 {code.let(f'mul i64 {number}, {_GOLDEN}')}, 32")
