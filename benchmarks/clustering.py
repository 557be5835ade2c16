"""`clusters` as the graph grows, with one condition for each 100 ops."""

from functools import partial
from pathlib import Path

import irlog
from benchmarks.graphs import conditionals
from benchmarks.measure import best, table


def run(work: Path, ops: int) -> None:
    rows = []
    for size in ops // 100, ops // 10, ops:
        graph = conditionals(size)
        seconds, result = best(partial(irlog.analyze, graph, "clusters", "native"), 2)
        clusters = len({cluster for _, cluster in result.relations["cluster"]})
        rows.append((graph.op_count, size // 100, clusters, seconds, 1e6 * seconds / graph.op_count))
    table("Clustering, through the API", ["Ops", "Conditions", "Clusters", "Seconds", "µs per op"], rows)
