"""LLVM files and modules: what is read, what rules see, what is written, and what is refused."""

import json
import random
import re
from pathlib import Path

import llvmlite.binding as llvm
import pytest
from support.llvm_modules import after, module
from support.llvm_samples import ODDITIES

import irlog

EXAMPLES = Path(__file__).parents[2] / "examples"
MATRIX = (EXAMPLES / "matrix.ll").read_text()
DEBUG_VERSION = '!llvm.module.flags = !{!0}\n!0 = !{i32 2, !"Debug Info Version", i32 3}\n'


def code(source):
    """Without comments, which list predecessors in no fixed order, or the `.0` of a type's copy in one context."""
    return re.sub(r"(?m)^; ModuleID.*\n| *; preds.*|(?<=%T)\.0|(?<=a, b)\.\d", "", str(source))


def shown(source, rules, solver="auto", **options):
    return irlog.analyze(module(source), rules, solver, **options).relations


def test_a_module_that_is_not_edited_comes_back_the_same():
    source = module(ODDITIES)
    assert code(irlog.analyze(source, "loops").output) == code(source)


def test_the_source_is_left_alone_and_the_output_links_with_its_neighbours():
    source = llvm.parse_assembly(MATRIX)
    before = str(source)
    output = irlog.analyze(source, "simplify").output
    output.link_in(llvm.parse_assembly("define void @other() { ret void }"))
    output.verify()
    assert str(source) == before and "%visits" in before and "%visits" not in str(output)


@pytest.mark.parametrize("source", ["m.ll", "m.bc", "M.BC"])
@pytest.mark.parametrize("target", ["out.ll", "out.bc", "out"])
def test_text_and_bitcode_are_read_and_written(source, target, write, cli, tmp_path):
    path = write(source, ODDITIES if source == "m.ll" else module(ODDITIES).as_bitcode())
    assert cli(path, "--rules", "simplify", "-o", tmp_path / target).status == 0
    content = (tmp_path / target).read_bytes()
    bitcode = target == "out.bc" or (target == "out" and source != "m.ll")
    written = module(content if bitcode else content.decode())
    assert code(written) == code(after(ODDITIES))


@pytest.mark.parametrize(
    "name, content",
    [
        ("M.LL", MATRIX.encode()),
        ("m.ll", b"\xef\xbb\xbf" + MATRIX.replace("\n", "\r\n").encode()),
        ("m.ll", "; caf\xe9\n".encode("latin-1") + MATRIX.encode()),
    ],
    ids=["upper case", "mark and CRLF", "Latin-1"],
)
def test_files_as_people_save_them(name, content, write):
    assert irlog.analyze(write(name, content), "liveness").relations == shown(MATRIX, "liveness")


def test_bytes_in_strings_survive(write):
    path = write("m.ll", b'@s = constant [7 x i8] c"\xc3\xa9\\\xff\\\\\xfe\\00"')
    irlog.analyze(path, "simplify").save(path)
    assert path.read_text() == '@s = constant [7 x i8] c"\\C3\\A9\\\\\\FF\\\\\\FE\\00"\n'


def test_typed_pointers_and_use_list_orders_are_read(write):
    old = "define i8 @f(i32* %p) {\n %q = bitcast i32* %p to i8*\n %a = load i8, i8* %q\n %b = add i8 %a, %a\n ret i8 %b\n uselistorder i8 %a, {1, 0}\n}"
    path = write("m.ll", old)
    irlog.analyze(path, "simplify").save(path)
    assert "load i8, ptr %p" in str(module(path.read_text()))


def test_an_empty_module(write):
    result = irlog.analyze(write("m.ll", ""), ["simplify", "loops"])
    result.save(path := write("out.ll", "old"))
    assert (result.ops_before, path.read_text()) == (0, "")


@pytest.mark.parametrize(
    "name, content, message",
    [
        (
            "m.ll",
            "define i32 @f() {\n  %a = add i32 %b, 1\n  ret i32 %a\n}",
            "m.ll:2:16: error: use of undefined value '%b'",
        ),
        (
            "m.ll",
            "define void @f() {\n  %a = add i32 %b, 1\n  %b = add i32 1, 1\n  ret void\n}",
            "m.ll:2: Instruction does not dominate all uses!",
        ),
        (
            "m.ll",
            DEBUG_VERSION + "define void @f() {\n  %a = add i32 %a, 1\n  ret void\n}",
            "m.ll:4: Only PHI nodes may reference",
        ),
        ("m.ll", DEBUG_VERSION + "define void @f() {\n  ret void, !dbg !0\n}", "invalid !dbg"),
        ("m.ll", "@a = global i8 0\n\0@b = global i8 0", "m.ll:2: a NUL byte"),
        ("m.ll", MATRIX.encode("utf-16"), "m.ll:1: a NUL byte"),
        ("m.ll", "@a = global " + "[1 x " * 500_000, "nested too deeply"),
        ("m.bc", "", "m.bc: "),
        ("m.bc", MATRIX, "Invalid bitcode signature|multiple of 4"),
    ],
    ids=[
        "syntax",
        "verifier",
        "with debug information",
        "bad debug information",
        "NUL",
        "UTF-16",
        "deep",
        "empty",
        "text",
    ],
)
def test_malformed_ir_gets_llvms_message(name, content, message, write, cli):
    done = cli(write(name, content), "--rules", "loops")
    assert done.status == 2 and any(each in done.err for each in message.split("|")) and len(done.err) < 1500


