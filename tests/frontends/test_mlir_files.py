"""MLIR as people save it, bad MLIR, plans that would break it, and xDSL's objects."""

import subprocess
import sys

import pytest
from support.manual import ROOT
from support.mlir_cases import CASES
from support.mlir_text import parsed, rewritten
from xdsl.dialects.builtin import ModuleOp

import irlog

SUMS = (ROOT / "examples" / "sums.mlir").read_text()
CONSTANT = '%0 = "arith.constant"() <{value = 1 : i32}> : () -> i32'


def test_a_file_from_windows_gives_the_clean_files_result(write, cli, tmp_path):
    source = write("SUMS.MLIR", "\ufeff" + SUMS.replace("\n", "\r\n"))
    assert cli(source, "--rules", "simplify", "-o", tmp_path / "windows.mlir").status == 0
    assert (tmp_path / "windows.mlir").read_bytes() == rewritten(write, SUMS).encode()


def test_bytes_that_are_not_utf8_survive(write, tmp_path):
    content = b'// caf\xe9\n"my.op"() {text = "caf\xe9\\0A"} : () -> ()\n'
    irlog.analyze(write("in.mlir", content + CONSTANT.encode()), "simplify").save(tmp_path / "out.mlir")
    assert (tmp_path / "out.mlir").read_bytes() == content


@pytest.mark.parametrize("form", ["{}", "module {{ {} }}", '"builtin.module"() ({{ {} }}) : () -> ()'])
def test_a_module_whose_ops_all_go_is_still_a_module(form, write):
    module = parsed(rewritten(write, form.format(CONSTANT)))
    assert list(module.body.block.ops) == []


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("// nothing", "holds no ops"),
        (b"ML\xefR\x0d", "bytecode"),
        (b"\x00\x01\x02", "line 1, column 1"),
        ('"a.b"(%x) : (i32) -> ()', "line 1, column 7: %x is not defined"),
        (f"{CONSTANT}\n{CONSTANT}", "line 2, column 1: %0 is defined twice"),
        (f'{CONSTANT} "a.b"(%0#1) : (i32) -> ()', "%0#1 is not defined"),
        (f'{CONSTANT} "a.b"(%0) : () -> ()', "has 1 operands"),
        ('%a, %b = "a.b"() : () -> i32', "do not match"),
        ('%a:99999999999 = "a.b"() : () -> i32', "do not match"),
        ('"a.b"() ({ "a.br"()[^gone] : () -> () }) : () -> ()', "no block ^gone"),
        ('"a.b"() ({ ^a: ^a: }) : () -> ()', "^a is defined twice"),
        ('"a.b"() {x = #missing} : () -> ()', "#missing is not defined"),
        ('"a.b"() {x = nonsense} : () -> ()', "attribute expected"),
        ('"a.b"() {x = "' + "a" * 100, "not closed"),
        ('"a.b"() {x = #a.b<(>} : () -> ()', "expected ')'"),
        ("func.func @f() {\n  return\n", "never closed"),
        ("my.custom %x", "mlir-print-op-generic"),
        ("%0 = arith.constant banana", "mlir-print-op-generic"),
        (f"{CONSTANT}\nfunc.func @f() -> i32 {{ return %0 : i32 }}", "outside its function"),
        ('"builtin.module"() : () -> ()', "one region"),
        ('"a.b"() ({' * 3000, "nested too deeply"),
    ],
    ids=lambda each: str(each)[:30],
)
def test_bad_input_is_named_and_nothing_is_written(text, message, write, cli):
    output = write("out.mlir", "old")
    done = cli(write("bad.mlir", text), "--rules", "simplify", "-o", output)
    assert (done.status, output.read_text()) == (2, "old")
    assert message in done.err


@pytest.mark.parametrize("name", ["what irlog does not model", "llvm", "loops"])
def test_a_file_cut_anywhere_is_read_or_refused(name, write):
    refused = 0
    for length in range(0, len(CASES[name]), 3):
        try:
            irlog.load(write("cut.mlir", CASES[name][:length]))
        except irlog.InputError:
            refused += 1
    assert refused > len(CASES[name]) / 4


