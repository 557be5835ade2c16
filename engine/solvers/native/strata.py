"""A program as a sequence of strata, each of which is evaluated to its fixpoint before the next."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from irlog.errors import NotNativeError
from irlog.facts.tables import Predicate
from irlog.facts.terms import Ground, Symbol
from irlog.program.dependencies import Dependencies
from irlog.program.link import Program
from irlog.program.syntax import Constant, Location, Negation, Operation, Statement, Term, Variable, terms
from irlog.solvers.limits import can_run_away
from irlog.solvers.native.clauses import VIOLATED, Clause, flatten, predicates
from irlog.solvers.native.planner import is_plannable


@dataclass
class Stratum:
    predicates: list[Predicate]
    clauses: list[Clause] = field(default_factory=list)
    rows: dict[Predicate, list[list[Ground]]] = field(default_factory=dict)
    """The facts that the rule files state. They are data, and need no code."""
    location: Location | None = None
    """Of its first clause."""
    unbounded: Location | None = None
    """A rule that might keep the stratum from ever ending."""

    @cached_property
    def reads(self) -> set[Predicate]:
        return {predicate for clause in self.clauses for predicate in predicates(clause.body)}


@lru_cache(maxsize=32)
def stratify(program: Program) -> list[Stratum]:
    """Raises `NotNativeError` at the first statement that needs clingo."""
    for statement, why in refusals(program):
        raise NotNativeError(
            f"{statement.location}: the native solver cannot compile this rule: {why}. Use the solver clingo or auto."
            f"\n    {statement.text}"
        )
    strata = [Stratum(group) for group in [*_dependencies(program).strata, [VIOLATED]]]
    home = {predicate: stratum for stratum in strata for predicate in stratum.predicates}
    for statement in program.statements:
        for rule in statement.rules:
            clause = flatten(rule)
            stratum = home[clause.head.predicate]
            row = [term.value for term in clause.head.arguments if isinstance(term, Constant)]
            if not clause.body and len(row) == len(clause.head.arguments):
                stratum.rows.setdefault(clause.head.predicate, []).append(row)
            else:
                stratum.clauses.append(clause)
                stratum.location = stratum.location or statement.location
                stratum.unbounded = stratum.unbounded or (
                    statement.location if can_run_away(rule, stratum.predicates) else None
                )
    return [stratum for stratum in strata if stratum.clauses or stratum.rows]


def refusals(program: Program) -> Iterator[tuple[Statement, str]]:
    """The statements that need clingo, and why."""
    for statement in program.statements:
        if statement.beyond:
            yield statement, f"it has {statement.beyond}"
        elif predicate := _dependencies(program).unstratified(statement):
            yield statement, f"{predicate} depends on itself through a negation or an aggregate"
        elif not all(is_plannable(rule) for rule in statement.rules):
            yield statement, "a variable gets its value from neither an atom nor an assignment"


@lru_cache(maxsize=32)
def _dependencies(program: Program) -> Dependencies:
    return Dependencies(rule for statement in program.statements for rule in statement.rules)


@lru_cache(maxsize=32)
def symbols(program: Program) -> list[Ground]:
    """Each constant of the rules, and a term for each function that they may build."""
    found: list[Ground] = []

    def visit(term: Term) -> Ground | None:
        """The term's value, if it has neither variables nor arithmetic."""
        if isinstance(term, Variable):
            return None
        if isinstance(term, Constant):
            found.append(term.value)
            return term.value
        arguments = [visit(inner) for inner in term.arguments]
        if isinstance(term, Operation):
            return None
        found.append(Symbol(term.name, tuple(0 if inner is None else inner for inner in arguments)))
        return None if None in arguments else found[-1]

    for statement in program.statements:
        for rule in statement.rules:
            for term in terms(Negation((rule.head, *rule.body) if rule.head else rule.body)):
                visit(term)
    return found
