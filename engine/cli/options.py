"""The command line."""

import argparse

from irlog.program import library
from irlog.solvers import SOLVERS

FORMATS = ("table", "json", "csv")


def parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="analyze",
        usage="analyze INPUT... --rules NAME|FILE [-o PATH] [options]",
        description="Run compiler passes that are written as logic rules.",
        epilog="Exit status: 0 done; 1 a rule reported an error, or a check failed; 2 bad usage, input or rule file.",
    )
    add = parser.add_argument
    add("inputs", nargs="*", metavar="INPUT", help="a graph, a folder of graphs, or a folder of .facts files")
    passes = ", ".join(library.passes())
    add("--rules", action="append", default=[], metavar="NAME|FILE", help=f"a pass: your own .lp file, or {passes}")
    add("-o", "--output", metavar="PATH", help="write the graph here; with several inputs, a folder")
    add("--show", action="append", default=[], metavar="PREDICATE", help="also report this relation")
    add("-c", "--const", action="append", default=[], type=_pair, metavar="NAME=VALUE", help="set a #const")
    add("--with", dest="extras", action="append", default=[], metavar="FILE", help="join rules to every pass")
    add("--outputs", action="extend", type=_names, metavar="NAME,...", help="the values to keep as outcasts")
    add("--format", type=str.lower, choices=FORMATS, default="table", help="how to report (default: table)")
    add("--solver", type=str.lower, choices=SOLVERS, default="auto", help="default: auto, by the input's size")
    add("--patience", type=_amount, default=1, metavar="TIMES", help="scale the limits on recursion; 0 lifts them")

    add = parser.add_argument_group("checking a rewrite").add_argument
    add("--check", action="store_true", help="run the program before and after, and write only if they agree")
    add("--inputs", dest="feeds", metavar="FILE.npz", help="the inputs to run on; others are generated")
    add("--tolerance", type=_amount, default=0, help="how far floats may differ (default: not by a bit)")

    add = parser.add_argument_group("writing rules").add_argument
    add("--list", nargs="?", const="", metavar="WORD", help="list the passes and relations, or those with the word")
    add("--copy", metavar="NAME", help="copy a shipped rule file to NAME.lp, or to -o")
    add("--why", action="append", default=[], metavar="ATOM", help="explain why an atom holds, or does not")
    add("--query", action="append", default=[], metavar="BODY", help="ask a one-off question: 'kind(Op, \"Conv\")'")
    add("--watch", action="store_true", help="run again whenever a rule file is saved, and show what changed")
    add("--profile", action="store_true", help="give time and rows for each stratum")
    add("--report", metavar="FILE", help="draw the graph and the edits, as .html or .dot")
    add("--dump", metavar="FILE", help="write facts and rules as one program for stock clingo")
    add("--export-facts", metavar="FOLDER", help="write facts and shown relations as .facts files")
    add("--test", action="store_true", help="run the .lptest files, or folders of them, that are given as inputs")
    add("--update", action="store_true", help="the same, but rewrite what they expect")

    add = parser.add_argument_group("many inputs").add_argument
    add("-j", "--jobs", type=_count, default=1, metavar="N", help="how many to work on at once")
    add("--skip-done", action="store_true", help="skip inputs that an earlier run finished, if nothing has changed")
    add("--scheduler", metavar="ADDRESS", help="run on this Dask cluster, whose workers see the same files")

    add = parser.add_argument_group("questions for --rules equivalence").add_argument
    add("--compare", nargs=2, action="append", metavar=("A", "B"), help="two ops or two blocks; may be repeated")
    add("--deep", action="store_true", help="compare operands by their producers")
    add(
        "--map", action="append", default=[], type=_pair, metavar="LEFT=RIGHT", help="pair two operands; implies --deep"
    )
    return parser


def _pair(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"{text!r} is not of the form NAME=VALUE")
    return name.strip(), value.strip()


def _names(text: str) -> list[str]:
    return [name.strip() for name in text.split(",") if name.strip()]


def _amount(text: str) -> float:
    try:
        if (amount := float(text)) >= 0:
            return amount
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"{text!r} is not a number from 0 up")


def _count(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 1 up")
    return int(text)
