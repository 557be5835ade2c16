"""Rows as lines of text."""

from collections.abc import Sequence

from irlog.report.naming import Cell, Row, cell_text
from irlog.report.printable import printable


def table_lines(headings: Sequence[str], rows: Sequence[Row]) -> list[str]:
    if not any(rows):
        return []
    from tabulate import tabulate

    cells = [[printable(cell_text(cell)) for cell in row] for row in rows]
    return tabulate(cells, headings, disable_numparse=True).split("\n")


def tree_lines(rows: Sequence[Row]) -> list[str]:
    """From rows (node, parent, detail). A parent that is no node itself is a root."""
    details: dict[Cell, list[str]] = {}
    children: dict[Cell, dict[Cell, None]] = {}
    for node, parent, detail in rows:
        details.setdefault(node, []).append(cell_text(detail))
        children.setdefault(parent, {})[node] = None
    lines = []
    pending = [(root, 0) for root in reversed(children) if root not in details or root in children[root]]
    while pending:
        node, depth = pending.pop()
        lines.append("  " * depth + cell_text(node) + (f": {', '.join(details[node])}" if depth else ""))
        pending += [(child, depth + 1) for child in reversed(children.pop(node, {}))]
    return lines


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
