"""`loops` and `simplify` on real C and C++ programs, against LLVM's `opt`: answers, removals, and the whole process."""

import json
import re
import subprocess
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from benchmarks import c_programs
from benchmarks.measure import ANALYZE, agree, process, table

PROGRAMS = {
    "SQLite, -O2": c_programs.sqlite_ir,
    "SQLite, mem2reg": c_programs.sqlite_unoptimised_ir,
    "zlib, -O2": c_programs.zlib_ir,
    "C++, -g -O2": lambda work: c_programs.cpp_ir(work, optimised=True),
    "C++, -g mem2reg": lambda work: c_programs.cpp_ir(work, optimised=False),
}


class Loop(NamedTuple):
    header: str
    depth: int
    blocks: frozenset[str]
    latches: frozenset[str]
    exiting: frozenset[str]


class Loops(NamedTuple):
    irreducible: set[str]
    """The functions that have a cycle with several entries."""
    natural: set[Loop]
    """Those of the other functions."""


def run(work: Path, ops: int) -> None:
    answers, times = [], []
    for name, make in PROGRAMS.items():
        path, output = make(work), work / "simplified.ll"
        found = our_loops(path)
        agree(f"loops of {name}", found, llvm_loops(path))
        simplify = process(ANALYZE, path, "--rules", "simplify", "-o", output, "--format", "json")
        report = json.loads(simplify.output)
        before, after = report["ops_before"], report["ops_after"]
        agree(f"dce after simplify on {name}", after, instructions_after(output, "dce"))
        theirs = [before - instructions_after(path, passes) for passes in ("adce", "early-cse")]
        answers.append((name, before, len(found.natural), len(found.irreducible), before - after, *theirs))
        loops = process(ANALYZE, path, "--rules", "loops", "--format", "json")
        opt = process("opt-22", "-S", "-passes=early-cse,adce", path, "-o", work / "early-cse.ll")
        figures = [(each.seconds, each.seconds / opt.seconds, each.megabytes) for each in (loops, simplify)]
        times.append((name, opt.seconds, *figures[0], *figures[1]))
    counts = ["Instructions", "Loops compared", "Irreducible functions"]
    table("LLVM programs", ["Program", *counts, "simplify removes", "adce removes", "early-cse removes"], answers)
    columns = [f"{rules} ({unit})" for rules in ("loops", "simplify") for unit in ("s", "times opt", "MB")]
    table("LLVM programs, whole process", ["Program", "opt early-cse,adce (s)", *columns], times)


def our_loops(path: Path) -> Loops:
    command = [
        ANALYZE,
        path,
        "--rules",
        "loops",
        "--format",
        "json",
        "--show=latch",
        "--show=loop_depth",
        "--show=exits",
    ]
    found = json.loads(subprocess.check_output(command))["passes"][0]["relations"]
    blocks = defaultdict(set)
    for relation in "in_loop", "latch", "exits":
        for block, header in found[relation]:
            blocks[relation, header].add(block)
    irreducible = {_function(header) for (header,) in found["irreducible"]}
    natural = {
        Loop(header, depth, *(frozenset(blocks[relation, header]) for relation in ("in_loop", "latch", "exits")))
        for header, depth in found["loop_depth"]
        if _function(header) not in irreducible
    }
    return Loops(irreducible, natural)


def llvm_loops(path: Path) -> Loops:
    irreducible = {name for name, text in _printed(path, "cycles") if re.search(r"entries\([^) ]+ ", text)}
    natural = set()
    for function, text in _printed(path, "loops"):
        for depth, listed in re.findall(r"Loop at depth (\d+) containing: (.*)", text):
            marks = {f"{function}/{each.partition('<')[0]}": each for each in listed.split(",")}
            (header,), latches, exiting = (
                frozenset(block for block in marks if mark in marks[block])
                for mark in ("<header>", "<latch>", "<exiting>")
            )
            if function not in irreducible:
                natural.add(Loop(header, int(depth), frozenset(marks), latches, exiting))
    return Loops(irreducible, natural)


def instructions_after(path: Path, passes: str) -> int:
    text = subprocess.check_output(["opt-22", "-S", f"-passes={passes}", path], text=True)
    return len(re.findall(r"^  [%a-z]", text, re.MULTILINE))


def _printed(path: Path, analysis: str) -> list[tuple[str, str]]:
    command = ["opt-22", "-disable-output", f"-passes=print<{analysis}>", str(path)]
    text = subprocess.run(command, check=True, capture_output=True, text=True).stderr
    parts = re.split(r"^(?:Loop info|CycleInfo) for function:? '?([^'\n]*)'?:?$", text, flags=re.MULTILINE)
    return list(zip(parts[1::2], parts[2::2]))


def _function(block: str) -> str:
    return block.rpartition("/%")[0]
