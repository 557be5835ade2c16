"""Rules, flattened into clauses that are easy to plan.

In a clause, a body atom holds only variables and constants, an interval is a goal of its own, and an
aggregate only computes a value, which comparisons then test.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import count
from typing import TypeAlias

from irlog.facts.tables import Predicate
from irlog.facts.terms import Symbol
from irlog.program.syntax import (
    Aggregate,
    Atom,
    Comparison,
    Compound,
    Constant,
    Literal,
    Negation,
    Operation,
    Rule,
    Term,
    Variable,
    terms,
    variables,
)

VIOLATED = Predicate("#violated", 0)
"""The head of every constraint."""


@dataclass(slots=True, eq=False)
class Interval:
    variable: Variable
    low: Term
    high: Term


@dataclass(slots=True, eq=False)
class Not:
    inputs: frozenset[str]
    """The variables that it shares with the goals around it."""
    body: list[Goal]


@dataclass(slots=True, eq=False)
class Reduce:
    inputs: frozenset[str]
    function: str
    elements: list[tuple[tuple[Term, ...], list[Goal]]]
    value: Variable
    exact: Variable
    """The same, except that a sum too large for 32 bits compares as what it is, and does not wrap."""


Goal: TypeAlias = Atom | Comparison | Interval | Not | Reduce


@dataclass(slots=True, eq=False)
class Clause:
    head: Atom
    body: list[Goal]
    unused: frozenset[str]
    """The variables that occur once."""


def flatten(rule: Rule) -> Clause:
    head = rule.head or Atom(VIOLATED.name, ())
    flattener = _Flattener()
    arguments, body = flattener.scope(head.arguments, rule.body, frozenset())
    occurrences = Counter(variables([*head.arguments, *terms(Negation(rule.body))]))
    unused = frozenset(name for name, times in occurrences.items() if times == 1)
    return Clause(Atom(head.name, arguments), body, unused)


def predicates(body: Iterable[Goal]) -> Iterator[Predicate]:
    for goal in body:
        if isinstance(goal, Atom):
            yield goal.predicate
        elif isinstance(goal, Not):
            yield from predicates(goal.body)
        elif isinstance(goal, Reduce):
            for _, condition in goal.elements:
                yield from predicates(condition)


class _Flattener:
    def __init__(self) -> None:
        self._numbers = count()

    def scope(
        self, own: Iterable[Term], body: Iterable[Literal], outer: frozenset[str]
    ) -> tuple[tuple[Term, ...], list[Goal]]:
        """Flatten a body, and the terms that are made from its solutions."""
        visible = outer.union(variables(own), *map(exposed, body))
        goals: list[Goal] = []
        for literal in body:
            if isinstance(literal, Atom):
                goals.append(Atom(literal.name, tuple(self._simple(term, goals) for term in literal.arguments)))
            elif isinstance(literal, Comparison):
                goals.append(
                    Comparison(literal.operator, self._term(literal.left, goals), self._term(literal.right, goals))
                )
            elif isinstance(literal, Negation):
                inputs = visible.intersection(variables(terms(literal)))
                goals.append(Not(inputs, self.scope((), literal.body, inputs)[1]))
            else:
                self._aggregate(literal, visible, goals)
        return tuple(self._term(term, goals) for term in own), goals

    def _aggregate(self, aggregate: Aggregate, visible: frozenset[str], goals: list[Goal]) -> None:
        inputs = visible.intersection(variables(terms(Aggregate(aggregate.function, aggregate.elements, ()))))
        elements = [self.scope(own, body, inputs) for own, body in aggregate.elements]
        reduce = Reduce(inputs, aggregate.function, elements, self._fresh(), self._fresh())
        goals.append(reduce)
        tests: list[Goal] = []
        bounds: list[Term] = [reduce.value, reduce.exact]
        for operator, bound in aggregate.guards:
            assigns = operator == "=" and not aggregate.negated and variables([bound])
            bounds.append(self._simple(bound, goals))
            tests.append(Comparison(operator, reduce.value if assigns else reduce.exact, bounds[-1]))
        goals += [Not(frozenset(variables(bounds)), tests)] if aggregate.negated else tests

    def _simple(self, term: Term, goals: list[Goal]) -> Term:
        """A variable or a constant that equals the term."""
        term = self._term(term, goals)
        if isinstance(term, Variable | Constant):
            return term
        variable = self._fresh()
        goals.append(Comparison("=", variable, term))
        return variable

    def _term(self, term: Term, goals: list[Goal]) -> Term:
        """The term, with its intervals taken out and its ground parts folded."""
        if isinstance(term, Variable | Constant):
            return term
        arguments = tuple(self._term(inner, goals) for inner in term.arguments)
        if isinstance(term, Compound):
            ground = tuple(inner.value for inner in arguments if isinstance(inner, Constant))
            return (
                Constant(Symbol(term.name, ground)) if len(ground) == len(arguments) else Compound(term.name, arguments)
            )
        if term.operator != "..":
            return Operation(term.operator, arguments)
        variable = self._fresh()
        goals.append(Interval(variable, *arguments))
        return variable

    def _fresh(self) -> Variable:
        return Variable(f"${next(self._numbers)}")


def exposed(literal: Literal) -> list[str]:
    """The variables that a literal shares with the body around it, whatever else that holds."""
    if isinstance(literal, Aggregate):
        return variables(bound for _, bound in literal.guards)
    return [] if isinstance(literal, Negation) else variables(terms(literal))
