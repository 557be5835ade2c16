"""Running a program stratum by stratum: plan, compile, evaluate."""

import ctypes
import threading
from collections import Counter
from collections.abc import Callable
from functools import partial

import numpy as np

from irlog.clock import Clock
from irlog.facts.tables import Facts, Predicate, Tables
from irlog.facts.terms import SMALLEST
from irlog.graph.columns import Column, distinct, distinct_rows
from irlog.program.link import Program
from irlog.program.syntax import Atom
from irlog.solvers.native import jit, term_code
from irlog.solvers.native.clauses import VIOLATED, Clause
from irlog.solvers.native.estimates import Estimates
from irlog.solvers.native.planner import plan
from irlog.solvers.native.storage import COUNT, VISIBLE, Database
from irlog.solvers.native.strata import Stratum, stratify, symbols
from irlog.solvers.native.stratum_code import Derivation, StratumCode


class NativeSolver:
    name = "native"

    def __init__(self, program: Program) -> None:
        self._outputs = program.outputs
        self._strata = stratify(program)
        self._symbols = symbols(program)
        self._last_use = {predicate: stratum for stratum in self._strata for predicate in stratum.reads}

    def solve(self, facts: Facts, clock: Clock) -> Tables | None:
        database = Database(facts)
        try:
            _interruptibly(partial(self._evaluate, database, clock), database)
            if len(database.relation(VIOLATED).rows):
                return None
            return {predicate: _exported(database, database.relation(predicate).rows) for predicate in self._outputs}
        finally:
            database.close()

    def _evaluate(self, database: Database, clock: Clock) -> None:
        for stratum in self._strata:
            for predicate, rows in stratum.rows.items():
                stated = database.terms.encode_all(term for row in rows for term in row).reshape(len(rows), -1)
                database.replace(predicate, distinct_rows(np.concatenate([database.relation(predicate).rows, stated])))
        database.freeze_terms(self._symbols)
        for stratum in self._strata:
            if database.stopped:
                return
            _run(stratum, database, clock)
            for predicate in stratum.reads:
                if self._last_use[predicate] is stratum and predicate not in self._outputs:
                    database.drop(predicate)


def _run(stratum: Stratum, database: Database, clock: Clock) -> None:
    with clock.stage("compile"):
        code = _generate(stratum, database)
        if code is None:
            return
        function = jit.load(code.function)
        if {term_code.compare(), term_code.negate()} & {*code.function.calls}:
            database.rank_terms()
    function(database.address, (ctypes.c_int64 * len(code.environment))(*code.environment))
    database.release(code.scratch)
    for predicate in stratum.predicates:
        fields = database.relation(predicate).fields
        fields[VISIBLE] = fields[COUNT]


def _generate(stratum: Stratum, database: Database) -> StratumCode | None:
    """Code for the clauses that can fire on this input, if there are any."""
    own = stratum.predicates
    sizes = {predicate: database.relation(predicate).fields[COUNT] for predicate in stratum.reads.union(own)}
    clauses = _able_to_fire(stratum.clauses, {predicate for predicate, size in sizes.items() if size})
    if not clauses:
        return None
    largest = max((sizes[atom.predicate] for clause in clauses for atom in _atoms(clause).values()), default=0)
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
    return StratumCode(database, first, on_new_row)


def _able_to_fire(clauses: list[Clause], inhabited: set[Predicate]) -> list[Clause]:
    while True:
        able = [each for each in clauses if all(atom.predicate in inhabited for atom in _atoms(each).values())]
        heads = {clause.head.predicate for clause in able}
        if heads <= inhabited:
            return able
        inhabited |= heads


def _atoms(clause: Clause) -> dict[int, Atom]:
    return {position: goal for position, goal in enumerate(clause.body) if isinstance(goal, Atom)}


def _exported(database: Database, rows: Column) -> Column:
    """The rows, with the terms that the machine code made entered in the facts' own table."""
    made = rows < SMALLEST
    if not made.any():
        return rows
    cells, nodes, terms = distinct(rows[made]), database.nodes.rows, database.terms
    entered = terms.encode_all(terms.decode(cell, lambda node: nodes[node].tolist()) for cell in cells.tolist())
    rows = rows.copy()
    rows[made] = entered[np.searchsorted(cells, rows[made])]
    return rows


def _interruptibly(work: Callable[[], None], database: Database) -> None:
    """Run in another thread, since Python cannot take Ctrl-C in one that is inside machine code."""
    finished = threading.Event()

    def guarded() -> None:
        try:
            work()
        except BaseException as error:
            database.failure = error
        finally:
            finished.set()

    threading.Thread(target=guarded, daemon=True).start()
    try:
        finished.wait()
    finally:
        database.stop()
        finished.wait()
    if database.failure:
        raise database.failure
