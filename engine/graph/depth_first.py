"""The depth-first search of each control-flow graph, from its entry and in successor order."""

import numpy as np
import rustworkx

from irlog.graph.columns import Column, column, distinct
from irlog.graph.model import Outline


def depth_first(outline: Outline) -> tuple[Column, Column, Column]:
    """The reachable blocks, the number of each in preorder, and the last number in its subtree."""
    edges, root = outline.successors, outline.count("block")
    entries = distinct(outline.block_entry[outline.dominance.reachable])
    sources = np.concatenate([np.full(len(entries), root), edges.owners]).tolist()
    targets = np.concatenate([entries, edges.items]).tolist()
    flow: rustworkx.PyDiGraph[None, None] = rustworkx.PyDiGraph()
    flow.add_nodes_from([None] * (root + 1))
    flow.add_edges_from_no_data(list(zip(sources, targets)))
    tree = list(rustworkx.digraph_dfs_edges(flow, root))
    size = [1] * (root + 1)
    for parent, child in reversed(tree):
        size[parent] += size[child]
    blocks = column([child for _, child in tree])
    numbers = np.arange(len(blocks))
    return blocks, numbers, numbers + column(size)[blocks] - 1
