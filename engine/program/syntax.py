"""The syntax tree of rules: the part of clingo's language that irlog reasons about."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple, TypeAlias

from irlog.facts.tables import Predicate
from irlog.facts.terms import Ground


class Location(NamedTuple):
    file: str
    line: int
    column: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}"


@dataclass(frozen=True, slots=True)
class Variable:
    """Each `_` is a variable of its own, whose name starts with `?`."""

    name: str


@dataclass(frozen=True, slots=True)
class Constant:
    value: Ground


@dataclass(frozen=True, slots=True)
class Compound:
    """A function term, or with no name a tuple."""

    name: str
    arguments: tuple[Term, ...]


@dataclass(frozen=True, slots=True)
class Operation:
    """Arithmetic, by clingo's operator, or an interval. The unary operators are `neg`, `~` and `abs`."""

    operator: str
    arguments: tuple[Term, ...]


Term: TypeAlias = Variable | Constant | Compound | Operation


@dataclass(frozen=True, slots=True)
class Atom:
    name: str
    arguments: tuple[Term, ...]
    location: Location | None = field(default=None, compare=False)

    @property
    def predicate(self) -> Predicate:
        return Predicate(self.name, len(self.arguments))


@dataclass(frozen=True, slots=True)
class Comparison:
    operator: str
    left: Term
    right: Term


@dataclass(frozen=True, slots=True)
class Negation:
    """Holds if the literals have no joint solution."""

    body: tuple[Literal, ...]


class Element(NamedTuple):
    terms: tuple[Term, ...]
    body: tuple[Literal, ...]


class Guard(NamedTuple):
    """Holds if `aggregate operator bound` does."""

    operator: str
    bound: Term


@dataclass(frozen=True, slots=True)
class Aggregate:
    function: str
    elements: tuple[Element, ...]
    guards: tuple[Guard, ...]
    negated: bool = False


Literal: TypeAlias = Atom | Comparison | Negation | Aggregate


@dataclass(frozen=True, slots=True)
class Rule:
    """A rule with no head is a constraint."""

    head: Atom | None
    body: tuple[Literal, ...]


@dataclass(frozen=True, eq=False)
class Statement:
    """One statement of a rule file, and the plain rules that it stands for.

    If it needs clingo, `beyond` says why, and the rules only tell what depends on what.
    """

    location: Location
    text: str
    rules: tuple[Rule, ...]
    beyond: str | None = None

    @cached_property
    def defines(self) -> frozenset[Predicate]:
        return frozenset(rule.head.predicate for rule in self.rules if rule.head)


ERROR, USAGE_ERROR = "error", "usage_error"
SHOWN = "_shown_"
"""In front of the name of a relation that stands for `#show term : body.`"""

OPPOSITE = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "=": "!=", "!=": "="}
MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "=": "=", "!=": "!="}


def atoms(body: Iterable[Literal], positive: bool = True) -> Iterator[tuple[Atom, bool]]:
    """Each atom of a body, and whether it stands outside every negation and aggregate."""
    for literal in body:
        if isinstance(literal, Atom):
            yield literal, positive
        elif isinstance(literal, Negation):
            yield from atoms(literal.body, False)
        elif isinstance(literal, Aggregate):
            for element in literal.elements:
                yield from atoms(element.body, False)


def terms(literal: Literal) -> tuple[Term, ...]:
    """The terms of a literal, at any depth of negation and aggregation."""
    if isinstance(literal, Atom):
        return literal.arguments
    if isinstance(literal, Comparison):
        return literal.left, literal.right
    if isinstance(literal, Negation):
        return tuple(term for inner in literal.body for term in terms(inner))
    inside = (term for element in literal.elements for term in element.terms + terms(Negation(element.body)))
    return *(guard.bound for guard in literal.guards), *inside


def variables(among: Iterable[Term]) -> list[str]:
    """The names of the variables, once for each occurrence."""
    names = []
    for term in among:
        if isinstance(term, Variable):
            names.append(term.name)
        elif not isinstance(term, Constant):
            names += variables(term.arguments)
    return names


def rewritten(literal: Literal, change: Callable[[Term], Term]) -> Literal:
    """The literal with `change` applied to each of its terms."""

    def body(literals: Iterable[Literal]) -> tuple[Literal, ...]:
        return tuple(rewritten(inner, change) for inner in literals)

    if isinstance(literal, Atom):
        return Atom(literal.name, tuple(map(change, literal.arguments)), literal.location)
    if isinstance(literal, Comparison):
        return Comparison(literal.operator, change(literal.left), change(literal.right))
    if isinstance(literal, Negation):
        return Negation(body(literal.body))
    return replace(
        literal,
        elements=tuple(Element(tuple(map(change, own)), body(inner)) for own, inner in literal.elements),
        guards=tuple(Guard(operator, change(bound)) for operator, bound in literal.guards),
    )
