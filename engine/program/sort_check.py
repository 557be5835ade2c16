"""Joins that the sorts of their columns show to be mistakes."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from typing import TypeAlias

import rustworkx

from irlog.facts.terms import Symbol, text
from irlog.program.link import Program
from irlog.program.sorts import ENTITIES, STATED, Possible, Sorts, describe, infer_sorts
from irlog.program.syntax import (
    Aggregate,
    Atom,
    Comparison,
    Constant,
    Literal,
    Location,
    Negation,
    Rule,
    Statement,
    Term,
    Variable,
    atoms,
    terms,
    variables,
)

Remark: TypeAlias = tuple[Location, str, str | None]
"""A place, a message, and the word there to point at."""
_WORDS = ENTITIES | STATED | {"string", "symbol"}
_JSON_WORDS = [Symbol("true"), Symbol("false"), Symbol("null")]


def sort_clashes(program: Program, statements: Iterable[Statement]) -> Iterator[Remark]:
    sorts = infer_sorts(program, whole=True)
    for statement in map(program.constants.substituted, statements):
        for rule in statement.rules:
            yield from rule_clashes(program, sorts, rule, statement.location)


def rule_clashes(program: Program, sorts: Sorts, rule: Rule, location: Location) -> Iterator[Remark]:
    yield from _in_body(program, sorts, rule.body, {}, location)
    if rule.head and rule.head.predicate in program.declarations:
        scope = sorts.scope(rule.body, {})
        for index, term in enumerate(rule.head.arguments):
            wanted, found = sorts.column(rule.head.predicate, index), sorts.possible(term, scope)
            numbered = wanted <= ENTITIES and found == {"int"} and isinstance(term, Variable | Constant)
            if sorts.is_fixed(rule.head.predicate, index) and (numbered or _clash(wanted, found)):
                yield _misplaced(rule.head, index, wanted, found, location)


def _in_body(
    program: Program, sorts: Sorts, body: Sequence[Literal], outer: dict[str, Possible], location: Location
) -> Iterator[Remark]:
    seen = dict(outer)
    for atom in (each for each in body if isinstance(each, Atom)):
        for index, term in enumerate(atom.arguments):
            wanted = sorts.column(atom.predicate, index)
            found = seen.setdefault(term.name, wanted) if isinstance(term, Variable) else sorts.possible(term, {})
            bare = isinstance(term, Constant) and "symbol" in found and term.value not in _JSON_WORDS
            if bare and atom.predicate in program.inputs and "string" in wanted:
                wanted = frozenset(["string"])
            if _clash(wanted, found):
                yield _misplaced(atom, index, wanted, found, location)
    scope = sorts.scope(body, outer)
    for literal in body:
        if isinstance(literal, Negation):
            yield from _in_body(program, sorts, literal.body, scope, location)
        elif isinstance(literal, Aggregate):
            for element in literal.elements:
                yield from _in_body(program, sorts, element.body, scope, location)
        elif isinstance(literal, Comparison) and literal.operator in ("=", "!=") and variables(terms(literal)):
            left, right = (sorts.possible(side, scope) for side in terms(literal))
            if _clash(left, right):
                advice = _advice(literal.right, left) or _advice(literal.left, right)
                yield location, f"{describe(left)} is compared with {describe(right)}{advice}", _word(literal.right)


def _clash(one: Possible, other: Possible) -> bool:
    """The user's own strings and constants may meet as they please."""
    return bool(one and other and one | other <= _WORDS and not one & other and not (one & STATED and other & STATED))


def _misplaced(atom: Atom, index: int, wanted: Possible, found: Possible, location: Location) -> Remark:
    term = atom.arguments[index]
    message = f"argument {index + 1} of {atom.predicate} must be {describe(wanted)}, not {describe(found)}"
    if isinstance(term, Variable) and wanted | found == {"op", "value"}:
        message += "; result(Op, _, Value) goes from one to the other"
    return atom.location or location, message + _advice(term, wanted), _word(term)


def _advice(term: Term, wanted: Possible) -> str:
    match term:
        case Constant(Symbol(name, ())) if "string" in wanted:
            return f'; write "{name}"'
        case Constant(str(name) | Symbol(name, ())) if wanted <= ENTITIES:
            return f"; find it with {min(map(str, wanted))}_name(X, {text(name)})"
        case Constant(str(name)) if "symbol" in wanted:
            return "; leave out the quotes"
    return ""


def _word(term: Term) -> str | None:
    return term.name if isinstance(term, Variable) else text(term.value) if isinstance(term, Constant) else None


def cross_products(program: Program, statements: Iterable[Statement]) -> Iterator[Remark]:
    """Rules that join two relations as large as the input, with nothing to connect them."""
    sorts, large = infer_sorts(program, whole=True), _large(program)
    for statement in statements:
        for rule in statement.rules:
            joined = [
                atom
                for atom in rule.body
                if isinstance(atom, Atom) and atom.predicate in large and not _picks_one(atom)
                for scope in [sorts.scope([atom], {})]
                if any(name[0].isupper() and (not program.on_graph or each & ENTITIES) for name, each in scope.items())
            ]
            part = _parts(rule.body) if len(joined) > 1 else {}
            for one, other in combinations(joined, 2):
                if part[one] != part[other]:
                    message = (
                        f"{one.name} and {other.name} share no variable, so each row of one meets all of the other"
                    )
                    yield other.location or statement.location, f"{message}; is a join missing?", None
                    break


def _picks_one(atom: Atom) -> bool:
    return atom.name.endswith("_name") and isinstance(atom.arguments[-1], Constant)


def _large(program: Program) -> set[object]:
    """The predicates whose rows come one by one from the input's, and not only through aggregates."""
    large: set[object] = set(program.inputs)
    rules = [rule for statement in program.every for rule in statement.rules]
    while more := {
        rule.head.predicate
        for rule in rules
        if rule.head and rule.head.predicate not in large
        if any(positive and atom.predicate in large and not _picks_one(atom) for atom, positive in atoms(rule.body))
    }:
        large |= more
    return large


def _parts(body: Sequence[Literal]) -> dict[Literal, int]:
    """For each literal, a number that it shares with those that variables connect it to."""
    graph: rustworkx.PyGraph[Literal, None] = rustworkx.PyGraph()
    graph.add_nodes_from(body)
    names = [set(variables(terms(literal))) for literal in body]
    graph.add_edges_from_no_data([(i, j) for i, j in combinations(range(len(body)), 2) if names[i] & names[j]])
    return {body[node]: min(part) for part in rustworkx.connected_components(graph) for node in part}
