"""Running a program stratum by stratum: plan, compile, evaluate."""

import ctypes
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from math import inf
from time import monotonic, process_time

import numpy as np

from irlog.clock import Clock
from irlog.facts.tables import Facts, Predicate, Tables
from irlog.graph.columns import distinct_rows
from irlog.program.link import Program
from irlog.program.syntax import Atom
from irlog.solvers.limits import Limits, interruptibly, runaway
from irlog.solvers.native import jit, term_code
from irlog.solvers.native.clauses import VIOLATED, Clause
from irlog.solvers.native.estimates import Estimates
from irlog.solvers.native.planner import plan
from irlog.solvers.native.steps import Absent, Scan, Step
from irlog.solvers.native.storage import COUNT, Database
from irlog.solvers.native.strata import Stratum, stratify, symbols
from irlog.solvers.native.stratum_code import Derivation, StratumCode


class NativeSolver:
    name = "native"

    def __init__(self, program: Program) -> None:
        self._outputs = program.outputs
        self._strata = stratify(program)
        self._symbols = symbols(program)
        self._last_use = {predicate: stratum for stratum in self._strata for predicate in stratum.reads}

    def solve(self, facts: Facts, limits: Limits, clock: Clock) -> Tables | None:
        with closing(Database(facts)) as database:
            run = _Run(database, limits, clock)
            interruptibly(partial(self._evaluate, run), database.stop, run.check_time)
            if len(database.relation(VIOLATED).rows):
                return None
            return {predicate: database.exported(predicate) for predicate in self._outputs}

    def _evaluate(self, run: "_Run") -> None:
        database = run.database
        for stratum in self._strata:
            for predicate, rows in stratum.rows.items():
                stated = database.terms.encode_all(term for row in rows for term in row).reshape(len(rows), -1)
                database.replace(predicate, distinct_rows(np.concatenate([database.relation(predicate).rows, stated])))
        database.freeze_terms(self._symbols)
        for stratum in self._strata:
            if not database.stopped:
                run.evaluate(stratum)
            for predicate in stratum.reads:
                if self._last_use[predicate] is stratum and predicate not in self._outputs:
                    database.drop(predicate)


@dataclass
class _Run:
    database: Database
    limits: Limits
    clock: Clock
    deadline: float = inf

    def evaluate(self, stratum: Stratum) -> None:
        database, limits = self.database, self.limits
        with self.clock.stage("compile"):
            code = _generate(stratum, database)
            if code is None:
                return
            function = jit.load(code.function)
            if {term_code.compare(), term_code.negate()} & code.function.callees:
                database.rank_terms()
        relations = [database.relation(predicate) for predicate in stratum.predicates]
        for relation in relations:
            relation.limit = limits.rows if stratum.unbounded else inf
        start = monotonic()
        self.deadline = process_time() + limits.seconds if stratum.unbounded else inf
        function(database.address, (ctypes.c_int64 * len(code.environment))(*code.environment))
        overdue, self.deadline = database.stopped and process_time() > self.deadline, inf
        sizes = [relation.fields[COUNT] for relation in relations]
        if stratum.unbounded and (overdue or (max(sizes) >= limits.rows and database.failure)):
            growing = stratum.predicates[sizes.index(max(sizes))]
            raise runaway(
                [growing], stratum.unbounded, f"{limits.seconds:.0f} s" if overdue else f"{max(sizes):,} rows"
            )
        if database.failure:
            names = ", ".join(map(str, stratum.predicates))
            raise MemoryError(f"while deriving {names}, at {sum(sizes):,} rows") from database.failure
        self.clock.record(stratum.predicates, stratum.location, monotonic() - start, sum(sizes))
        database.release(code.scratch)
        for relation in relations:
            relation.settle()

    def check_time(self) -> None:
        if process_time() > self.deadline:
            self.database.stop()


def _generate(stratum: Stratum, database: Database) -> StratumCode | None:
    """Code for the clauses that can fire on this input, if there are any."""
    own = stratum.predicates
    sizes = {predicate: database.relation(predicate).fields[COUNT] for predicate in stratum.reads.union(own)}
    clauses = _able_to_fire(stratum.clauses, {predicate for predicate, size in sizes.items() if size})
    if not clauses:
        return None
    largest = max((sizes[atom.predicate] for clause in clauses for atom in _atoms(clause).values()), default=0)
    database.nodes.expected = largest if stratum.unbounded else 0
    fanout = Estimates(database, own, largest).fanout
    writers = Counter(clause.head.predicate for clause in clauses)
    first: list[Derivation] = []
    on_new_row: dict[Predicate, list[Derivation]] = {}
    for clause in clauses:
        head = clause.head.predicate
        database.relation(head).expected = largest
        recursive = {position: atom for position, atom in _atoms(clause).items() if atom.predicate in own}
        for position, atom in recursive.items():
            on_new_row.setdefault(atom.predicate, []).append(Derivation(head, plan(clause, fanout, position), True))
        if not recursive:
            steps = plan(clause, fanout)
            first.append(Derivation(head, steps, not steps.distinct or writers[head] > 1 or sizes[head] > 0))
    if on_new_row:  # The rules that give few rows go first, since the recursion may be waiting for them.
        first.sort(key=lambda derivation: _rough_size(derivation.plan.steps, sizes))
    return StratumCode(database, first, on_new_row)


def _rough_size(steps: Sequence[Step], sizes: Mapping[Predicate, int]) -> int:
    """On a coarse scale: the size of the first relation, less those of the negated ones."""
    negated = [_first_size(step.steps, sizes) for step in steps if isinstance(step, Absent)]
    return max(_first_size(steps, sizes) - sum(negated), 0).bit_length() // 2


def _first_size(steps: Sequence[Step], sizes: Mapping[Predicate, int]) -> int:
    return next((sizes[step.predicate] for step in steps if isinstance(step, Scan)), 0)


def _able_to_fire(clauses: list[Clause], inhabited: set[Predicate]) -> list[Clause]:
    while True:
        able = [each for each in clauses if all(atom.predicate in inhabited for atom in _atoms(each).values())]
        heads = {clause.head.predicate for clause in able}
        if heads <= inhabited:
            return able
        inhabited |= heads


def _atoms(clause: Clause) -> dict[int, Atom]:
    return {position: goal for position, goal in enumerate(clause.body) if isinstance(goal, Atom)}
