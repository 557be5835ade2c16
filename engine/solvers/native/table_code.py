"""Machine code for relations and indexes: one function for each operation and shape of table.

Where memory runs out these functions do nothing, and the context tells their callers to stop.
"""

from collections.abc import Sequence
from functools import cache

from irlog.solvers.native.assembler import Assembler, Function
from irlog.solvers.native.probe_code import Shape, layouts, row_at
from irlog.solvers.native.storage import (
    CAPACITY,
    CHAIN,
    COUNT,
    FILLED,
    GROW,
    MASK,
    RELATION,
    ROOM,
    VISIBLE,
)


@cache
def lookup(shape: Shape) -> Function:
    """(context, index, key...) -> the entry of the newest visible row with the key, or 0."""
    code = Assembler("i32", "ptr", "ptr", *["i32"] * len(shape.columns))
    context, index, *key = code.parameters
    relation = code.get(index, RELATION, "ptr")
    visible, ready = code.get(relation, VISIBLE), code.label()
    code.require(f"slt i64 {code.get(index, FILLED)}, {visible}", ready)
    code.call(_fill(shape), context, index, visible)
    code.enter(ready)
    for layout in layouts(code, index, shape):
        code.do(f"ret i32 {layout.find(code, index, relation, shape, key).entry}")
    return code.finish()


@cache
def prefetch(shape: Shape) -> Function:
    """(context, index, later key..., sooner key...) -> 0. Starts to load a key's slot, and another's row and link."""
    width = len(shape.columns)
    code = Assembler("i32", "ptr", "ptr", *["i32"] * (2 * width))
    _, index, *keys = code.parameters
    for layout in layouts(code, index, shape):
        addresses = [layout.first_slot(code, index, shape, keys[:width])]
        if shape.chained:
            content = code.widen(code.cell(layout.first_slot(code, index, shape, keys[width:]), 0))
            entry = code.let(f"and i64 {content}, {code.let(f'lshr i64 {code.get(index, MASK)}, 1')}")
            number = code.let(f"sub i64 {entry}, 1")
            addresses.append(row_at(code, code.get(index, RELATION, "ptr"), shape.arity, number))
            addresses.append(code.at("i32", code.get(index, CHAIN, "ptr"), number))
        for address in addresses:
            code.do(f"call void @llvm.prefetch.p0(ptr {address}, i32 0, i32 3, i32 1)")
        code.do("ret i32 0")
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
def insert(arity: int, of_nodes: bool = False) -> Function:
    """(context, index on all columns, cell...) -> the row's entry, negated if it was there before."""
    code = Assembler("i32", "ptr", "ptr", *["i32"] * arity)
    context, index, *cells = code.parameters
    shape = Shape(arity, tuple(range(arity)), of_nodes)
    relation = code.get(index, RELATION, "ptr")
    count = code.get(relation, COUNT)
    behind, ready, failed = (code.label() for _ in range(3))
    code.require(f"eq i64 {code.get(index, FILLED)}, {count}", behind)
    code.branch(code.let(f"icmp slt i64 {count}, {code.get(index, ROOM)}"), ready, behind)
    code.start(behind)
    code.branch(code.call(_fill(shape), context, index, count), ready, failed)

    code.start(ready)
    for layout in layouts(code, index, shape):
        place, known = layout.find(code, index, relation, shape, cells), code.label()
        code.require(f"eq i32 {place.entry}, 0", known)
        following = _store(code, context, relation, cells, failed)
        code.put(index, FILLED, following)
        place.occupy(stored := code.narrow(following))
        code.do(f"ret i32 {stored}")
        code.start(known)
        code.do(f"ret i32 {code.let(f'sub i32 0, {place.entry}')}")
    code.start(failed)
    code.do("ret i32 -1")
    return code.finish()


@cache
def _fill(shape: Shape) -> Function:
    """(context, index, end) -> whether the index now holds the rows before `end`, and has room for more."""
    code = Assembler("i1", "ptr", "ptr", "i64")
    context, index, end = code.parameters
    done, failed = code.label(), code.label()
    _make_room(code, context, index, ROOM, end, failed)
    relation = code.get(index, RELATION, "ptr")
    for layout in layouts(code, index, shape):
        number, proceed = code.count(code.get(index, FILLED), end, done)
        row = row_at(code, relation, shape.arity, number)
        place = layout.find(code, index, relation, shape, [code.cell(row, each) for each in shape.columns])
        place.occupy(code.narrow(code.let(f"add i64 {number}, 1")))
        if shape.chained:  # Where keys are unique the chain is never written, and so takes no memory.
            code.require(f"ne i32 {place.entry}, 0", proceed)
            code.do(f"store i32 {place.entry}, ptr {code.at('i32', code.get(index, CHAIN, 'ptr'), number)}")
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
