"""Printing results: tables for people, JSON and CSV for programs."""

import csv
import json
from collections.abc import Sequence
from typing import TextIO

from irlog.api import Result
from irlog.report.naming import Cell, Row

ROWS_ON_A_TERMINAL = 40
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "'")


def print_table(name: str, result: Result, out: TextIO) -> None:
    print(
        printable(name) + (f": {result.ops_before:,} ops -> {result.ops_after:,}" if result.graph else ""),
        file=out,
    )
    for each in result.passes:
        source = f"({printable(each.rules)}, on {each.solver})"
        if each.tree is not None:
            print(f"\n{_count(len({row[0] for row in each.tree}), 'node')} {source}", file=out)
            _print_lines(_tree_lines(each.tree), out)
        for relation, rows in each.relations.items():
            if each.tree is None or relation in each.asked:
                print(f"\n{relation}: {_count(len(rows), 'row')} {source}", file=out)
                print_rows(rows, each.headings[relation], out)


def print_rows(rows: Sequence[Row], headings: Sequence[str], out: TextIO) -> None:
    listed = rows[:ROWS_ON_A_TERMINAL] if out.isatty() else rows
    if any(listed):
        from tabulate import tabulate

        cells = [[printable(cell_text(cell)) for cell in row] for row in listed]
        print(tabulate(cells, headings, disable_numparse=True), file=out)
    _print_rest(len(rows) - len(listed), out)


def _print_lines(lines: list[str], out: TextIO) -> None:
    listed = lines[:ROWS_ON_A_TERMINAL] if out.isatty() else lines
    out.writelines(f"{printable(line)}\n" for line in listed)
    _print_rest(len(lines) - len(listed), out)


def _print_rest(count: int, out: TextIO) -> None:
    if count:
        print(f"... and {count:,} more; pipe the output to see them all", file=out)


def _tree_lines(rows: Sequence[Row]) -> list[str]:
    """A parent that is no node itself is a root."""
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


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def print_json(name: str, result: Result, out: TextIO) -> None:
    report = {
        "input": name,
        "ops_before": result.ops_before,
        "ops_after": result.ops_after,
        "passes": [{"rules": each.rules, "solver": each.solver, "relations": each.relations} for each in result.passes],
        "seconds": {stage: round(seconds, 6) for stage, seconds in result.seconds.items()},
    }
    print(json.dumps(report), file=out)


def print_csv(name: str, result: Result, out: TextIO) -> None:
    """One line for each row: the input, the rules, the relation, then its cells. There is no header."""
    csv.writer(out).writerows(
        map(_inert, (name, each.rules, relation, *row))
        for each in result.passes
        for relation, rows in each.relations.items()
        for row in rows
    )


PRINTERS = {"table": print_table, "json": print_json, "csv": print_csv}


def printable(text: str) -> str:
    """Control characters in a name must not move the cursor."""
    return text if text.isprintable() else "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)


def cell_text(cell: Cell) -> str:
    return f"({','.join(map(cell_text, cell))})" if isinstance(cell, tuple) else str(cell)


def _inert(cell: Cell) -> int | str:
    """An apostrophe in front keeps a spreadsheet from taking text for a formula."""
    if isinstance(cell, int):
        return cell
    text = cell_text(cell)
    return f"'{text}" if text.startswith(_FORMULA_STARTS) else text