def test_corrupt_bitcode_never_takes_the_process_down(write, cli):
    choose, statuses = random.Random(0), []
    for _ in range(12):
        content = bytearray(module(ODDITIES).as_bitcode())
        content[choose.randrange(len(content))] ^= 1 << choose.randrange(8)
        statuses.append(cli(write("m.bc", bytes(content)), "--rules", "loops").status)
    assert set(statuses) == {0, 2}


def test_a_broken_module_is_not_adopted():
    with pytest.raises(irlog.InputError, match="Only PHI nodes"):
        irlog.load(module("define void @f() {\n %a = add i32 %a, 1\n ret void\n}"))


@pytest.mark.parametrize(
    "rule",
    [
        'delete(Op) :- kind(Op, "ret").',
        'delete(Op) :- symbol_op(Op, "sum").',
        'rewire(Op, 0, Value) :- op_name(Op, "sum/%factor"), value_name(Value, "sum/%cells").',
    ],
)
def test_edits_that_llvm_rejects_replace_nothing(rule, write, cli):
    path = write("m.ll", DEBUG_VERSION + MATRIX)
    done = cli(path, "--rules", write("bad.lp", rule), "-o", path)
    assert done.status == 1 and "LLVM rejects the edited module" in done.err
    assert path.read_text() == DEBUG_VERSION + MATRIX and len(list(path.parent.iterdir())) == 2


def test_names_are_qualified(write, cli):
    path = write("m.ll", "define void @main(i32) {\n %2 = add i32 %0, 1\n br label %3\n br label %3\n}")
    report = json.loads(cli(path, "--rules", "liveness", "--show", "op_block", "--format", "json").out)
    rows = [["main/%2", "main/%1"], ["main/%1#1", "main/%1"], ["main/%3#0", "main/%3"], ["@main", "@"]]
    assert (report["ops_before"], report["passes"][0]["relations"]["op_block"]) == (3, rows)


def test_rules_see_constants_symbols_and_callees(solver):
    found = shown(ODDITIES, "liveness", solver, show=["constant_operand", "refers_to", "op_callee", "catch_block"])
    assert {("f/%q", 1, 0), ("f/%q", 2, 1), ("f/%p", 0, "blockaddress(@f, %w)")} <= set(found["constant_operand"])
    assert ("f/%1#9", 1, "getelementptr inbounds (%T, ptr @g, i64 1)") in found["constant_operand"]
    from_symbols = {row for row in found["refers_to"] if row[0][0] == "@"}
    personalities = {("@f", "personality"), ("@win", "personality")}
    assert from_symbols == {("@0", "f"), ("@alias", "g"), ("@chosen", "resolver"), *personalities}
    assert found["op_callee"] == [("win/%0#0", "win"), ("win/%handler#1", "win")]
    assert found["catch_block"] == [("f/%z",), ("win/%dispatch",), ("win/%handler",), ("win/%clean",)]


def test_a_loop_that_an_exception_pad_heads_is_rejected(solver):
    text = """define void @f() personality ptr @f {
      invoke void @f() to label %done unwind label %retry
    retry:
      landingpad { ptr, i32 } catch ptr null
      invoke void @f() to label %done unwind label %retry
    done:
      ret void
    }"""
    assert shown(text, "loops", solver)["rejected"] == [("f/%retry", "try_catch")]


def test_the_example_finds_loop_invariant_instructions(solver):
    inner = [(f"sum/%{name}", "sum/%columns") for name in ("start", "again", "factor")]
    found = shown(MATRIX, EXAMPLES / "loop_invariant.lp", solver)["invariant"]
    assert set(found) == {*inner, ("sum/%factor", "sum/%rows")}


def test_the_example_finds_unreached_functions_and_a_rule_can_delete_them(write, solver):
    example = EXAMPLES / "unreached_functions.lp"
    assert shown(MATRIX, example, solver)["unreached"] == [("ping",), ("pong",)]
    text = after(
        MATRIX, example, solver, with_rules=write("drop.lp", "delete(Op) :- unreached(Name), symbol_op(Op, Name).")
    )
    assert [function.name for function in module(text).functions] == ["sum", "main"]
