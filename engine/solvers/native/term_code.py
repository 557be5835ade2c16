"""Machine code for the terms that are not small integers. `irlog.facts.terms` describes their encoding."""

from functools import cache

from irlog.facts.terms import FIRST_NODE, NUMBER, SMALLEST
from irlog.solvers.native import table_code
from irlog.solvers.native.assembler import Assembler, Function
from irlog.solvers.native.probe_code import row_at
from irlog.solvers.native.storage import NODE_SET, NODES, RANKS

UNDEFINED = 2**32
"""What a function that returns a 32-bit value in 64 bits returns for none."""


def intern(code: Assembler, context: str, tag: object, left: object, right: object) -> str:
    entry = code.call(
        table_code.insert(3, of_nodes=True), context, code.get(context, NODE_SET, "ptr"), tag, left, right
    )
    return code.let(f"add i32 {absolute(code, entry)}, {2**31 - 1}")  # Wraps round to FIRST_NODE + entry - 1.


def node_at(code: Assembler, context: str, cell: str) -> str:
    number = code.widen(code.let(f"sub i32 {cell}, {FIRST_NODE}"))
    return row_at(code, code.get(context, NODES, "ptr"), 3, number)


def absolute(code: Assembler, number: str) -> str:
    negative, negated = code.let(f"icmp slt i32 {number}, 0"), code.let(f"sub i32 0, {number}")
    return code.let(f"select i1 {negative}, i32 {negated}, i32 {number}")


@cache
def box() -> Function:
    """(context, integer) -> its cell."""
    code = Assembler("i32", "ptr", "i32")
    context, number = code.parameters
    small = code.label()
    code.require(f"slt i32 {number}, {SMALLEST}", small)
    code.do(f"ret i32 {intern(code, context, NUMBER, number, 0)}")
    code.start(small)
    code.do(f"ret i32 {number}")
    return code.finish()


@cache
def unbox() -> Function:
    """(context, cell) -> its integer, or UNDEFINED."""
    code = Assembler("i64", "ptr", "i32")
    context, cell = code.parameters
    small, other = code.label(), code.label()
    code.require(f"slt i32 {cell}, {SMALLEST}", small)
    node = node_at(code, context, cell)
    code.require(f"eq i32 {code.cell(node, 0)}, {NUMBER}", other)
    code.do(f"ret i64 {code.widen(code.cell(node, 1))}")
    code.start(small)
    code.do(f"ret i64 {code.widen(cell)}")
    code.start(other)
    code.do(f"ret i64 {UNDEFINED}")
    return code.finish()


@cache
def negate() -> Function:
    """(context, cell) -> the cell of its negation, or UNDEFINED. A function term changes its sign."""
    code = Assembler("i64", "ptr", "i32")
    context, cell = code.parameters
    symbol, undefined = code.label(), code.label()
    number = code.call(unbox(), context, cell)
    code.require(f"ne i64 {number}, {UNDEFINED}", symbol)
    negated = code.let(f"sub i32 0, {code.narrow(number)}")
    code.do(f"ret i64 {code.widen(code.call(box(), context, negated))}")
    code.start(symbol)
    node = node_at(code, context, cell)
    tag = code.let(f"xor i32 {code.cell(node, 0)}, 1")
    code.require(f"sge i32 {_rank(code, context, tag)}, 0", undefined)
    code.do(f"ret i64 {code.widen(intern(code, context, tag, code.cell(node, 1), code.cell(node, 2)))}")
    code.start(undefined)
    code.do(f"ret i64 {UNDEFINED}")
    return code.finish()


@cache
def power() -> Function:
    """(base, exponent) -> the power, or UNDEFINED. As in clingo, a negative exponent gives 0."""
    code = Assembler("i64", "i32", "i32")
    base, exponent = code.parameters
    negative, done = code.label(), code.label()
    result, factor = code.variable("i32"), code.variable("i32")
    code.require(f"sge i32 {exponent}, 0", negative)
    code.do(f"store i32 1, ptr {result}")
    code.do(f"store i32 {base}, ptr {factor}")
    bit, proceed = code.count(0, 31, done)
    product, square = code.cell(result, 0), code.cell(factor, 0)
    chosen = code.let(f"trunc i32 {code.let(f'lshr i32 {exponent}, {code.narrow(bit)}')} to i1")
    times = code.let(f"select i1 {chosen}, i32 {square}, i32 1")
    code.do(f"store i32 {code.let(f'mul i32 {product}, {times}')}, ptr {result}")
    code.do(f"store i32 {code.let(f'mul i32 {square}, {square}')}, ptr {factor}")
    code.jump(proceed)
    code.start(done)
    code.do(f"ret i64 {code.widen(code.cell(result, 0))}")
    code.start(negative)
    zero = code.let(f"icmp eq i32 {base}, 0")
    code.do(f"ret i64 {code.let(f'select i1 {zero}, i64 {UNDEFINED}, i64 0')}")
    return code.finish()


@cache
def compare() -> Function:
    """(context, cell, cell) -> a number below, at or above 0, by clingo's order of terms.

    Equal terms have equal cells, so it only has to follow the first arguments that differ, in a loop.
    """
    code = Assembler("i64", "ptr", "i32", "i32")
    context, *cells = code.parameters
    slots = [code.variable("i32") for _ in cells]
    again, by_head, by_number = (code.label() for _ in range(3))
    for slot, cell in zip(slots, cells):
        code.do(f"store i32 {cell}, ptr {slot}")
    code.enter(again)
    cells = [code.cell(slot, 0) for slot in slots]
    (tag, left, _), (other_tag, other_left, _) = nodes = [_parts(code, context, cell) for cell in cells]
    code.require(f"eq i32 {tag}, {other_tag}", by_head)
    code.require(f"ne i32 {tag}, {NUMBER}", by_number)
    same_left = code.let(f"icmp eq i32 {left}, {other_left}")
    for slot, (_, first, second) in zip(slots, nodes):
        code.do(f"store i32 {code.let(f'select i1 {same_left}, i32 {second}, i32 {first}')}, ptr {slot}")
    code.branch(code.let(f"icmp eq i32 {cells[0]}, {cells[1]}"), by_number, again)
    code.start(by_number)
    code.do(f"ret i64 {code.let(f'sub i64 {code.widen(left)}, {code.widen(other_left)}')}")
    code.start(by_head)
    ranks = [code.widen(_rank(code, context, each)) for each in (tag, other_tag)]
    code.do(f"ret i64 {code.let(f'sub i64 {ranks[0]}, {ranks[1]}')}")
    return code.finish()


def _parts(code: Assembler, context: str, cell: str) -> list[str]:
    """A cell's tag, left and right. A small integer is given those of a large one."""
    small, joined = code.block, code.label()
    code.require(f"slt i32 {cell}, {SMALLEST}", joined)
    node = node_at(code, context, cell)
    parts, interned = [code.cell(node, index) for index in range(3)], code.block
    code.enter(joined)
    return [code.merge("i32", [(plain, small), (part, interned)]) for plain, part in zip((NUMBER, cell, 0), parts)]


def _rank(code: Assembler, context: str, tag: str) -> str:
    return code.cell(code.get(context, RANKS, "ptr"), code.widen(tag))
