"""Which columns hold ops, values, blocks or functions, inferred from the declarations through the rules.

A solver sees only integers. This is what turns them back into names, and what catches a rule that puts
one sort where another is declared.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache
from typing import TypeAlias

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
    Statement,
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
STATED: Possible = frozenset(["stated string", "stated symbol"])
"""Beside a sort: it comes from a constant in the rules, and not from a declaration."""
_CONSTANTS: dict[type, Possible] = {
    int: _INT,
    str: frozenset(["string", "stated string"]),
    Symbol: frozenset(["symbol", "stated symbol"]),
}
_ANY_TERM: Possible = frozenset(["int", "string", "term"])


@lru_cache(maxsize=64)
def infer_sorts(program: Program, whole: bool = False) -> Sorts:
    """With `whole`, also of the relations that the program's outputs do not need."""
    return Sorts(program, program.every if whole else program.statements)


class Sorts:
    def __init__(self, program: Program, statements: Iterable[Statement]) -> None:
        self._columns: dict[tuple[Predicate, int], Possible] = {
            (predicate, index): _ANY_TERM for predicate in program.inputs for index in range(predicate.arity)
        } | {
            (predicate, index): _declared(sort, predicate in program.inputs)
            for predicate, declaration in program.declarations.items()
            for index, sort in enumerate(declaration.sorts)
        }
        self._arguments: dict[tuple[Site, int], Possible] = {}
        self._fixed = {place for place, possible in self._columns.items() if len(possible) == 1}
        rules = [rule for statement in statements for rule in statement.rules if rule.head]
        open_rules = [rule for rule in rules if not self._is_settled(rule)]
        self._changed = True
        while self._changed:
            self._changed = False
            for self._number, rule in enumerate(open_rules):
                self._infer(rule)
        self._number = -1

    def is_fixed(self, predicate: Predicate, index: int) -> bool:
        """Whether the column's sort is declared."""
        return (predicate, index) in self._fixed

    def column(self, predicate: Predicate, index: int) -> Possible:
        return self._columns.get((predicate, index), _NOTHING)

    def argument(self, possible: Possible, name: str, arity: int, index: int) -> Possible:
        """What may stand in one argument, given what may stand in the place of a whole term."""
        found = _ANY_TERM if "term" in possible else _NOTHING
        for site in possible:
            if not isinstance(site, str) and (site[1].name, len(site[1].arguments)) == (name, arity):
                found |= self._arguments.get((site, index), _NOTHING)
        return found

    def _is_settled(self, rule: Rule) -> bool:
        return not rule.head or all(self.is_fixed(rule.head.predicate, at) for at in range(len(rule.head.arguments)))

    def _infer(self, rule: Rule) -> None:
        assert rule.head
        predicate, scope = rule.head.predicate, self.scope(rule.body, {})
        for index, term in enumerate(rule.head.arguments):
            if not self.is_fixed(predicate, index):
                possible, before = self.possible(term, scope), self.column(predicate, index)
                self._columns[predicate, index] = before | possible
                self._changed |= not possible <= before

    def scope(self, body: Iterable[Literal], outer: dict[str, Possible]) -> dict[str, Possible]:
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
                self._assign(literal.left, self.possible(literal.right, scope), scope)
                self._assign(literal.right, self.possible(literal.left, scope), scope)
        return scope

    def _aggregated(self, aggregate: Aggregate, scope: dict[str, Possible]) -> Possible:
        if aggregate.function not in ("min", "max"):
            return _INT
        weights = (self.possible(own[0], self.scope(body, scope)) for own, body in aggregate.elements if own)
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

    def possible(self, term: Term, scope: dict[str, Possible]) -> Possible:
        if isinstance(term, Variable):
            return scope.get(term.name, _NOTHING)
        if isinstance(term, Constant):
            return _CONSTANTS[type(term.value)]
        if isinstance(term, Operation):
            return _INT
        site = self._number, term
        for index, inner in enumerate(term.arguments):
            possible, before = self.possible(inner, scope), self._arguments.get((site, index), _NOTHING)
            self._arguments[site, index] = before | possible
            self._changed |= not possible <= before
        return frozenset([site])


def _declared(sort: str, is_input: bool) -> Possible:
    """What a derived relation's `term` column holds is up to its rules."""
    if sort in ("term", "formula"):
        return _ANY_TERM if is_input else _NOTHING
    return frozenset(["symbol" if sort == "constant" else sort])


def describe(possible: Possible) -> str:
    words = {"op": "an op", "int": "an integer", "symbol": "a bare constant"}
    return " or ".join(
        sorted({words.get(sort, f"a {sort}") if isinstance(sort, str) else "a term" for sort in possible - STATED})
    )
