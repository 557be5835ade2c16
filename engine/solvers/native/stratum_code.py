"""Machine code for one stratum: its join plans, as nested loops.

Each recursive relation has a cursor: every row is made visible in turn, and joined at once with the rows before
it. There are no rounds, so depth costs nothing. The cursors catch up after each small batch of rows that other rules
give, so the work stays near those rows in memory, and yet enough of them wait to fetch ahead.

Throughout, `fail` is the label that tries the next solution of the innermost loop.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from irlog.facts.tables import Predicate
from irlog.facts.terms import ABOVE_INTEGERS, INFIMUM, SUPREMUM
from irlog.program.syntax import Variable
from irlog.solvers.native import table_code
from irlog.solvers.native.assembler import Assembler, Function
from irlog.solvers.native.expression_code import Expressions
from irlog.solvers.native.probe_code import Shape, row_at
from irlog.solvers.native.steps import Absent, Assign, Count, Fold, Plan, Scan, Step, Test, Unpack
from irlog.solvers.native.storage import CHAIN, COUNT, STOP, VISIBLE, Database, Relation

_AHEAD, _BATCH = (12, 6), 64


@dataclass
class Derivation:
    head: Predicate
    plan: Plan
    checked: bool
    """Whether a row might be there already."""


class StratumCode:
    function: Function
    """(context, environment) -> 0."""
    environment: list[int]
    scratch: list[Relation]
    """Relations that only this code uses."""

    def __init__(
        self, database: Database, first: Sequence[Derivation], on_new_row: dict[Predicate, list[Derivation]]
    ) -> None:
        self._database = database
        self._newest = ""
        self.environment, self.scratch = [], []
        for predicate in on_new_row:
            database.relation(predicate).fields[VISIBLE] = 0
        fixpoint = self._function(partial(self._fixpoint, on_new_row)) if on_new_row else None
        self.function = self._function(partial(self._start, first, fixpoint))

    def _function(self, write_body: Callable[[], None]) -> Function:
        self._code = code = Assembler("i32", "ptr", "ptr")
        self._context = code.parameters[0]
        self._terms = Expressions(code, self._database.terms, self.environment)
        self._exit = code.label()
        write_body()
        code.enter(self._exit)
        code.do("ret i32 0")
        return code.finish()

    def _start(self, first: Sequence[Derivation], fixpoint: Function | None) -> None:
        for derivation in first:
            self._derive(derivation, fixpoint)
        if fixpoint:
            self._code.call(fixpoint, *self._code.parameters)

    def _fixpoint(self, on_new_row: dict[Predicate, list[Derivation]]) -> None:
        code = self._code
        relations = [self._database.relation(predicate) for predicate in on_new_row]
        top = code.label()
        code.enter(top)
        self._poll()
        for relation, derivations in zip(relations, on_new_row.values()):
            again, drained = code.label(), code.label()
            code.enter(again)
            self._poll()
            record = self._address(relation)
            self._newest = code.get(record, VISIBLE)
            code.require(f"slt i64 {self._newest}, {code.get(record, COUNT)}", drained)
            code.put(record, VISIBLE, code.let(f"add i64 {self._newest}, 1"))
            self._look_ahead(relation, record, derivations)
            for derivation in derivations:
                self._derive(derivation)
            code.jump(again)
            code.start(drained)
        for relation in relations[:-1]:
            record = self._address(relation)
            code.require(f"eq i64 {code.get(record, VISIBLE)}, {code.get(record, COUNT)}", top)

    def _look_ahead(self, relation: Relation, record: str, derivations: Sequence[Derivation]) -> None:
        """Rows wait their turn in no order, so start to fetch what the first lookups of later ones will need."""
        code, near = self._code, self._code.label()
        numbers = [code.let(f"add i64 {self._newest}, {ahead}") for ahead in _AHEAD]
        code.require(f"slt i64 {numbers[0]}, {code.get(record, COUNT)}", near)
        rows = [row_at(code, record, relation.arity, number) for number in numbers]
        for derivation in derivations:
            newest, *scans = (step for step in derivation.plan.steps if isinstance(step, Scan))
            columns = {Variable(name): column for column, name in newest.binds.items()}
            for scan in (scan for scan in scans[:1] if scan.key and columns.keys() >= {*scan.key.values()}):
                target = self._database.relation(scan.predicate)
                index = self._terms.supplied("ptr", self._database.index(target, tuple(scan.key)).address)
                keys = [code.cell(row, columns[term]) for row in rows for term in scan.key.values()]  # type: ignore[index]
                code.call(table_code.prefetch(Shape(target.arity, tuple(scan.key))), self._context, index, *keys)
        code.enter(near)

    def _derive(self, derivation: Derivation, then: Function | None = None) -> None:
        code, done = self._code, self._code.label()
        cells, fail = self._solutions(derivation.plan, done)
        relation = self._database.relation(derivation.head)
        if derivation.checked:
            self._insert(relation, cells)
        else:
            self._append(relation, cells)
        if then:
            record = self._address(relation)
            waiting = code.let(f"sub i64 {code.get(record, COUNT)}, {code.get(record, VISIBLE)}")
            code.require(f"sge i64 {waiting}, {_BATCH}", fail)
            code.call(then, *code.parameters)
        code.jump(fail)
        code.start(done)

    def _solutions(self, plan: Plan, done: str) -> tuple[list[str], str]:
        fail = self._steps(plan.steps, done)
        return [self._terms.cell(term, fail) for term in plan.terms], fail

    def _steps(self, steps: Sequence[Step], fail: str) -> str:
        code, terms = self._code, self._terms
        for step in steps:
            match step:
                case Scan():
                    fail = self._scan(step, fail)
                case Count(variable, low, high):
                    first, last = (code.widen(terms.number(end, fail)) for end in (low, high))
                    number, fail = code.count(first, code.let(f"add i64 {last}, 1"), fail)
                    self._poll()
                    terms.variables[variable] = terms.boxed(code.narrow(number))
                case Assign(variable, term):
                    terms.variables[variable] = terms.cell(term, fail)
                case Unpack(term, name, variables):
                    terms.variables.update(
                        zip(variables, terms.unpack(terms.cell(term, fail), name, len(variables), fail))
                    )
                case Test(operator, left, right):
                    terms.require(operator, terms.cell(left, fail), terms.cell(right, fail), fail)
                case Absent(inner):
                    absent = code.label()
                    self._steps(inner, absent)
                    code.jump(fail)
                    code.start(absent)
                case Fold():
                    self._fold(step)
        return fail

    def _scan(self, scan: Scan, fail: str) -> str:
        code, relation = self._code, self._database.relation(scan.predicate)
        key = {column: self._terms.cell(term, fail) for column, term in scan.key.items()}
        if scan.newest:
            number = self._newest
        elif key:
            index, entry = self._lookup(relation, key, fail)
            if not scan.binds:
                return fail
            number, fail = self._follow_chain(index, entry, fail)
        else:
            visible = code.get(self._address(relation), VISIBLE)
            if not scan.binds:
                code.require(f"ne i64 {visible}, 0", fail)
                return fail
            number, fail = code.count(0, visible, fail)
            self._poll()
        row = row_at(code, self._address(relation), relation.arity, number)
        for column, cell in key.items() if scan.newest else ():
            code.require(f"eq i32 {code.cell(row, column)}, {cell}", fail)
        for column, name in scan.binds.items():
            self._terms.variables[name] = cell = code.cell(row, column)
            self._terms.origins[cell] = relation, column
        return fail

    def _follow_chain(self, index: str, first: str, done: str) -> tuple[str, str]:
        code = self._code
        entry, following, latch, head = code.loop("i32", first)
        number, body = code.let(f"sub i64 {code.widen(entry)}, 1"), code.label()
        code.jump(body)
        code.start(latch)
        code.let(f"load i32, ptr {code.at('i32', code.get(index, CHAIN, 'ptr'), number)}", following)
        code.branch(code.let(f"icmp ne i32 {following}, 0"), head, done)
        code.start(body)
        self._poll()
        return number, latch

    def _fold(self, fold: Fold) -> None:
        """Look the aggregate's inputs up in a table of earlier answers, and compute it if they are new."""
        code, terms = self._code, self._terms
        inputs = [terms.variables[name] for name in fold.inputs]
        answers = self._scratch(len(inputs) + 2)
        new, joined = code.label(), code.label()
        _, entry = self._lookup(answers, dict(enumerate(inputs)), new)
        number = code.let(f"sub i64 {code.widen(entry)}, 1")
        row = row_at(code, self._address(answers), answers.arity, number)
        earlier, known = [code.cell(row, len(inputs) + offset) for offset in range(2)], code.block
        code.jump(joined)

        code.start(new)
        answer = self._extremum(fold) if fold.function in ("min", "max") else self._total(fold, inputs)
        self._append(answers, inputs + answer)
        record = self._address(answers)
        code.put(record, VISIBLE, code.get(record, COUNT))
        computed = code.block
        code.enter(joined)
        for name, old, fresh in zip((fold.value, fold.exact), earlier, answer):
            terms.variables[name] = code.merge("i32", [(old, known), (fresh, computed)])

    def _extremum(self, fold: Fold) -> list[str]:
        code, terms = self._code, self._terms
        empty = terms.constant(SUPREMUM if fold.function == "min" else INFIMUM)
        best = code.variable("i32")
        code.do(f"store i32 {empty}, ptr {best}")
        for element in (element for element in fold.elements if element.terms):
            done, better = code.label(), code.label()
            (weight, *_), fail = self._solutions(element, done)
            so_far = code.cell(best, 0)
            code.require(f"ne i32 {so_far}, {empty}", better)
            terms.require("<" if fold.function == "min" else ">", weight, so_far, fail)
            code.enter(better)
            code.do(f"store i32 {weight}, ptr {best}")
            code.jump(fail)
            code.start(done)
        return [code.cell(best, 0)] * 2

    def _total(self, fold: Fold, inputs: list[str]) -> list[str]:
        code, terms = self._code, self._terms
        total = code.variable("i64")
        code.put(total, 0, 0)
        seen: dict[int, Relation] = {}
        for element in (element for element in fold.elements if element.terms or fold.function == "count"):
            done = code.label()
            cells, fail = self._solutions(element, done)
            if len(fold.elements) > 1 or not element.distinct:  # Each tuple counts once.
                if len(cells) not in seen:
                    seen[len(cells)] = self._scratch(len(inputs) + len(cells))
                code.require(f"sgt i32 {self._insert(seen[len(cells)], inputs + cells)}, 0", fail)
            weight = "1" if fold.function == "count" else terms.unboxed(cells[0], fail)
            if fold.function == "sum+":
                code.require(f"sgt i32 {weight}, 0", fail)
            code.put(total, 0, code.let(f"add i64 {code.get(total, 0)}, {code.widen(weight)}"))
            code.jump(fail)
            code.start(done)
        wide = code.get(total, 0)
        wrapped = code.narrow(wide)
        value = exact = terms.boxed(wrapped)
        for condition, beyond in ("sgt", ABOVE_INTEGERS), ("slt", INFIMUM):
            overflows = code.let(f"icmp {condition} i64 {wide}, {code.widen(wrapped)}")
            exact = code.let(f"select i1 {overflows}, i32 {terms.constant(beyond)}, i32 {exact}")
        return [value, exact]

    def _lookup(self, relation: Relation, key: dict[int, str], fail: str) -> tuple[str, str]:
        index = self._terms.supplied("ptr", self._database.index(relation, tuple(key)).address)
        entry = self._code.call(
            table_code.lookup(Shape(relation.arity, tuple(key))), self._context, index, *key.values()
        )
        self._code.require(f"ne i32 {entry}, 0", fail)
        return index, entry

    def _append(self, relation: Relation, cells: Sequence[str]) -> None:
        relation.may_receive(map(self._terms.origins.get, cells))
        self._code.call(table_code.append(len(cells)), self._context, self._address(relation), *cells)

    def _insert(self, relation: Relation, cells: Sequence[str]) -> str:
        relation.may_receive(map(self._terms.origins.get, cells))
        index = self._terms.supplied("ptr", self._database.index(relation, tuple(range(len(cells)))).address)
        return self._code.call(table_code.insert(len(cells)), self._context, index, *cells)

    def _scratch(self, arity: int) -> Relation:
        self.scratch.append(self._database.scratch(arity))
        return self.scratch[-1]

    def _address(self, relation: Relation) -> str:
        return self._terms.supplied("ptr", relation.address)

    def _poll(self) -> None:
        stop = self._code.let(f"load volatile i64, ptr {self._code.at('i64', self._context, STOP)}")
        self._code.require(f"eq i64 {stop}, 0", self._exit)
