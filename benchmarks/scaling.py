"""The whole `analyze` process on graph JSON, reading and writing included, as the input grows tenfold."""

from pathlib import Path

from benchmarks.graphs import SHAPES, saved
from benchmarks.measure import ANALYZE, process, table


def run(work: Path, ops: int) -> None:
    rows = []
    for rules in "liveness", "cse":
        for shape, make in SHAPES.items():
            options = "--rules", rules, "--solver", "native", "--format", "json", "-o", work / "out.json"
            small, large = (process(ANALYZE, saved(make, size, work), *options, times=2) for size in (ops // 10, ops))
            rows.append((rules, shape, small.seconds, large.seconds, small.megabytes, large.megabytes))
    sizes = f"{ops // 10:,} ops", f"{ops:,} ops"
    table(
        "Whole native runs", ["Rules", "Graph", *(f"{size} ({unit})" for unit in ("s", "MB") for size in sizes)], rows
    )
