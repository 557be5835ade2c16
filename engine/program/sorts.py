"""Which columns hold ops, values, blocks or functions, inferred from the declarations through the rules.

A solver sees only integers. This is what turns them back into names, and what catches a rule that puts
one sort where another is declared.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache
from typing import TypeAlias

from irlog.errors import RuleError
from irlog.facts.entities import SORTS
from irlog.facts.tables import Predicate
from irlog.facts.terms import Symbol
from irlog.program.link import Program
from irlog.program.syntax import (
    Aggregate,
    Atom,
    Comparison,
    Compound,
    Constant,
    Literal,
    Operation,
    Rule,
    Term,
    Variable,
)

Site: TypeAlias = tuple[int, Compound]
"""A compound term that a rule builds, with the rule's number."""
Possible: TypeAlias = frozenset[str | Site]
"""What may stand in a place: sorts, and terms built at given sites."""

ENTITIES: Possible = frozenset(SORTS)
_NOTHING: Possible = frozenset()
_INT: Possible = frozenset(["int"])
_ANY_TERM: Possible = frozenset(["int", "string", "term"])


@lru_cache(maxsize=32)
def infer_sorts(program: Program) -> Sorts:
    return Sorts(program)


class Sorts:
    def __init__(self, program: Program) -> None:
        self._columns: dict[tuple[Predicate, int], Possible] = {
            (predicate, index): _declared(sort, predicate in program.inputs)
            for predicate, declaration in program.declarations.items()
            for index, sort in enumerate(declaration.sorts)
        }
        self._arguments: dict[tuple[Site, int], Possible] = {}
        self._fixed = {place for place, possible in self._columns.items() if len(possible) == 1}
        rules = [(rule, statement) for statement in program.statements for rule in statement.rules if rule.head]
        self._changed = True
        while self._changed:
            self._changed = False
            for number, (rule, statement) in enumerate(rules):
                self._number = number
                if mismatch := self._infer(rule):
                    raise RuleError(f"{statement.location}: {mismatch}")

    def column(self, predicate: Predicate, index: int) -> Possible:
        return self._columns.get((predicate, index), _NOTHING)

    def argument(self, possible: Possible, name: str, arity: int, index: int) -> Possible:
        """What may stand in one argument, given what may stand in the place of a whole term."""
        found = _ANY_TERM if "term" in possible else _NOTHING
        for site in possible:
            if not isinstance(site, str) and (site[1].name, len(site[1].arguments)) == (name, arity):
                found |= self._arguments.get((site, index), _NOTHING)
        return found

    def _infer(self, rule: Rule) -> str | None:
        assert rule.head
        predicate, scope = rule.head.predicate, self._scope(rule.body, {})
        for index, term in enumerate(rule.head.arguments):
            possible, before = self._possible(term, scope), self.column(predicate, index)
            if (predicate, index) not in self._fixed:
                self._columns[predicate, index] = before | possible
                self._changed |= not possible <= before
            elif possible and before <= ENTITIES and not before & possible and not isinstance(term, Operation):
                return f"argument {index + 1} of {predicate} must be {describe(before)}, not {describe(possible)}"
        return None

    def _scope(self, body: Iterable[Literal], outer: dict[str, Possible]) -> dict[str, Possible]:
        """What each variable may be: that which every atom binding it allows."""
        scope = dict(outer)
        for literal in body:
            if isinstance(literal, Atom):
                for index, term in enumerate(literal.arguments):
                    self._bind(term, self.column(literal.predicate, index), scope)
        others = [literal for literal in body if isinstance(literal, Comparison | Aggregate)]
        for literal in others * len(others):  # Assignments may be written in any order.
            if isinstance(literal, Aggregate):
                for operator, bound in literal.guards:
                    if operator == "=":
                        self._assign(bound, self._aggregated(literal, scope), scope)
            elif literal.operator == "=":
                self._assign(literal.left, self._possible(literal.right, scope), scope)
                self._assign(literal.right, self._possible(literal.left, scope), scope)
        return scope

    def _aggregated(self, aggregate: Aggregate, scope: dict[str, Possible]) -> Possible:
        if aggregate.function not in ("min", "max"):
            return _INT
        weights = (self._possible(own[0], self._scope(body, scope)) for own, body in aggregate.elements if own)
        return _NOTHING.union(*weights)

    def _assign(self, term: Term, possible: Possible, scope: dict[str, Possible]) -> None:
        assigned: dict[str, Possible] = {}
        self._bind(term, possible, assigned)
        scope.update({name: found for name, found in assigned.items() if not scope.get(name)})

    def _bind(self, term: Term, possible: Possible, scope: dict[str, Possible]) -> None:
        if isinstance(term, Variable):
            earlier = scope.setdefault(term.name, possible)
            if earlier is not possible:
                sites = (each for each in earlier | possible if not isinstance(each, str))
                scope[term.name] = (earlier & possible).union(sites)
        elif isinstance(term, Compound):
            for index, inner in enumerate(term.arguments):
                self._bind(inner, self.argument(possible, term.name, len(term.arguments), index), scope)
        elif isinstance(term, Operation):
            for inner in term.arguments:
                self._assign(inner, _INT if possible else _NOTHING, scope)

    def _possible(self, term: Term, scope: dict[str, Possible]) -> Possible:
        if isinstance(term, Variable):
            return scope.get(term.name, _NOTHING)
        if isinstance(term, Constant):
            return frozenset([{int: "int", str: "string", Symbol: "symbol"}[type(term.value)]])
        if isinstance(term, Operation):
            return _INT
        site = self._number, term
        for index, inner in enumerate(term.arguments):
            possible, before = self._possible(inner, scope), self._arguments.get((site, index), _NOTHING)
            self._arguments[site, index] = before | possible
            self._changed |= not possible <= before
        return frozenset([site])


def _declared(sort: str, is_input: bool) -> Possible:
    """What a derived relation's `term` column holds is up to its rules."""
    if sort in ("term", "formula"):
        return _ANY_TERM if is_input else _NOTHING
    return frozenset([sort])


def describe(possible: Possible) -> str:
    words = {"op": "an op", "int": "an integer", "symbol": "a bare constant"}
    return " or ".join(
        sorted({words.get(sort, f"a {sort}") if isinstance(sort, str) else "a term" for sort in possible})
    )
