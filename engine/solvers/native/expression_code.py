"""Machine code that evaluates and compares terms, with clingo's meaning.

Arithmetic wraps at 32 bits. Where a term is undefined, as `1/0` or `a+1` is, the code goes to `fail`.
"""

from collections.abc import Callable

from irlog.facts.terms import REST, SMALLEST, Ground, Terms
from irlog.program.syntax import Compound, Constant, Operation, Term, Variable
from irlog.solvers.native import term_code
from irlog.solvers.native.assembler import Assembler
from irlog.solvers.native.storage import Origin
from irlog.solvers.native.term_code import UNDEFINED

_INSTRUCTIONS = {"+": "add", "-": "sub", "*": "mul", "&": "and", "?": "or", "^": "xor"}
_CONDITIONS = {"=": "eq", "!=": "ne", "<": "slt", "<=": "sle", ">": "sgt", ">=": "sge"}


class Expressions:
    def __init__(self, code: Assembler, terms: Terms, environment: list[int]) -> None:
        """The function's parameters are the context, and an array of what differs from one solve to the next."""
        self._code = code
        self._terms = terms
        self._context, self._environment = code.parameters
        self._supplied = environment
        self.variables: dict[str, str] = {}
        self.origins: dict[str, Origin] = {}
        """Of the cells that were not computed."""

    def supplied(self, type: str, value: int) -> str:
        """Load an address or a cell that the machine code must not depend on."""
        self._supplied.append(value)
        place = self._code.get(self._environment, len(self._supplied) - 1)
        return self._code.let(f"{'inttoptr' if type == 'ptr' else 'trunc'} i64 {place} to {type}")

    def constant(self, value: Ground) -> str:
        cell = self._terms.encode(value)
        name = str(cell) if cell >= SMALLEST else self.supplied("i32", cell)
        self.origins[name] = cell
        return name

    def cell(self, term: Term, fail: str) -> str:
        code, context = self._code, self._context
        match term:
            case Variable(name):
                return self.variables[name]
            case Constant(value):
                return self.constant(value)
            case Compound(name, arguments):
                cells = [self.cell(inner, fail) for inner in arguments]
                tag = self.supplied("i32", self._terms.tag((name, len(cells))))
                while len(cells) > 2:
                    cells[-2:] = [term_code.intern(code, context, REST, *cells[-2:])]
                return term_code.intern(code, context, tag, *[*cells, "0"][:2])
            case Operation("neg", (inner,)):
                return self._defined(code.call(term_code.negate(), context, self.cell(inner, fail)), fail)
            case _:
                return self.boxed(self.number(term, fail))

    def boxed(self, number: str) -> str:
        return self._unless_small([number], number, lambda: self._code.call(term_code.box(), self._context, number))

    def unboxed(self, cell: str, fail: str) -> str:
        def large() -> str:
            return self._defined(self._code.call(term_code.unbox(), self._context, cell), fail)

        return self._unless_small([cell], cell, large)

    def number(self, term: Term, fail: str) -> str:
        code = self._code
        if isinstance(term, Constant) and isinstance(term.value, int):
            return str(term.value)
        if not isinstance(term, Operation):
            return self.unboxed(self.cell(term, fail), fail)
        match term.operator, [self.number(inner, fail) for inner in term.arguments]:
            case "neg", [number]:
                return code.let(f"sub i32 0, {number}")
            case "~", [number]:
                return code.let(f"xor i32 {number}, -1")
            case "abs", [number]:
                return term_code.absolute(code, number)
            case "**", [base, exponent]:
                return self._defined(code.call(term_code.power(), base, exponent), fail)
            case "/" | "\\", [left, right]:
                code.require(f"ne i32 {right}, 0", fail)
                # In 64 bits, dividing the least integer by -1 does not trap.
                instruction = "sdiv" if term.operator == "/" else "srem"
                return code.narrow(code.let(f"{instruction} i64 {code.widen(left)}, {code.widen(right)}"))
            case operator, operands:
                return code.let(f"{_INSTRUCTIONS[operator]} i32 {', '.join(operands)}")

    def require(self, operator: str, left: str, right: str, fail: str) -> None:
        """Go on if two cells compare so."""
        code, condition = self._code, _CONDITIONS[operator]
        if operator in ("=", "!="):
            return code.require(f"{condition} i32 {left}, {right}", fail)

        def by_order() -> str:
            return code.let(f"icmp {condition} i64 {code.call(term_code.compare(), self._context, left, right)}, 0")

        plain = code.let(f"icmp {condition} i32 {left}, {right}")
        code.require(f"ne i1 {self._unless_small([left, right], plain, by_order, 'i1')}, false", fail)

    def unpack(self, cell: str, name: str, arity: int, fail: str) -> list[str]:
        """The arguments of a function term."""
        code = self._code
        code.require(f"slt i32 {cell}, {SMALLEST}", fail)
        node = term_code.node_at(code, self._context, cell)
        code.require(f"eq i32 {code.cell(node, 0)}, {self.supplied('i32', self._terms.tag((name, arity)))}", fail)
        cells = [code.cell(node, 1), code.cell(node, 2)]
        while len(cells) < arity:
            node = term_code.node_at(code, self._context, cells[-1])
            cells[-1:] = [code.cell(node, 1), code.cell(node, 2)]
        return cells[:arity]

    def _defined(self, wide: str, fail: str) -> str:
        self._code.require(f"ne i64 {wide}, {UNDEFINED}", fail)
        return self._code.narrow(wide)

    def _unless_small(self, cells: list[str], quick: str, general: Callable[[], str], type: str = "i32") -> str:
        """`quick` if every cell is a small integer, and otherwise what `general` computes."""
        code = self._code
        slow, joined = code.label(), code.label()
        for cell in cells:
            code.require(f"sge i32 {cell}, {SMALLEST}", slow)
        fast = code.block
        code.jump(joined)
        code.start(slow)
        value, slow = general(), code.block
        code.enter(joined)
        return code.merge(type, [(quick, fast), (value, slow)])
