"""Driving a caller's transform over the loops that the `loops` rules accept."""

from collections.abc import Callable
from dataclasses import dataclass, field

from irlog.api import analyze, load
from irlog.result import Result

_SHOWN = ["latch", "loop_parent", "loop_depth", "outer_block"]


@dataclass
class Loop:
    """A loop, by the names of its blocks."""

    header: str
    depth: int
    parent: str | None = None
    blocks: list[str] = field(default_factory=list)
    """Those of inner loops too."""
    latches: list[str] = field(default_factory=list)
    exits: dict[str, str] = field(default_factory=dict)
    """For each block that leaves the loop, its outer block."""


def visit_loops(
    graph: object, transform: Callable[[Loop], object], exit_point: str = "all", solver: str = "auto"
) -> Result:
    """Call `transform` on each accepted loop, inner first. If it returns False, the loops around are skipped.

    The result has the final verdicts, with `declined` for those loops and `inner_loop` for the ones around them.
    """
    graph, constants = load(graph), {"exit_point": exit_point}
    result = analyze(graph, "loops", solver, constants=constants, show=_SHOWN)
    loops = _described(result)
    accepted = {str(header) for (header,) in result.relations["accepted"]}
    declined = []
    for loop in sorted(loops.values(), key=lambda loop: -loop.depth):
        if loop.header in accepted and (outcome := transform(loop)) is not None and not outcome:
            declined.append((loop.header,))
            outer = loop.parent
            while outer is not None:
                accepted.discard(outer)
                outer = loops[outer].parent
    if not declined:
        return result
    return analyze(graph, "loops", solver, constants=constants, show=_SHOWN, given={"declined_loop": declined})


def _described(result: Result) -> dict[str, Loop]:
    rows = {name: [tuple(map(str, row)) for row in found] for name, found in result.relations.items()}
    loops = {header: Loop(header, int(depth)) for header, depth in rows["loop_depth"]}
    for header, parent in rows["loop_parent"]:
        loops[header].parent = parent
    for block, header in rows["in_loop"]:
        loops[header].blocks.append(block)
    for block, header in rows["latch"]:
        loops[header].latches.append(block)
    for block, header, outer in rows["outer_block"]:
        loops[header].exits[block] = outer
    return loops
