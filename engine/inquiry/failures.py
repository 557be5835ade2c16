"""For an atom that does not hold: how far each rule for it gets."""

from collections.abc import Sequence, Set
from typing import NamedTuple

import numpy as np

from irlog.facts.tables import Predicate
from irlog.graph.columns import distinct_rows
from irlog.inquiry.evidence import Evidence
from irlog.inquiry.proofs import Claim, simple_body
from irlog.program.syntax import Atom, Comparison, Literal, Rule, Statement, Variable, terms, variables
from irlog.solvers.native.clauses import exposed, flatten
from irlog.solvers.native.planner import is_plannable


class Failure(NamedTuple):
    statement: Statement
    body: Sequence[Literal]
    literal: Literal | None
    """The first that fails. None if the body holds, which a choice or a disjunction allows."""
    values: dict[str, int]
    """One way in which the literals before it hold."""
    ways: int


def failures(evidence: Evidence, claim: Claim) -> list[Failure]:
    """One for each rule whose head matches."""
    given = [index for index, cell in enumerate(claim.cells) if cell is not None]
    goal = Atom("?goal", tuple(Variable(f"?head{index}") for index in given))
    attempts = []
    rules: list[Rule] = []
    for rule, statement in evidence.rules.get(claim.predicate, ()):
        if rule.head and rule.body and is_plannable(rule):
            matches = [Comparison("=", cell, rule.head.arguments[index]) for cell, index in zip(goal.arguments, given)]
            body = _ordered(goal, matches, simple_body(rule.body), evidence.program.inputs)
            unused, before, reached = flatten(rule).unused, goal, []
            for literal in body:
                names = dict.fromkeys([*variables(before.arguments), *exposed(literal)])
                after = Atom(f"?reached{len(rules)}", tuple(Variable(name) for name in names if name not in unused))
                rules.append(Rule(after, (before, literal)))
                reached.append(before := after)
            attempts.append((statement, body, matches, reached))
    row = np.array([[claim.cells[index] for index in given]], dtype=np.int32)
    tables = evidence.ask(rules, {Predicate(goal.name, len(given)): row}) | {goal.predicate: row}
    found = []
    for statement, body, matches, reached in attempts:
        stop = next((at for at, atom in enumerate(reached) if not len(tables[atom.predicate])), len(body))
        if stop == len(body) or body[stop] not in matches or any(each not in matches for each in body[:stop]):
            last = [goal, *reached][stop]
            rows = distinct_rows(tables[last.predicate])
            values = dict(zip(variables(last.arguments), rows[0].tolist()))
            found.append(Failure(statement, body, [*body, None][stop], values, len(rows)))
    return found


def _ordered(goal: Atom, matches: Sequence[Literal], body: Sequence[Literal], facts: Set[Predicate]) -> list[Literal]:
    """As written, except that each literal waits for its variables, joins come before cross products,
    and the graph is consulted before a search through a derived relation."""
    ordered: list[Literal] = []
    pending = [*matches, *body]
    outside = {name for literal in pending for name in exposed(literal)}
    while pending:
        bound = {name for literal in (goal, *ordered) for name in exposed(literal)}

        def is_ready(literal: Literal, bound: set[str] = bound) -> bool:
            inner = set(variables(terms(literal))) - set(exposed(literal))
            return inner & outside <= bound and is_plannable(Rule(None, (goal, *ordered, literal)))

        ready = [literal for literal in pending if is_ready(literal)]
        joined = [each for each in ready if not exposed(each) or bound & set(variables(terms(each)))]
        direct = [
            each
            for each in joined
            if not isinstance(each, Atom) or each.predicate in facts or bound >= {*exposed(each)}
        ]
        ordered.append(pending.pop(pending.index((direct or joined or ready or pending)[0])))
    return ordered
