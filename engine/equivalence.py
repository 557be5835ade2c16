"""Asking the `equivalence` rules whether two ops or two blocks are the same."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from irlog.api import Given, analyze, load
from irlog.errors import UsageError, suggestion
from irlog.facts.terms import Symbol
from irlog.graph.model import Graph
from irlog.result import PathLike

QUESTIONS = ("same_statements", "same_value")


class Query(NamedTuple):
    """With no `id_map`, operands from outside must be the very same. With one, even an empty one, those that
    it does not list are compared by their producers. It maps names of ops, or of values."""

    left: str | None
    right: str | None
    id_map: Mapping[str, str] | None = None
    question: str = "same_statements"


@dataclass(frozen=True)
class Difference:
    """The earliest two ops or blocks that keep a query's answer from being yes."""

    left: str | None
    right: str | None
    why: str


def same_statements(
    graph: object, a: str | None, b: str | None, id_map: Mapping[str, str] | None = None, solver: str = "auto"
) -> bool:
    """Whether two ops, or two blocks, are equal in kind, attributes, types, operands and regions."""
    return compare(graph, [Query(a, b, id_map)], solver) == [None]


def same_value(
    graph: object, a: str | None, b: str | None, id_map: Mapping[str, str] | None = None, solver: str = "auto"
) -> bool:
    """The same, and besides nothing in them can give different values when it runs twice."""
    return compare(graph, [Query(a, b, id_map, "same_value")], solver) == [None]


def compare(
    graph: object, queries: Sequence[Query], solver: str = "auto", *, with_rules: Sequence[PathLike] = ()
) -> list[Difference | None]:
    """Answer many queries in one solve: None for yes, and otherwise where the two first differ."""
    graph = load(graph)
    rows = analyze(graph, "equivalence", solver, with_rules=with_rules, given=query_facts(graph, queries))
    found = {row[0]: Difference(*map(str, row[1:])) for row in rows.relations["first_difference"]}
    return [
        Difference(left, right, "absent") if (left is None) != (right is None) else found.get(number)
        for number, (left, right, _, _) in enumerate(queries, 1)
    ]


def query_facts(graph: Graph, queries: Iterable[Query]) -> Given:
    """The queries as facts, numbered from 1."""
    ops, blocks = graph.ops.keys(), set(graph.outline.names["block"])
    operands = ops | set(graph.outline.names["value"])
    facts: dict[str, list[tuple[object, ...]]] = {"query": [], "query_deep": [], "query_map": []}
    for number, (left, right, id_map, question) in enumerate(queries, 1):
        _check_names([name for name in (left, right) if name is not None], ops | blocks, "op or block")
        if left is None or right is None:
            continue
        if not ({left, right} <= ops or {left, right} <= blocks):
            raise UsageError(f"cannot compare {left!r} with {right!r}: one is an op, and the other a block")
        facts["query"].append((number, Symbol(question), left, right))
        if id_map is not None:
            _check_names([*id_map, *id_map.values()], operands, "op or value")
            facts["query_deep"].append((number,))
            facts["query_map"] += [(number, *entry) for entry in id_map.items()]
    return facts


def _check_names(names: Iterable[str], known: set[str], what: str) -> None:
    for name in names:
        if name not in known:
            raise UsageError(f"there is no {what} {name!r}{suggestion(name, known)}")
