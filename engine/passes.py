"""Running one pass: lower, solve and apply, again and again until the graph stops changing."""

from dataclasses import dataclass, field

from irlog.clock import Clock
from irlog.edits.apply import apply
from irlog.edits.grouping import clustered
from irlog.edits.plan import read_plan
from irlog.errors import GraphFaultError, PlanError, UsageError
from irlog.facts.tables import Facts, FactSource, Predicate, Tables
from irlog.graph.model import Graph
from irlog.lowering import Lowering
from irlog.program.link import Program
from irlog.program.syntax import SHOWN, USAGE_ERROR
from irlog.report.naming import Naming, Row
from irlog.solvers import Solver, choose

MAX_IDLE_ROUNDS = 1000
"""How many rounds in a row may change the graph without making it smaller."""
ASSIGN_CLUSTER, CONTRACT_EDGE = Predicate("assign_cluster", 2), Predicate("contract_edge", 3)
REPORT_TREE = Predicate("report_tree", 3)
_ERRORS_LISTED = 5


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
    asked: tuple[str, ...] = field(repr=False)
    """The relations that the caller asked for."""


def run_on_facts(program: Program, source: FactSource, solver: str, clock: Clock) -> PassResult:
    with clock.stage("read"):
        facts = source.facts(program.demand)
    with clock.stage("compile"):
        chosen = choose(solver, program, facts)
    naming = Naming(program, facts.terms, None)
    return _report(program, chosen, _solve(program, chosen, facts, naming, clock), naming, clock)


def run_on_graph(
    program: Program, graph: Graph, lowering: Lowering, solver: str, clock: Clock
) -> tuple[PassResult, Graph]:
    with clock.stage("compile"):
        naming = Naming(program, lowering.terms, lowering.entities)
    chosen, result = None, None
    states_of_this_size: set[bytes] = set()
    while True:
        with clock.stage("lower"):
            facts = lowering.facts(graph, program)
        with clock.stage("compile"):
            chosen = chosen or choose(solver, program, facts)
        answer = _solve(program, chosen, facts, naming, clock)
        del facts
        if CONTRACT_EDGE not in program.edits:
            result = result or _report(program, chosen, answer, naming, clock)
        with clock.stage("apply"):
            try:
                plan = read_plan(
                    graph, {edit: answer[edit] for edit in program.edits}, lowering.entities, lowering.terms
                )
                edited = apply(plan)
                if edited is graph and ASSIGN_CLUSTER in program.edits:
                    edited = graph = clustered(plan, naming.texts(ASSIGN_CLUSTER, 1, plan.rows["assign_cluster"][:, 1]))
            except PlanError as error:
                raise PlanError(f"{program.name}: {error}") from None
        if edited is graph:
            return result or _report(program, chosen, answer, naming, clock), graph
        if edited.alive.sum() < graph.alive.sum() or edited.groups is not graph.groups:
            states_of_this_size.clear()
        if edited.state in states_of_this_size or len(states_of_this_size) > MAX_IDLE_ROUNDS:
            raise PlanError(f"{program.name} never settles: it keeps changing operands, and deletes nothing")
        states_of_this_size.add(edited.state)
        graph = edited


def _solve(program: Program, solver: Solver, facts: Facts, naming: Naming, clock: Clock) -> Tables:
    with clock.stage("solve"):
        answer = solver.solve(facts, clock)
    if answer is None:
        raise GraphFaultError(f"{program.name} has no answer set: the input violates one of its constraints")
    faults = [atom for predicate in program.errors for atom in naming.atoms(predicate, answer[predicate])]
    if faults:
        listed = ", ".join(faults[:_ERRORS_LISTED])
        more = f", and {len(faults) - _ERRORS_LISTED} more" if len(faults) > _ERRORS_LISTED else ""
        misused = any(fault.startswith(USAGE_ERROR) for fault in faults)
        raise (UsageError if misused else GraphFaultError)(f"{program.name} reports {listed}{more}")
    return answer


def _report(program: Program, solver: Solver, answer: Tables, naming: Naming, clock: Clock) -> PassResult:
    relations: dict[str, list[Row]] = {}
    with clock.stage("solve"):
        for predicate in program.shown:
            relations.setdefault(predicate.name.removeprefix(SHOWN), []).extend(
                naming.rows(predicate, answer[predicate])
            )
    tree = naming.rows(REPORT_TREE, answer[REPORT_TREE]) if REPORT_TREE in program.edits else None
    headings = {each.name.removeprefix(SHOWN): program.column_names(each) for each in program.shown}
    return PassResult(program.name, solver.name, relations, headings, tree, program.asked)
