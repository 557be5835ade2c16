"""Whether `auto` should expect the native solver to win."""

from functools import lru_cache

from irlog.program import library
from irlog.program.dependencies import Dependencies
from irlog.program.link import Program
from irlog.program.syntax import Atom, Constant, Negation, Operation, Term, Variable, atoms, terms
from irlog.solvers.limits import can_run_away

NATIVE_FROM = 10_000
"""Facts. The shipped rules take linear time, and below this clingo is done before the native solver has started."""
JOINS_NATIVE_FROM = 300
"""The same for the user's own joins, whose rows may number the square of the facts."""


def favours_native(program: Program, facts: int) -> bool:
    return facts >= NATIVE_FROM or facts >= _threshold(program)


@lru_cache(maxsize=32)
def _threshold(program: Program) -> int:
    own = [
        rule for each in program.statements if not library.is_shipped_name(each.location.file) for rule in each.rules
    ]
    if not own:
        return NATIVE_FROM
    dependencies = Dependencies(rule for statement in program.statements for rule in statement.rules)
    if any(rule.head and can_run_away(rule, dependencies.stratum(rule.head.predicate)) for rule in own):
        return 0
    joins = any(sum(_has_variables(atom) for atom, _ in atoms(rule.body)) > 1 for rule in own)
    stated = sum(not rule.body for rule in own)
    counted = sum(_span(term) for rule in own for term in terms(Negation((*rule.body, *filter(None, [rule.head])))))
    return (JOINS_NATIVE_FROM if joins else NATIVE_FROM) - stated - counted


def _has_variables(atom: Atom) -> bool:
    return not all(isinstance(term, Constant) for term in atom.arguments)


def _span(term: Term) -> int:
    """How many numbers the term's constant intervals hold."""
    match term:
        case Operation("..", (Constant(int(low)), Constant(int(high)))):
            return max(high - low, 0)
        case Constant() | Variable():
            return 0
        case _:
            return sum(map(_span, term.arguments))
