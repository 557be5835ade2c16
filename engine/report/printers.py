"""Printing results: tables for people, JSON and CSV for programs."""

from __future__ import annotations

import csv
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, TextIO

from irlog.report.naming import Cell, Row, cell_text
from irlog.report.printable import printable
from irlog.report.tables import counted, table_lines, tree_lines

if TYPE_CHECKING:
    from irlog.inquiry.queries import Answers
    from irlog.result import Result

MOST_LINES = {True: 40, False: 10_000}
"""Of one table, on a terminal and off it."""
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "'")
_PROFILE_HEADINGS = ("Seconds", "Rows", "Relations", "Place", "Pass")


@dataclass
class Sheet:
    """All that is printed for one input. A run that was stopped has no result."""

    name: str
    result: Result | None
    proofs: dict[str, str] = field(default_factory=dict)
    answers: dict[str, Answers] = field(default_factory=dict)

    @property
    def profile(self) -> list[tuple[float, int, str, str, str]]:
        profile = self.result.clock.profile if self.result else None
        rows = [(round(seconds, 6), rows, *rest, task) for (task, *rest), (seconds, rows) in (profile or {}).items()]
        return sorted(rows, reverse=True)  # type: ignore[arg-type]


def print_table(sheet: Sheet, out: TextIO, on_terminal: bool) -> None:
    """The answers to questions take the place of the relations."""
    result = sheet.result
    if result and not (sheet.proofs or sheet.answers):
        print(_headline(sheet), file=out)
        for each in result.passes:
            source = f"({each.rules}, on {each.solver})"
            if each.tree is not None:
                lines = tree_lines(each.tree)
                _block(f"{counted(len({row[0] for row in each.tree}), 'node')} {source}", lines, out, on_terminal)
            for name, rows in each.relations.items():
                if each.tree is None or name in each.start.program.asked:
                    _table(f"{name}: {counted(len(rows), 'row')} {source}", each.headings[name], rows, out, on_terminal)
    _print_inquiries(sheet, out, on_terminal)


def print_changes(earlier: Sheet, sheet: Sheet, out: TextIO, on_terminal: bool) -> None:
    assert earlier.result and sheet.result
    before, after = (dict.fromkeys(_atoms(each)) for each in (earlier.result, sheet.result))
    changes = [f"- {atom}" for atom in before if atom not in after] + [
        f"+ {atom}" for atom in after if atom not in before
    ]
    _block(f"{_headline(sheet)}; {counted(len(changes), 'row')} changed", changes, out, on_terminal)
    _print_inquiries(sheet, out, on_terminal)


def print_json(sheet: Sheet, out: TextIO, on_terminal: bool) -> None:
    report: dict[str, object] = {"input": sheet.name}
    if result := sheet.result:
        report |= {
            "ops_before": result.ops_before,
            "ops_after": result.ops_after,
            "passes": [
                {"rules": each.rules, "solver": each.solver, "relations": each.relations} for each in result.passes
            ],
            "seconds": {stage: round(seconds, 6) for stage, seconds in result.seconds.items()},
        }
    asked = {
        "why": sheet.proofs,
        "queries": {body: answers._asdict() for body, answers in sheet.answers.items()},
        "profile": [dict(zip(map(str.lower, _PROFILE_HEADINGS), row)) for row in sheet.profile],
    }
    print(json.dumps(report | {key: content for key, content in asked.items() if content}), file=out)


def print_csv(sheet: Sheet, out: TextIO, on_terminal: bool) -> None:
    """One line for each row: the input, the rules, the relation, then its cells. There is no header."""
    passes = sheet.result.passes if sheet.result and not (sheet.proofs or sheet.answers) else []
    tables: list[tuple[str, str, Sequence[Sequence[Cell | float]]]] = [
        *((each.rules, name, rows) for each in passes for name, rows in each.relations.items()),
        *(("query", body, answers.rows) for body, answers in sheet.answers.items()),
        *(("why", atom, [[proof]]) for atom, proof in sheet.proofs.items()),
        ("profile", "stratum", sheet.profile),
    ]
    csv.writer(out).writerows(map(_inert, (sheet.name, *label, *row)) for *label, rows in tables for row in rows)


PRINTERS = {"table": print_table, "json": print_json, "csv": print_csv}


def atom_lines(result: Result) -> list[str]:
    """Each shown row as an atom, and then the ops that are left if any were edited."""
    edited = result.graph and result.original and result.graph.state != result.original.state
    ops = result.graph.ops.values() if result.graph and edited else ()
    left = (f"{op.name}: {_listed(op.results)} = {op.kind}({_listed(op.operands)})" for op in ops)
    return [printable(line) for line in (*_atoms(result), *["leaves:"] * bool(edited), *left)]


def _listed(values: Sequence[str | None]) -> str:
    return ", ".join(value or "-" for value in values)


def _atoms(result: Result) -> Iterator[str]:
    for each in result.passes:
        for name, rows in each.relations.items():
            yield from (f"{name}({', '.join(map(cell_text, row))})" for row in rows)


def _headline(sheet: Sheet) -> str:
    result = sheet.result
    counts = f": {result.ops_before:,} ops -> {result.ops_after:,}" if result and result.graph else ""
    return printable(sheet.name) + counts


def _print_inquiries(sheet: Sheet, out: TextIO, on_terminal: bool) -> None:
    for proof in sheet.proofs.values():
        out.writelines(f"{printable(line)}\n" for line in proof.split("\n"))
    for body, (variables, rows) in sheet.answers.items():
        verdict = counted(len(rows), "row") if variables else "yes" if rows else "no"
        _table(f"{body}: {verdict}", variables, rows, out, on_terminal)
    if sheet.result and sheet.result.clock.profile is not None:
        stages = ", ".join(f"{stage} {seconds:.3f}" for stage, seconds in sheet.result.seconds.items())
        rows = [(f"{seconds:.4f}", f"{count:,}", *rest) for seconds, count, *rest in sheet.profile]
        _table(f"profile, in seconds: {stages}", _PROFILE_HEADINGS, rows, out, on_terminal)


def _table(title: str, headings: Sequence[str], rows: Sequence[Row], out: TextIO, on_terminal: bool) -> None:
    listed = rows[: MOST_LINES[on_terminal]]
    _write(title, table_lines(headings, listed), len(rows) - len(listed), out)


def _block(title: str, lines: Sequence[str], out: TextIO, on_terminal: bool) -> None:
    listed = lines[: MOST_LINES[on_terminal]]
    _write(title, listed, len(lines) - len(listed), out)


def _write(title: str, lines: Sequence[str], more: int, out: TextIO) -> None:
    rest = [f"... and {more:,} more; --format csv has them all"] if more else []
    out.write("".join(f"{printable(line)}\n" for line in ("", title, *lines, *rest)))


def _inert(cell: Cell | float) -> float | str:
    """An apostrophe in front keeps a spreadsheet from taking text for a formula."""
    if isinstance(cell, int | float):
        return cell
    text = cell_text(cell).replace("\0", "\\0")
    return f"'{text}" if text.startswith(_FORMULA_STARTS) else text
