"""Printing results: tables for people, JSON and CSV for programs."""

import csv
import json
from typing import TextIO

from irlog.api import Result
from irlog.report.naming import Cell

ROWS_ON_A_TERMINAL = 40
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "'")


def print_table(name: str, result: Result, out: TextIO) -> None:
    print(
        printable(name) + (f": {result.ops_before:,} ops -> {result.ops_after:,}" if result.graph else ""),
        file=out,
    )
    for each in result.passes:
        for relation, rows in each.relations.items():
            count = f"{len(rows):,} row{'s' * (len(rows) != 1)}"
            print(f"\n{relation}: {count} ({printable(each.rules)}, on {each.solver})", file=out)
            listed = rows[:ROWS_ON_A_TERMINAL] if out.isatty() else rows
            if any(listed):
                from tabulate import tabulate

                cells = [[printable(_text(cell)) for cell in row] for row in listed]
                print(tabulate(cells, each.headings.get(relation, ()), disable_numparse=True), file=out)
            if len(listed) < len(rows):
                print(f"... and {len(rows) - len(listed):,} more; pipe the output to see them all", file=out)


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


def _text(cell: Cell) -> str:
    return f"({','.join(map(_text, cell))})" if isinstance(cell, tuple) else str(cell)


def _inert(cell: Cell) -> int | str:
    """An apostrophe in front keeps a spreadsheet from taking text for a formula."""
    if isinstance(cell, int):
        return cell
    text = _text(cell)
    return f"'{text}" if text.startswith(_FORMULA_STARTS) else text
