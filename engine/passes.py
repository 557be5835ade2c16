"""Running one pass: lower, solve and apply, again and again until the graph stops changing."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from irlog.clock import Clock
from irlog.edits.apply import apply
from irlog.edits.grouping import clustered
from irlog.edits.plan import read_plan
from irlog.errors import GraphFaultError, PlanError, StoppedError, UsageError
from irlog.facts.tables import Predicate, Tables
from irlog.facts.terms import Terms
from irlog.graph.model import Graph
from irlog.program.link import REPORT_TREE, Program
from irlog.program.syntax import SHOWN, USAGE_ERROR
from irlog.report.naming import Naming, Row
from irlog.solvers import Limits, Solver, choose
from irlog.subject import Subject

MAX_IDLE_ROUNDS = 1000
"""How many rounds in a row may change the graph without making it smaller."""
ASSIGN_CLUSTER, CONTRACT_EDGE = Predicate("assign_cluster", 2), Predicate("contract_edge", 3)
_ERRORS_LISTED = 5


@dataclass(frozen=True)
class Pass:
    """A program, and what it runs on."""

    program: Program
    subject: Subject
    solver: str = "auto"
    patience: float = 1

    def rounds(self, clock: Clock) -> Iterator[Round]:
        """Each round, once it has been applied. The last one changed nothing that rules can see."""
        current, chosen = self, None
        states_of_this_size: set[bytes] = set()
        while True:
            facts = current.subject.facts(self.program, clock)
            with clock.stage("compile"):
                chosen = chosen or choose(self.solver, self.program, facts)
                naming = Naming(self.program, facts.terms, self.subject.entities)
            try:
                with clock.stage("solve"):
                    answer = self._checked(
                        chosen.solve(facts, Limits.for_input(facts.size, self.patience), clock), naming
                    )
                with clock.stage("apply"):
                    edited, settled = current._applied(answer, facts.terms, naming)
            except StoppedError as error:
                error.stopped = current
                raise
            del facts
            yield Round(current, chosen, answer, naming, edited)
            if settled or not edited or not (graph := current.subject.graph):
                return
            if edited.alive.sum() < graph.alive.sum() or edited.groups is not graph.groups:
                states_of_this_size.clear()
            if edited.state in states_of_this_size or len(states_of_this_size) > MAX_IDLE_ROUNDS:
                raise PlanError(f"{self.program.name} never settles: it keeps changing the graph, and deletes nothing")
            states_of_this_size.add(edited.state)
            current = replace(self, subject=replace(self.subject, source=edited))

    def run(self, clock: Clock) -> tuple[PassResult, Subject]:
        gathers, result = CONTRACT_EDGE in self.program.edits, None
        for last in self.rounds(clock):
            result = result if result or gathers else last.report(self, clock)
        return result or last.report(self, clock), replace(self.subject, source=last.edited or self.subject.source)

    def _checked(self, answer: Tables | None, naming: Naming) -> Tables:
        name = self.program.name
        if answer is None:
            raise GraphFaultError(f"{name} has no answer set: the input violates one of its constraints")
        faults = [atom for predicate in self.program.errors for atom in naming.atoms(predicate, answer[predicate])]
        if faults:
            more = f", and {len(faults) - _ERRORS_LISTED} more" if len(faults) > _ERRORS_LISTED else ""
            misused = any(fault.startswith(USAGE_ERROR) for fault in faults)
            raise (UsageError if misused else GraphFaultError)(
                f"{name} reports {', '.join(faults[:_ERRORS_LISTED])}{more}"
            )
        return answer

    def _applied(self, answer: Tables, terms: Terms, naming: Naming) -> tuple[Graph | None, bool]:
        """The graph after the edits, and whether the pass is done."""
        graph, entities, edits = self.subject.graph, self.subject.entities, self.program.edits
        if not graph or not entities or not self.program.changes_graph:
            return graph, True
        try:
            plan = read_plan(graph, {edit: answer[edit] for edit in edits}, entities, terms)
            edited = apply(plan)
            if edited is graph and ASSIGN_CLUSTER in edits:
                return clustered(plan, naming.texts(ASSIGN_CLUSTER, 1, plan.rows["assign_cluster"][:, 1])), True
            return edited, edited is graph
        except PlanError as error:
            raise PlanError(f"{self.program.name}: {error}") from None


@dataclass(frozen=True)
class Round:
    examined: Pass
    solver: Solver
    answer: Tables
    naming: Naming
    edited: Graph | None

    def report(self, whole: Pass, clock: Clock) -> PassResult:
        program = whole.program
        relations: dict[str, list[Row]] = {}
        with clock.stage("solve"):
            for each in program.shown:
                relations.setdefault(each.name.removeprefix(SHOWN), []).extend(
                    self.naming.rows(each, self.answer[each])
                )
            tree = self.naming.rows(REPORT_TREE, self.answer[REPORT_TREE]) if REPORT_TREE in program.edits else None
        headings = {each.name.removeprefix(SHOWN): program.column_names(each) for each in program.shown}
        return PassResult(program.name, self.solver.name, relations, headings, tree, whole, self.examined)


@dataclass(frozen=True)
class PassResult:
    rules: str
    solver: str
    relations: dict[str, list[Row]] = field(repr=False)
    """What the pass found in the graph as it came in, or after the last round if it gathers groups."""
    headings: dict[str, tuple[str, ...]] = field(repr=False)
    """The names of each relation's columns."""
    tree: list[Row] | None = field(repr=False)
    """The rows of `report_tree`, if the rules draw one."""
    start: Pass = field(repr=False)
    """The pass, ready to run again."""
    reported: Pass = field(repr=False)
    """The same, at the round that the relations come from."""
