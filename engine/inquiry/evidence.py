"""All the relations of a solved pass, to put further questions to.

Questions are rules too, and the native solver answers them, so nothing here evaluates a rule in Python.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from irlog.clock import Clock
from irlog.errors import GraphFaultError, RuleError, UsageError, suggestion
from irlog.facts.tables import Facts, Predicate, Tables
from irlog.passes import Pass
from irlog.program.lint import undefined
from irlog.program.sort_check import rule_clashes
from irlog.program.sorts import ENTITIES, Possible
from irlog.program.source import parse
from irlog.program.syntax import (
    Aggregate,
    Atom,
    Compound,
    Constant,
    Element,
    Literal,
    Location,
    Negation,
    Rule,
    Statement,
    Term,
    atoms,
)
from irlog.report.naming import Naming
from irlog.solvers import Limits, choose
from irlog.solvers.native import NativeSolver

_NOWHERE = Location("the question", 1, 1)
_UNLIMITED = Limits.for_input(0, 0)


class Evidence:
    def __init__(self, solved: Pass, goals: Iterable[Predicate]) -> None:
        """Has every relation that the goals depend on."""
        goals = list(goals)
        for goal in goals:
            if goal not in solved.program.known:
                raise UsageError(undefined(goal, solved.program))
        defined = [each for statement in solved.program.showing(goals).statements for each in statement.defines]
        self.program = solved.program.showing(list(dict.fromkeys(goals + defined)))
        self.facts = solved.subject.facts(self.program, Clock())
        self.terms, self.entities = self.facts.terms, solved.subject.entities
        limits = Limits.for_input(self.facts.size, solved.patience)
        answer = choose(solved.solver, self.program, self.facts).solve(self.facts, limits, Clock())
        if answer is None:
            raise GraphFaultError(f"{self.program.name} has no answer set to look into")
        self.tables = self.facts.tables | answer
        self.naming = Naming(self.program, self.terms, self.entities)
        self.sorts = self.naming.sorts
        self.rules: dict[Predicate, list[tuple[Rule, Statement]]] = {}
        for statement in self.program.statements:
            for rule in statement.rules:
                if rule.head:
                    self.rules.setdefault(rule.head.predicate, []).append((rule, statement))

    def ask(self, rules: Sequence[Rule], given: Tables | None = None) -> Tables:
        """The rows of the rules' heads, given these tables besides the pass's own."""
        heads = list(dict.fromkeys(rule.head.predicate for rule in rules if rule.head))
        program = replace(self.program, every=[Statement(_NOWHERE, "", (rule,)) for rule in rules]).showing(heads)
        read = {atom.predicate for rule in rules for atom, _ in atoms(rule.body)}
        tables = {predicate: table for predicate, table in self.tables.items() if predicate in read} | (given or {})
        return NativeSolver(program).solve(Facts(tables, self.terms), _UNLIMITED, Clock()) or {}

    def texts(self, body: Sequence[Literal], cells: Mapping[str, int]) -> dict[str, str]:
        """The values of a body's variables, with names for ids."""
        scope = self.sorts.scope(body, {})
        return {name: self.naming.brief(cell, scope.get(name, frozenset())) for name, cell in cells.items()}

    def with_ids(self, body: Sequence[Literal]) -> tuple[Literal, ...]:
        """A question may give the name of an op, a value or a block where the rules have its id."""
        converted = tuple(map(self._literal, body))
        for _, message, _ in rule_clashes(self.program, self.sorts, Rule(None, converted), _NOWHERE):
            raise UsageError(message)
        return converted

    def _literal(self, literal: Literal) -> Literal:
        if isinstance(literal, Atom):
            columns = (self.sorts.column(literal.predicate, index) for index in range(len(literal.arguments)))
            return Atom(literal.name, tuple(map(self._term, literal.arguments, columns)))
        if isinstance(literal, Negation):
            return Negation(tuple(map(self._literal, literal.body)))
        if isinstance(literal, Aggregate):
            elements = (Element(terms, tuple(map(self._literal, body))) for terms, body in literal.elements)
            return replace(literal, elements=tuple(elements))
        return literal

    def _term(self, term: Term, possible: Possible) -> Term:
        if isinstance(term, Compound):
            name, arity = term.name, len(term.arguments)
            inside = (self.sorts.argument(possible, name, arity, index) for index in range(arity))
            return Compound(name, tuple(map(self._term, term.arguments, inside)))
        if isinstance(term, Constant) and isinstance(term.value, str) and self.entities and possible & ENTITIES:
            sorts = sorted(map(str, possible & ENTITIES))
            if (found := self.entities.find(term.value, sorts)) is not None:
                return Constant(found)
            if "string" not in possible:
                close = suggestion(term.value, self.entities.names)
                raise UsageError(f"there is no {' or '.join(sorts)} {term.value!r}{close}")
        return term


def parse_question(text: str) -> tuple[Literal, ...]:
    """A rule's body, as typed on the command line."""
    try:
        statements = parse(f":- {text.strip().removesuffix('.')}.", "").statements
    except RuleError as error:
        cause = str(error).split("\n")[0].split(": ", 1)[-1]
        raise UsageError(f"cannot read the question {text!r}: {cause}") from None
    if len(statements) != 1 or len(statements[0].rules) != 1:
        raise UsageError(f"cannot read the question {text!r}: ask one thing, with commas between its parts")
    return statements[0].rules[0].body
