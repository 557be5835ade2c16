"""MLIR's own tools as the oracle: what they accept, what `--cse` removes, and what a program prints."""

import os
import subprocess
from pathlib import Path

import pytest
from support.manual import ROOT
from support.mlir_cases import CASES
from support.mlir_programs import program
from support.mlir_text import rewritten

import irlog
from benchmarks.c_programs import cpp_ir, zlib_ir
from benchmarks.mlir_programs import imported, op_count

WORK = Path(os.environ.get("IRLOG_WORK", ROOT / "build" / "benchmarks")).resolve()
GENERIC = "--mlir-print-op-generic"


def mlir_opt(text, *options):
    done = subprocess.run(
        ["mlir-opt-22", "--allow-unregistered-dialect", *options], input=text, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize("name", CASES)
def test_a_case_gives_one_result_in_custom_and_generic_form(name, write):
    from_generic = rewritten(write, mlir_opt(CASES[name], GENERIC, "--mlir-print-debuginfo"))
    assert mlir_opt(from_generic) == mlir_opt(rewritten(write, CASES[name]))


@pytest.mark.parametrize("name", [*(name for name in CASES if name != "a graph region"), "random"])  # That has a cycle.
@pytest.mark.parametrize("generic", [False, True])
def test_clusters_verify_and_change_nothing_else(name, generic, write):
    text = CASES.get(name) or program(0)
    text = mlir_opt(text, GENERIC) if generic else text
    clustered = mlir_opt(rewritten(write, text, "clusters"), GENERIC)
    assert mlir_opt(rewritten(write, clustered, "clusters", constants={"min_size": 10000})) == mlir_opt(text)


def printed(text):
    """Compiled and run: a checksum of f1 over several arguments."""
    main = """
    func.func @main() -> i32 {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c9 = arith.constant 9 : index
      %k = arith.constant 31 : i32
      %sum = scf.for %i = %c0 to %c9 step %c1 iter_args(%old = %k) -> (i32) {
        %a = arith.index_cast %i : index to i32
        %b = func.call @f1(%a, %old) : (i32, i32) -> i32
        %scaled = arith.muli %old, %k : i32
        %new = arith.addi %scaled, %b : i32
        scf.yield %new : i32
      }
      return %sum : i32
    }
    """
    lowered = mlir_opt(text + main, "--convert-scf-to-cf", "--convert-to-llvm", "--reconcile-unrealized-casts")
    command = ["mlir-runner-22", "--entry-point-result=i32"]
    return int(subprocess.run(command, input=lowered, capture_output=True, text=True, check=True).stdout)


@pytest.mark.parametrize("seed", range(100, 125))
def test_random_programs_print_the_same(seed, write):
    assert printed(rewritten(write, program(seed))) == printed(program(seed))


@pytest.mark.parametrize("seed", range(200, 220))
def test_random_programs_end_no_larger_than_cse_leaves_them(seed, write, solver):
    """Without memory, since `--cse` also merges loads."""
    text = program(seed, memory=False)
    ours, theirs = rewritten(write, text, solver=solver), mlir_opt(text, "--cse")
    assert op_count(write("ours.mlir", ours)) <= op_count(write("theirs.mlir", theirs))


@pytest.mark.parametrize("name", ["zlib", "C++ with exceptions and debug information"])
def test_a_real_program_loses_what_cse_removes_and_verifies(name, write, tmp_path):
    llvm = zlib_ir(WORK) if name == "zlib" else cpp_ir(WORK, optimised=False)
    source = imported(llvm, tmp_path / "source.mlir", "--mlir-print-debuginfo")
    result = irlog.analyze(source, "simplify")
    result.save(tmp_path / "ours.mlir")
    before, ours = op_count(source), op_count(tmp_path / "ours.mlir")
    theirs = op_count(write("theirs.mlir", mlir_opt(source.read_text(), "--cse")))
    assert (result.ops_before + 1, result.ops_after + 1) == (before, ours)  # MLIR also counts the module.
    assert before - ours >= 0.95 * (before - theirs) > 0


def test_zlib_has_the_loops_that_llvm_finds(tmp_path):
    command = ["opt-22", "-disable-output", "-passes=print<loops>", zlib_ir(WORK)]
    expected = subprocess.run(command, capture_output=True, text=True, check=True).stderr.count("Loop at depth")
    found = irlog.analyze(imported(zlib_ir(WORK), tmp_path / "zlib.mlir"), "loops").relations
    assert len(found["loop"]) - len(found["irreducible"]) == expected > 0
