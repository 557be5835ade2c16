"""`simplify` on zlib imported to MLIR, and on ten times as much, against `mlir-opt --cse`."""

import re
import subprocess
import sys
from pathlib import Path

from benchmarks.c_programs import zlib_ir
from benchmarks.measure import ANALYZE, process, table

_XDSL_ROUND_TRIP = """
import sys
from xdsl.context import Context
from xdsl.dialects.builtin import Builtin
from xdsl.parser import Parser
context = Context(allow_unregistered=True)
context.load_dialect(Builtin)
module = Parser(context, open(sys.argv[1]).read()).parse_module()
open(sys.argv[2], "w").write(str(module))
"""


def run(work: Path, ops: int) -> None:
    source, copies = zlib_mlir(work), work / "zlib-ten-times.mlir"
    aliases, module = source.read_text().split('"builtin.module"', 1)
    copies.write_text(aliases + f'"builtin.module"{module}' * 10)
    rows = []
    for name, path in {"zlib": source, "zlib, ten times": copies}.items():
        ours = process(ANALYZE, path, "--rules", "simplify", "-o", work / "ours.mlir")
        theirs = process("mlir-opt-22", "--cse", "--mlir-print-op-generic", path, "-o", work / "theirs.mlir")
        before, after_theirs, after_ours = map(op_count, (path, work / "theirs.mlir", work / "ours.mlir"))
        if before - after_ours < 0.95 * (before - after_theirs):
            raise SystemExit(f"{name}: irlog removes under 95% of what mlir-opt does")
        rows.append(
            (name, before, after_theirs, after_ours, theirs.seconds, ours.seconds, theirs.megabytes, ours.megabytes)
        )
    headers = ["Program", "Ops", "After mlir-opt", "After irlog", "mlir-opt (s)", "irlog (s)"]
    table("MLIR programs", [*headers, "mlir-opt (MB)", "irlog (MB)"], rows)
    xdsl = process(sys.executable, "-c", _XDSL_ROUND_TRIP, source, work / "theirs.mlir", times=1)
    table("xDSL's parser and printer, with no pass", ["Program", "Seconds", "MB"], [("zlib", *xdsl[:2])])


def zlib_mlir(work: Path) -> Path:
    return imported(zlib_ir(work), work / "zlib.mlir")


def imported(source: Path, target: Path, *options: str) -> Path:
    """LLVM IR in MLIR's generic form."""
    custom = subprocess.run(["mlir-translate-22", "--import-llvm", *options, source], capture_output=True, check=True)
    subprocess.run(["mlir-opt-22", "--mlir-print-op-generic", *options, "-o", target], input=custom.stdout, check=True)
    return target


def op_count(path: Path) -> int:
    """As MLIR counts them. It fails unless the file verifies."""
    command = ["mlir-opt-22", "--allow-unregistered-dialect", "--print-op-stats", str(path)]
    report = subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, check=True).stderr
    return sum(map(int, re.findall(r", (\d+)$", report, re.MULTILINE)))
