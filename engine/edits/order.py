"""Keeping the order that ran through ops that are deleted, merged or bypassed."""

import numpy as np

from irlog.graph.columns import NONE, Column, Lists, column, distinct, flags
from irlog.graph.model import Graph


def carried_order(before: Graph, edited: Graph, merged_into: Column) -> Lists:
    """The `after` lists of the edited graph.

    An op that was ordered after another, by a path with an `after` edge on it, still is.
    """
    if not len(before.after.items):
        return before.after
    count, operands, alive = len(before.alive), before.operands, edited.alive
    later, earlier = merged_into[before.after.owners], merged_into[before.after.items]
    keep = (later != earlier) | (before.after.owners == before.after.items)
    ordered = Lists.of_pairs(count, later[keep], earlier[keep])

    producers = np.append(merged_into, NONE)[np.append(before.producer, NONE)[operands.items]]
    reads = before.reads & (producers != NONE)
    inner = np.flatnonzero(before.alive & ~alive & (before.outline.op_owner != NONE))
    owners = merged_into[before.outline.op_owner[inner]]
    inner, owners = inner[~alive[owners]], owners[~alive[owners]]  # An op and its contents go as one.
    feeding = Lists.of_pairs(
        count,
        np.concatenate([operands.owners[reads], inner, owners]),
        np.concatenate([producers[reads], owners, inner]),
    )
    rewired = reads & edited.reads & (np.append(edited.producer, NONE)[edited.operands.items] != producers)
    bypassed = Lists.of_pairs(count, operands.owners[rewired], producers[rewired])
    search = _Search(ordered, feeding, alive, ~alive | flags(count, bypassed.items))

    affected = distinct(np.concatenate([ordered.owners[~alive[ordered.items]], bypassed.owners]))
    added = [
        (op, ancestor)
        for op in affected[alive[affected]].tolist()
        for start in [*((each, True) for each in ordered[op]), *((each, False) for each in bypassed[op])]
        for ancestor in search.survivors(start)
        if ancestor != op
    ]
    standing = ordered.where(alive[ordered.owners] & alive[ordered.items])
    pairs = column(list(dict.fromkeys([*zip(standing.owners.tolist(), standing.items.tolist()), *added]))).reshape(
        -1, 2
    )
    return Lists.of_pairs(count, pairs[:, 0], pairs[:, 1])


class _Search:
    """Walks back through passed-over ops. A state is an op, and whether the path has met an `after` edge."""

    def __init__(self, ordered: Lists, feeding: Lists, alive: Column, passed: Column) -> None:
        self._ordered, self._feeding, self._alive, self._passed = ordered, feeding, alive, passed
        self._found: dict[tuple[int, bool], list[int]] = {}

    def survivors(self, start: tuple[int, bool]) -> list[int]:
        if start not in self._found:
            found: set[int] = set()
            seen, pending = {start}, [start]
            while pending:
                op, is_ordered = state = pending.pop()
                if state in self._found:
                    found.update(self._found[state])
                elif is_ordered and self._alive[op]:
                    found.add(op)
                elif self._passed[op]:
                    steps = {(each, True) for each in self._ordered[op]}
                    steps |= {(each, is_ordered) for each in self._feeding[op]}
                    pending += steps - seen
                    seen |= steps
            self._found[start] = sorted(found)
        return self._found[start]
