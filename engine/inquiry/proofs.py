"""Proofs: for atoms that hold, a rule instance that derives each without going round in a circle."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, TypeAlias

import numpy as np

from irlog.facts.tables import Predicate
from irlog.graph.columns import distinct_rows
from irlog.inquiry.evidence import Evidence
from irlog.program.syntax import (
    Atom,
    Comparison,
    Constant,
    Literal,
    Location,
    Negation,
    Operation,
    Rule,
    Term,
    Variable,
    variables,
)
from irlog.solvers.native.clauses import exposed, flatten
from irlog.solvers.native.planner import is_plannable

_LEVEL = Variable("?level")
_ENDLESS = -1


class Claim(NamedTuple):
    """An atom, by its cells. Where some are None, the claim is that there is such an atom."""

    predicate: Predicate
    cells: tuple[int | None, ...]

    @property
    def shape(self) -> Shape:
        return self.predicate, tuple(cell is not None for cell in self.cells)


Shape: TypeAlias = tuple[Predicate, tuple[bool, ...]]
"""A predicate, and which of its columns a claim gives."""


@dataclass(eq=False)
class Schema:
    """A rule, ready to list its instances. With no location, it picks an atom to stand for a claim with gaps."""

    shape: Shape
    head: tuple[Term, ...]
    body: tuple[Literal, ...]
    location: Location | None
    unused: frozenset[str]

    @cached_property
    def columns(self) -> list[str]:
        """The head's cells, then each variable that an instance fixes."""
        names = dict.fromkeys(name for literal in self.body for name in exposed(literal) if name not in self.unused)
        return [*(f"?head{index}" for index in range(len(self.head))), *names]

    @cached_property
    def premises(self) -> list[tuple[Shape, list[Term]]]:
        found = []
        for atom in (literal for literal in self.body if isinstance(literal, Atom)):
            given = tuple(not (isinstance(term, Variable) and term.name in self.unused) for term in atom.arguments)
            found.append(((atom.predicate, given), [term for term, kept in zip(atom.arguments, given) if kept]))
        return found


class Step(NamedTuple):
    schema: Schema
    row: list[int]
    premises: list[Claim]

    @property
    def values(self) -> dict[str, int]:
        return dict(zip(self.schema.columns, self.row))