NESTED = """
%outer = arith.constant 1 : i32
%wide = arith.constant 1 : i64
builtin.module {
  %inner = arith.constant 1 : i32
  %a = "my.use"(%inner, %inner) : (i32, i32) -> i32
}
"my.maybe_isolated"() ({
  %hidden = arith.constant 1 : i32
  %b = "my.use"(%hidden) : (i32) -> i32
}) : () -> ()
"my.open"() ({
  %c = "my.use"(%outer) : (i32) -> i32
}) : () -> ()
func.func @callee(%x: i32) -> i32 {
  %local = arith.constant 1 : i32
  %d = arith.subi %local, %local : i32
  return %d : i32
}
func.func @caller(%y: i32) {
  %e = func.call @callee(%y) : (i32) -> i32
  return
}
"""


def plan(edit, first, second="%outer"):
    sorts = {"replace": ("value", "value"), "merge": ("op", "op")}.get(edit.partition("(")[0], ("op", "value"))
    other = f', {sorts[1]}_name(B, "{second}")' if "B" in edit else ""
    return f'{edit} :- {sorts[0]}_name(A, "{first}"){other}. #show.'


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        (plan("replace(A, B)", "%inner"), "breaks_isolation"),
        (plan("merge(A, B)", "%inner"), "breaks_isolation"),
        (plan("rewire(A, 1, B)", "%a"), "breaks_isolation"),
        (plan("rewire(A, 0, B)", "%b"), "breaks_isolation"),
        (plan("replace(A, B)", "%local"), "out of its scope"),
        (plan("rewire(A, 0, B)", "%c", "%wide"), "another type"),
        (plan("delete(A)", "callee/func.return"), "removes_terminator"),
        (plan("delete(A)", "@callee"), "delete @callee, which a func.call op still refers to"),
    ],
)
def test_a_plan_that_would_break_the_module_is_refused(rules, message, write, cli, solver):
    output = write("out.mlir", "old")
    done = cli(write("in.mlir", NESTED), "--rules", write("plan.lp", rules), "-o", output, "--solver", solver)
    assert (done.status, output.read_text()) == (1, "old")
    assert message in done.err


def test_a_plan_can_change_one_of_two_equal_operands_and_delete_a_function(write):
    rules = write("plan.lp", plan("rewire(A, 1, B)", "%d", "%x") + plan("delete(A)", "@caller"))
    expected = NESTED.replace("%local, %local", "%local, %x").partition("func.func @caller")[0]
    assert rewritten(write, NESTED, rules) == expected
    assert irlog.analyze(parsed(NESTED), rules).output.is_structurally_equivalent(parsed(expected))


def test_chosen_outputs_are_not_written(write, cli, tmp_path):
    done = cli(write("in.mlir", SUMS), "--rules", "liveness", "--outputs", "%one", "-o", tmp_path / "out.mlir")
    assert (done.status, (tmp_path / "out.mlir").exists()) == (2, False)


def test_a_module_comes_back_with_its_names_and_is_not_shared():
    source = parsed(SUMS)
    result = irlog.analyze(source, "loops")
    expected = str(source)
    source.body.block.erase_op(source.body.block.last_op)
    assert isinstance(result.output, ModuleOp)
    assert str(result.output) == expected
    assert result.relations["loop"] == [("^again",)]


def test_a_saved_module_keeps_its_locations_and_resources(tmp_path):
    text = """
    "my.op"() {weights = dense_resource<saved_weights> : tensor<1xi32>} : () -> () loc("a.c":3:4)
    {-# dialect_resources: {builtin: {saved_weights: "0x0400000007000000"}} #-}
    """
    irlog.analyze(parsed(text), "simplify").save(tmp_path / "out.mlir")
    saved = (tmp_path / "out.mlir").read_text()
    assert 'loc("a.c":3:4)' in saved
    assert '"0x0400000007000000"' in saved
    assert irlog.load(tmp_path / "out.mlir").op_count == 1


def test_without_xdsl_irlog_imports_and_says_what_to_install(write):
    script = "import sys, irlog.cli.main; assert 'xdsl' not in sys.modules; sys.modules['xdsl'] = None; import irlog.cli.process; irlog.cli.process.run()"
    command = [sys.executable, "-c", script, write("in.mlir", SUMS), "--rules", "simplify"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 2
    assert 'pip install ".[mlir]"' in done.stderr
