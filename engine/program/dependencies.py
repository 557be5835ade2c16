"""Which predicates depend on which: strata, and what a goal needs."""

from collections.abc import Collection, Iterable, Sequence

import rustworkx

from irlog.facts.tables import Predicate
from irlog.program.syntax import Rule, Statement, atoms

_CONSTRAINTS = Predicate("#constraints", 0)


class Dependencies:
    def __init__(self, rules: Iterable[Rule]) -> None:
        self._graph: rustworkx.PyDiGraph[Predicate, None] = rustworkx.PyDiGraph(multigraph=False)
        self._nodes: dict[Predicate, int] = {}
        for rule in rules:
            head = self._node(rule.head.predicate if rule.head else _CONSTRAINTS)
            for atom, _ in atoms(rule.body):
                self._graph.add_edge(head, self._node(atom.predicate), None)
        self.strata = [
            sorted(self._graph[node] for node in component)
            for component in rustworkx.strongly_connected_components(self._graph)
        ]
        """Groups of predicates that depend on each other, each after all that it depends on."""
        self._stratum = {predicate: index for index, group in enumerate(self.strata) for predicate in group}

    def stratum(self, predicate: Predicate) -> list[Predicate]:
        return self.strata[self._stratum[predicate]]

    def needed_by(self, goals: Iterable[Predicate]) -> set[Predicate]:
        """The goals, and all that they or the constraints depend on."""
        nodes = {self._node(goal) for goal in (*goals, _CONSTRAINTS)}
        needed = nodes.union(*(rustworkx.descendants(self._graph, node) for node in nodes))
        return {self._graph[node] for node in needed}

    def unstratified(self, statement: Statement) -> Predicate | None:
        """A predicate that the statement both feeds and reads through a negation or an aggregate."""
        for rule in statement.rules:
            for atom, positive in atoms(rule.body):
                if rule.head and not positive and self._stratum[atom.predicate] == self._stratum[rule.head.predicate]:
                    return atom.predicate
        return None

    def _node(self, predicate: Predicate) -> int:
        if predicate not in self._nodes:
            self._nodes[predicate] = self._graph.add_node(predicate)
        return self._nodes[predicate]


def relevant(statements: Sequence[Statement], goals: Collection[Predicate]) -> list[Statement]:
    """The statements that can affect the goals, or whether there is an answer at all."""
    dependencies = Dependencies(rule for statement in statements for rule in statement.rules)
    deciding = [
        statement.beyond is not None or dependencies.unstratified(statement) is not None for statement in statements
    ]
    roots = {predicate for statement, keep in zip(statements, deciding) if keep for predicate in statement.defines}
    roots |= {Predicate(name.removeprefix("-"), arity) for name, arity in roots}
    while True:  # A statement with a pool in its head can define several predicates.
        needed = dependencies.needed_by({*goals, *roots})
        kept = [each for each in statements if not each.defines or each.defines & needed]
        roots = needed.union(*(statement.defines for statement in kept))
        if roots == needed:
            return kept
