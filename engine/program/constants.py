"""`#const` definitions, and the values that the caller gives them."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace

from irlog.errors import RuleError, UsageError
from irlog.facts.terms import Symbol
from irlog.program.source import parse
from irlog.program.syntax import Constant, Rule, Statement, Term, Variable, rewritten


class Constants:
    """A later file's definition wins over an earlier one's, and the caller's over both."""

    def __init__(self, definitions: Iterable[Mapping[str, tuple[Term, str]]], given: Mapping[str, str]) -> None:
        self._definitions = {name: value for file in definitions for name, value in file.items()}
        self._definitions |= {name: _parse_value(name, value) for name, value in given.items()}

    @property
    def text(self) -> str:
        return "".join(f"#const {name}={text}. " for name, (_, text) in self._definitions.items())

    def substituted(self, statement: Statement) -> Statement:
        if not any(name in statement.text for name in self._definitions):
            return statement
        rules = (
            Rule(
                rule.head and replace(rule.head, arguments=tuple(map(self._term, rule.head.arguments))),
                tuple(rewritten(literal, self._term) for literal in rule.body),
            )
            for rule in statement.rules
        )
        return replace(statement, rules=tuple(rules))

    def _term(self, term: Term, expanding: tuple[str, ...] = ()) -> Term:
        match term:
            case Constant(Symbol(name, (), False)) if name in self._definitions:
                if name in expanding:
                    raise RuleError(f"the constant {name} is defined in terms of itself")
                return self._term(self._definitions[name][0], (*expanding, name))
            case Constant() | Variable():
                return term
            case _:
                return replace(term, arguments=tuple(self._term(inner, expanding) for inner in term.arguments))


def _parse_value(name: str, value: str) -> tuple[Term, str]:
    problem = UsageError(
        f"cannot set the constant {name}={value}: it takes a lower-case name, and an integer, "
        'a lower-case word or a "quoted string"'
    )
    if not re.fullmatch(r"_*[a-z][A-Za-z0-9_']*", name):
        raise problem
    try:
        source = parse(f"#const {name}={value}.", "-c")
    except RuleError:
        raise problem from None
    if source.statements or source.includes or list(source.constants) != [name]:
        raise problem
    return source.constants[name]
