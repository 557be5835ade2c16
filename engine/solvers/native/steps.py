"""The steps of a join plan. Each runs once for every way that the steps before it succeed."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TypeAlias

from irlog.facts.tables import Predicate
from irlog.program.syntax import Term


@dataclass(slots=True)
class Scan:
    """Go through the rows that match the key, binding variables to their other columns."""

    predicate: Predicate
    key: dict[int, Term]
    binds: dict[int, str]
    """If there are none, the step only tests that some row matches."""
    newest: bool = False
    """Look only at the row that a recursive stratum has just reached."""


@dataclass(slots=True)
class Count:
    """Go through the integers of an interval."""

    variable: str
    low: Term
    high: Term


@dataclass(slots=True)
class Assign:
    variable: str
    term: Term


@dataclass(slots=True)
class Unpack:
    """Test that a term has this function name and arity, and bind variables to its arguments."""

    term: Term
    name: str
    variables: list[str]


@dataclass(slots=True)
class Test:
    operator: str
    left: Term
    right: Term


@dataclass(slots=True)
class Absent:
    steps: list[Step]


@dataclass(slots=True)
class Fold:
    """An aggregate, computed once for each value of its inputs."""

    function: str
    inputs: list[str]
    elements: list[Plan]
    value: str
    exact: str


Step: TypeAlias = Scan | Count | Assign | Unpack | Test | Absent | Fold


@dataclass(slots=True)
class Plan:
    """Steps, and the terms to make of each of their solutions."""

    steps: list[Step]
    terms: tuple[Term, ...]
    distinct: bool
    """No two solutions give the same terms."""
