"""SQLite, zlib and a C++ program, against LLVM's own tools and against their own behaviour."""

import os
import subprocess
from pathlib import Path

import pytest
from support.llvm_modules import check_against_walk, module

import irlog
from benchmarks import c_programs
from benchmarks.llvm_programs import PROGRAMS, instructions_after, llvm_loops, our_loops

WORK = Path(os.environ.get("IRLOG_WORK", Path(__file__).parents[2] / "build" / "benchmarks")).resolve()
"""Shared with the benchmarks, since compiling SQLite takes a while."""


def behaviour(name, path, folder):
    """Compiled with no more passes, so that what runs is the IR as it stands."""
    if name.startswith("C++"):
        command, last_words = ["clang++-22"], b"(0 alive)\n"
    elif name.startswith("zlib"):
        command = ["clang-22", c_programs.WORKLOADS / "zlib.c", "-I", c_programs.zlib_source(WORK)]
        last_words = b"9 4: "
    else:
        command = ["clang-22", c_programs.WORKLOADS / "sqlite.c", "-I", c_programs.sqlite_source(WORK), "-lm"]
        last_words = b"\nok\n"
    subprocess.run([*command, "-O0", "-w", path, "-o", folder / "program"], check=True)
    printed = subprocess.check_output([folder / "program"], input=c_programs.zlib_ir(WORK).read_bytes())
    assert last_words in printed[-100:]
    return printed


@pytest.mark.parametrize("name", PROGRAMS)
def test_loops_are_llvms(name):
    path = PROGRAMS[name](WORK)
    found = our_loops(path)
    assert found == llvm_loops(path) and len(found.natural) > 10


@pytest.mark.parametrize("name", PROGRAMS)
def test_simplify_leaves_nothing_for_dce_and_keeps_behaviour(name, tmp_path):
    path, output = PROGRAMS[name](WORK), tmp_path / "simplified.ll"
    result = irlog.analyze(path, "simplify")
    result.save(output)
    assert result.ops_before == instructions_after(path, "verify")
    assert result.ops_before > result.ops_after == instructions_after(output, "dce")
    assert output.read_text().count("#dbg_") == path.read_text().count("#dbg_")
    assert behaviour(name, output, tmp_path) == behaviour(name, path, tmp_path)


@pytest.mark.parametrize("name", [name for name in PROGRAMS if not name.startswith("SQLite")])
def test_the_scanner_agrees_with_llvm(name):
    check_against_walk(module(PROGRAMS[name](WORK).read_text()))


def test_bitcode_from_and_to_llvms_tools(tmp_path):
    source, output = tmp_path / "in.bc", tmp_path / "out.bc"
    path = c_programs.cpp_ir(WORK, optimised=False)
    subprocess.run(["opt-22", path, "-o", source], check=True)
    irlog.analyze(source, "simplify").save(output)
    assert behaviour("C++", output, tmp_path) == behaviour("C++", path, tmp_path)


@pytest.mark.parametrize("seed", range(5))
def test_llvms_own_random_programs(seed, tmp_path):
    text = subprocess.check_output(["llvm-stress-22", f"-seed={seed}", "-size=1000"], text=True)
    check_against_walk(module(text))
    result = irlog.analyze(module(text), "simplify")
    result.save(tmp_path / "out.ll")
    assert result.ops_before > result.ops_after == instructions_after(tmp_path / "out.ll", "dce")