class Proofs:
    steps: dict[Claim, Step]
    heights: dict[Claim, int]

    def __init__(self, evidence: Evidence, goals: Sequence[Claim], levels: int = _ENDLESS) -> None:
        """Finds the lowest proof of each goal that holds; with `levels`, only so many of its top levels."""
        self._evidence = evidence
        self._given_rows: dict[Predicate, set[tuple[int, ...]]] = {}
        self._schemas: dict[Shape, list[Schema]] = {}
        pending = list({goal.shape for goal in goals})
        while pending:
            if (shape := pending.pop()) not in self._schemas:
                self._schemas[shape] = self._schemas_for(shape)
                pending += [premise for schema in self._schemas[shape] for premise, _ in schema.premises]
        self._choose(self._instances(goals, levels))

    def _schemas_for(self, shape: Shape) -> list[Schema]:
        predicate, given = shape
        names = [Variable(f"?{index}") for index in range(predicate.arity)]
        whole = Atom(predicate.name, tuple(names))
        if not all(given):
            return [Schema(shape, tuple(name for name, kept in zip(names, given) if kept), (whole,), None, frozenset())]
        schemas = []
        for rule, statement in self._evidence.rules.get(predicate, ()):
            if rule.head and rule.body and is_plannable(rule):
                schemas.append(
                    Schema(shape, rule.head.arguments, simple_body(rule.body), statement.location, flatten(rule).unused)
                )
        return schemas

    def _instances(self, goals: Sequence[Claim], levels: int) -> list[tuple[Claim, Step]]:
        """Every rule instance that the goals could rest on: a search backward from them, itself written as rules."""
        wanted = {shape: f"?wanted{number}" for number, shape in enumerate(self._schemas)}
        schemas = [schema for found in self._schemas.values() for schema in found]
        rules, tables = [], []
        for number, schema in enumerate(schemas):
            columns = tuple(map(Variable, schema.columns))
            cells, step = columns[: len(schema.head)], Atom(f"?step{number}", (_LEVEL, *columns))
            holds = [Atom(schema.shape[0].name, cells)] if schema.location else []  # A choice may not have been made.
            matches = [Comparison("=", cell, term) for cell, term in zip(cells, schema.head)]
            rules.append(Rule(step, (Atom(wanted[schema.shape], (_LEVEL, *cells)), *holds, *matches, *schema.body)))
            below = Operation("-", (_LEVEL, Constant(1))) if levels != _ENDLESS and schema.location else _LEVEL
            deeper = Comparison("!=", below, Constant(0))
            rules += [Rule(Atom(wanted[shape], (below, *terms)), (step, deeper)) for shape, terms in schema.premises]
            tables.append(step.predicate)
        given = {}
        for shape in {goal.shape for goal in goals}:
            rows = [
                [levels, *(cell for cell in goal.cells if cell is not None)] for goal in goals if goal.shape == shape
            ]
            given[Predicate(wanted[shape], len(rows[0]))] = distinct_rows(np.array(rows, dtype=np.int32))
        found = self._evidence.ask(rules, given)
        return [
            self._step(schema, row)
            for schema, table in zip(schemas, tables)
            for row in distinct_rows(found[table][:, 1:]).tolist()
        ]

    def _step(self, schema: Schema, row: list[int]) -> tuple[Claim, Step]:
        values, encode = dict(zip(schema.columns, row)), self._evidence.terms.encode
        premises = [
            _claim(
                shape,
                (encode(term.value) if isinstance(term, Constant) else values[variables([term])[0]] for term in terms),
            )
            for shape, terms in schema.premises
        ]
        return _claim(schema.shape, row[: len(schema.head)]), Step(schema, row, premises)

    def _choose(self, instances: list[tuple[Claim, Step]]) -> None:
        """Work upward from the claims that need no rule. Whatever is proved first is proved lowest."""
        derived = {claim for claim, _ in instances}
        missing = [len(set(step.premises)) for _, step in instances]
        waiting: dict[Claim, list[int]] = {}
        for number, (_, step) in enumerate(instances):
            for premise in set(step.premises):
                waiting.setdefault(premise, []).append(number)
        self.steps = {}
        self.heights = dict.fromkeys((claim for claim in waiting if claim not in derived or self.is_given(claim)), 0)
        ready = deque(number for number, count in enumerate(missing) if not count)
        proved = deque(self.heights)
        while proved or ready:
            if ready:
                claim, step = instances[ready.popleft()]
                if claim not in self.heights:
                    self.steps[claim] = step
                    self.heights[claim] = 1 + max(map(self.heights.__getitem__, step.premises), default=0)
                    proved.append(claim)
            else:
                for number in waiting.get(proved.popleft(), ()):
                    missing[number] -= 1
                    ready.extend([number] * (not missing[number]))

    def is_given(self, claim: Claim) -> bool:
        """Whether the input has the atom, or a rule file states it."""
        if None in claim.cells or claim.predicate not in self._evidence.rules:
            return None not in claim.cells
        return claim.cells in self._given(claim.predicate)

    def _given(self, predicate: Predicate) -> set[tuple[int, ...]]:
        """The rows that the input has, or that rules with no body state."""
        if predicate not in self._given_rows:
            stated = [rule for rule, _ in self._evidence.rules.get(predicate, ()) if not rule.body]
            renamed = [Rule(Atom("?stated", rule.head.arguments), ()) for rule in stated if rule.head]
            tables = [
                *(self._evidence.ask(renamed).values() if renamed else ()),
                self._evidence.facts.tables.get(predicate),
            ]
            self._given_rows[predicate] = {
                tuple(row) for table in tables if table is not None for row in table.tolist()
            }
        return self._given_rows[predicate]


def _claim(shape: Shape, given: Iterable[int]) -> Claim:
    cells = iter(given)
    return Claim(shape[0], tuple(next(cells) if kept else None for kept in shape[1]))


def simple_body(body: Sequence[Literal]) -> tuple[Literal, ...]:
    """The body, with a variable in place of each compound argument of its atoms, negated ones too if that is ground."""
    literals: list[Literal] = []
    equations: list[Literal] = []

    def simple(term: Term) -> Term:
        if isinstance(term, Variable | Constant):
            return term
        equations.append(Comparison("=", variable := Variable(f"?argument{len(equations)}"), term))
        return variable

    for literal in body:
        match literal:
            case Atom(name, arguments):
                literals.append(Atom(name, tuple(map(simple, arguments))))
            case Negation([Atom(name, arguments)]) if not any(
                each.startswith("?")
                for term in arguments
                if not isinstance(term, Variable)
                for each in variables([term])
            ):
                literals.append(Negation((Atom(name, tuple(map(simple, arguments))),)))
            case _:
                literals.append(literal)
    return *literals, *equations
