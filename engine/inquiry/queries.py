"""One-off questions about a solved pass."""

from collections.abc import Sequence
from typing import NamedTuple

from irlog.errors import UsageError
from irlog.inquiry.evidence import Evidence, parse_question
from irlog.passes import Pass
from irlog.program.syntax import Atom, Rule, Variable, atoms
from irlog.report.naming import Row
from irlog.solvers.native.clauses import exposed
from irlog.solvers.native.planner import is_plannable


class Answers(NamedTuple):
    variables: tuple[str, ...]
    rows: list[Row]


def query(solved: Sequence[Pass], question: str) -> Answers:
    """The values of the named variables of a rule's body. Asks the first pass that knows all its predicates."""
    body = parse_question(question)
    predicates = [atom.predicate for atom, _ in atoms(body)]
    evidence = Evidence(next((each for each in solved if each.program.known >= {*predicates}), solved[0]), predicates)
    body = evidence.with_ids(body)
    names = tuple(dict.fromkeys(name for literal in body for name in exposed(literal) if name[0].isupper()))
    rule = Rule(Atom("?answer", tuple(map(Variable, names))), body)
    if not is_plannable(rule):
        raise UsageError(f"cannot answer {question!r}: give each variable a value with an atom or an assignment")
    ((predicate, table),) = evidence.ask([rule]).items()
    scope = evidence.sorts.scope(body, {})
    return Answers(names, evidence.naming.rows(predicate, table, [scope.get(name, frozenset()) for name in names]))
