"""Choosing which values a graph returns."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from irlog.errors import UsageError, suggestion
from irlog.graph.columns import NONE, Lists, column
from irlog.graph.model import Graph
from irlog.graph.uses import homes


def with_outcasts(graph: Graph, names: Sequence[str]) -> Graph:
    """Make the named values the outcasts of the functions that define them. Other functions keep theirs."""
    outline, home = graph.outline, homes(graph)
    known = {outline.names["value"][value]: value for value in np.flatnonzero(graph.definitions).tolist()}
    if not names:
        raise UsageError("name at least one output")
    if not known.keys() >= set(names):  # An op's name stands for its results.
        results = {name: list(filter(None, graph.ops[name].results)) for name in names if name in graph.ops}
        names = [value for name in names for value in ([name] if name in known else results.get(name) or [name])]
    for name in names:
        if name not in known:
            raise UsageError(f"there is no value {name!r} to make an output{suggestion(name, known)}")
        if outline.block_owner[home[known[name]]] != NONE:
            raise UsageError(f"{name!r} cannot be an output: it is defined inside an op")
        if outline.block_function[home[known[name]]] in outline.op_callee.values():
            raise UsageError(f"{name!r} cannot be an output: it is defined in a function that others call")
    values = column([known[name] for name in dict.fromkeys(names)])
    functions = outline.block_function[home[values]]
    kept = outline.outcasts.where(~np.isin(outline.outcasts.owners, functions))
    outcasts = Lists.of_pairs(
        outline.count("function"),
        np.concatenate([kept.owners, functions]),
        np.concatenate([kept.items, values]),
    )
    return replace(graph, outline=replace(outline, outcasts=outcasts))
