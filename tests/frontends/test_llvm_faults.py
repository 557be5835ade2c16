"""What may be deleted and merged in LLVM IR, and what may not."""

import re

import pytest
from support.llvm_modules import after, module

import irlog

DECLARED = """
%0 = type { i32, i32 }
%1 = type { i64, i32 }
@g = global i32 0
@h = global i32 0
declare void @use(...)
declare i32 @opaque(i32)
declare i32 @pure(i32) memory(none) nounwind willreturn
declare i32 @also_pure(i32) memory(none) nounwind willreturn
declare i32 @reads(ptr) memory(argmem: read) nounwind willreturn
declare i32 @sets_errno(i32) memory(read, errnomem: write) nounwind willreturn
declare i32 @throws(i32) memory(none) willreturn
declare i32 @spins(i32) memory(none) nounwind
declare i32 @ballot(i32) convergent memory(none) nounwind willreturn
declare i32 @copies(ptr byval(i32)) memory(none) nounwind willreturn
declare i32 @pretends(i32) "memory(none) nounwind willreturn"
!0 = !{float 2.5}
"""


def function(body, attributes=""):
    body = body.replace(" | ", "\n")
    return f"{DECLARED}define void @f(i32 %x, i32 %y, float %u, float %v, ptr %p, i1 %c) {attributes} {{\n{body}\n}}"


def pair(type, first, second, attributes=""):
    return function(f"%a = {first} | %b = {second} | call void (...) @use({type} %a, {type} %b) | ret void", attributes)


def removed(text, solver, rules="simplify"):
    result = irlog.analyze(module(text), rules, solver)
    assert len(re.findall(r"^  [%a-z]", str(result.output), re.MULTILINE)) == result.ops_after
    return result.ops_before - result.ops_after


@pytest.mark.parametrize(
    "type, first, second",
    [
        ("i32", "add nsw i32 %x, %y", "add nsw i32 %y, %x"),
        ("i32", "sdiv i32 %x, 3", "sdiv i32 %x, 3"),
        ("i32", "mul i32 3, %x", "mul i32 3, %x"),
        ("i1", "icmp ne i32 %x, %y", "icmp ne i32 %y, %x"),
        ("float", "fmul fast float %u, %v", "fmul fast float %v, %u"),
        ("i32", "call i32 @pure(i32 %x)", "call i32 @pure(i32 %x)"),
        ("i32", *["call i32 %p(i32 %x) memory(none) nounwind willreturn"] * 2),
        ("i32", *["call i32 @throws(i32 %x) nounwind"] * 2),
        ("i32", "call i32 @llvm.smax.i32(i32 %x, i32 %y)", "call i32 @llvm.smax.i32(i32 %y, i32 %x)"),
        ("ptr", *["getelementptr %0, ptr %p, i32 %x, i32 1"] * 2),
    ],
)
def test_equal_instructions_merge(type, first, second, solver):
    assert f"@use({type} %a, {type} %a)" in after(pair(type, first, second), solver=solver)


@pytest.mark.parametrize(
    "type, first, second",
    [
        ("i32", "add nsw i32 %x, %y", "add i32 %x, %y"),
        ("i32", "or disjoint i32 %x, %y", "or i32 %x, %y"),
        ("i32", "sub i32 %x, %y", "sub i32 %y, %x"),
        ("i32", "sub i32 %x, 1", "sub i32 1, %x"),
        ("i32", "add i32 %x, 1", "add i32 %x, 2"),
        ("i1", "icmp slt i32 %x, %y", "icmp slt i32 %y, %x"),
        ("float", "fadd nnan float %u, %v", "fadd float %u, %v"),
        ("float", "fdiv float %u, 0.0", "fdiv float %u, -0.0"),
        ("float", "fdiv float %u, %v, !fpmath !0", "fdiv float %u, %v"),
        (
            "float",
            "call float @llvm.fma.f32(float 2.0, float %u, float %v)",
            "call float @llvm.fma.f32(float 2.0, float %v, float %u)",
        ),
        (
            "i32",
            "call i32 @llvm.smax.i32(i32 range(i32 0, 2) %x, i32 %y)",
            "call i32 @llvm.smax.i32(i32 range(i32 0, 2) %y, i32 %x)",
        ),
        ("i32", "call range(i32 0, 2) i32 @pure(i32 %x)", "call i32 @pure(i32 %x)"),
        ("i32", "call i32 @pure(i32 %x)", "call i32 @also_pure(i32 %x)"),
        ("ptr", "getelementptr inbounds i8, ptr %p, i32 %x", "getelementptr i8, ptr %p, i32 %x"),
        ("ptr", "getelementptr %0, ptr %p, i32 %x", "getelementptr %1, ptr %p, i32 %x"),
        ("ptr", "getelementptr i8, ptr @g, i32 %x", "getelementptr i8, ptr @h, i32 %x"),
        ("i32", *(f'call i32 asm "nop, !dbg !{n} ; %{n}", "=r"() memory(none) nounwind willreturn' for n in (1, 2))),
    ],
)
def test_instructions_that_differ_stay_apart(type, first, second, solver):
    assert removed(pair(type, first, second), solver) == 0


@pytest.mark.parametrize(
    "type, instruction",
    [
        ("i32", "load i32, ptr %p"),
        ("ptr", "alloca i32"),
        ("i32", "freeze i32 %x"),
        ("i32", "call i32 @reads(ptr %p)"),
        ("i32", "call i32 @ballot(i32 %x)"),
        ("i32", "call i32 @copies(ptr byval(i32) %p)"),
        ("i32", "call i32 @pure(i32 %x) nomerge"),
        ("ptr", "call ptr @llvm.stacksave.p0()"),
    ],
)
def test_some_are_deleted_but_never_merged(type, instruction, solver):
    assert removed(pair(type, instruction, instruction), solver) == 0
    assert removed(function(f"%a = {instruction} | ret void"), solver) == 1


@pytest.mark.parametrize(
    "instruction",
    [
        "load volatile i32, ptr %p",
        "load atomic i32, ptr %p unordered, align 4",
        "store i32 %x, ptr %p",
        "atomicrmw or ptr %p, i32 0 monotonic",
        "cmpxchg ptr %p, i32 0, i32 0 monotonic monotonic",
        "fence acquire",
        "va_arg ptr %p, i32",
        *(f"call i32 @{name}(i32 %x)" for name in ["opaque", "sets_errno", "throws", "spins", "pretends"]),
        'call i32 @pure(i32 %x) [ "deopt"(i32 %y) ]',
        'call i32 asm sideeffect "rdtsc", "=r"() memory(none) nounwind willreturn',
        "call void @llvm.assume(i1 %c)",
        'call void @llvm.assume(i1 true) [ "nonnull"(ptr %p) ]',
        "call token @llvm.experimental.convergence.anchor()",
    ],
)
def test_effects_stay(instruction, solver):
    assert removed(function(f"{instruction} | {instruction} | ret void"), solver) == 0


def test_a_musttail_call_stays(solver):
    text = "define void @f() memory(none) nounwind willreturn {\n musttail call void @f()\n ret void\n}"
    assert removed(text, solver) == 0


def test_a_coroutine_may_resume_on_another_thread(solver):
    call = "call i32 @pure(i32 %x)"
    assert removed(pair("i32", call, call, "presplitcoroutine"), solver) == 0


def test_a_user_can_declare_a_callee_pure(write, solver):
    mine = write("mine.lp", 'pure(Op) :- attr(Op, "callee", "opaque").')
    assert "@use(i32 %a, i32 %a)" in after(
        pair("i32", *["call i32 @opaque(i32 %x)"] * 2), solver=solver, with_rules=mine
    )


def test_addresses_of_two_blocks_differ(solver):
    first, second = (f"%{n} = select i1 %c, ptr %p, ptr blockaddress(@f, %to_{n})" for n in "ab")
    body = f"{first} | {second} | call void (...) @use(ptr %a, ptr %b) | br label %to_a | to_a: | br label %to_b | to_b: | ret void"
    assert removed(function(body), solver) == 0


def test_merging_follows_dominance(solver):
    def block(name, end):
        return f"{name}: | %{name}.x = mul i32 %x, %y | %{name}.y = udiv i32 %y, %x | call void (...) @use(i32 %{name}.x, i32 %{name}.y) | {end}"

    top = "%top = mul i32 %x, %y | br i1 %c, label %left, label %right"
    body = " | ".join([top, block("left", "br label %end"), block("right", "br label %end"), block("end", "ret void")])
    found = irlog.analyze(module(function(body)), "cse", solver).relations["duplicate"]
    assert found == [(f"f/%{name}.x", "f/%top") for name in ("left", "right", "end")]


def test_phis_of_two_blocks_stay_apart(solver):
    body = (
        "entry: | br i1 %c, label %l, label %r | l: | br i1 %c, label %one, label %two | r: | br i1 %c, label %one, label %two | "
        "one: | %a = phi i32 [%x, %l], [%y, %r] | call void (...) @use(i32 %a) | ret void | "
        "two: | %b = phi i32 [%x, %l], [%y, %r] | call void (...) @use(i32 %b) | ret void"
    )
    assert removed(function(body), solver) == 0


def test_a_dead_phi_cycle_goes_and_its_loop_stays(solver):
    body = (
        "entry: | br label %loop | loop: | %i = phi i32 [0, %entry], [%j, %loop] | %j = add i32 %i, 1 | br label %loop"
    )
    result = irlog.analyze(module(function(body)), "liveness", solver)
    assert result.relations["dead"] == [("f/%i",), ("f/%j",)]
    assert str(result.output).count("br label %loop") == 2


def test_identities_are_bypassed_but_not_where_control_never_gets(solver):
    body = (
        "entry: | %q = bitcast ptr %p to ptr | br label %next | next: | %r = phi ptr [%q, %entry] | %f = bitcast i32 %x to float | "
        "call void (...) @use(ptr %r, float %f) | ret void | lost: | %s = phi i32 [%s, %lost] | br label %lost"
    )
    text = after(function(body), "identity", solver)
    assert "@use(ptr %p, float %f)" in text and "%s = phi" in text


def test_lifetime_markers_alone_keep_no_slot(solver):
    body = "%s = alloca i32 | call void @llvm.lifetime.start.p0(ptr %s) | {} | call void @llvm.lifetime.end.p0(ptr %s) | ret void"
    assert removed(function(body.format("load i32, ptr %s")), solver) == 4
    assert removed(function(body.format("call void (...) @use(ptr %s)")), solver) == 0


def test_a_value_that_shares_its_name_with_a_type_is_replaced_and_the_type_is_not(solver):
    body = "entry: | %a = add i32 %x, 1 | %0 = add i32 %x, 1 | %1 = getelementptr %0, ptr %p, i32 %0 | call void (...) @use(i32 %a, ptr %1) | ret void"
    assert "getelementptr %0, ptr %p, i32 %a" in after(function(body), solver=solver)


DEBUGGED = """
define i32 @f(i32 %x) !dbg !3 {
  %a = add i32 %x, 1, !dbg !5
  %b = add i32 %x, 1, !dbg !6
  %same = bitcast i32 %b to i32
  %dead = mul i32 %x, %x
  %slot = alloca i32, !DIAssignID !7
    #dbg_value(i32 %same, !4, !DIExpression(), !5)
    #dbg_value(!DIArgList(i32 %b, i32 %dead), !4, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus), !5)
    #dbg_assign(i32 %b, !4, !DIExpression(), !7, ptr %slot, !DIExpression(), !5)
  %r = xor i32 %a, %same
  ret i32 %r
}
!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C99, file: !2, emissionKind: FullDebug)
!2 = !DIFile(filename: "a.c", directory: "/")
!3 = distinct !DISubprogram(name: "f", unit: !1, spFlags: DISPFlagDefinition, type: !DISubroutineType(types: !{}))
!4 = !DILocalVariable(name: "x", scope: !3)
!5 = !DILocation(line: 1, scope: !3)
!6 = !DILocation(line: 2, scope: !3)
!7 = distinct !DIAssignID()
"""


def test_debug_records_follow_what_is_replaced_and_poison_what_is_gone(solver):
    text = after(DEBUGGED, solver=solver)
    assert "xor i32 %a, %a" in text and "#dbg_value(i32 %a," in text and "!DIArgList(i32 %a, i32 poison)" in text
    assert re.search(r"#dbg_assign\(i32 %a, .*, ptr poison,", text)


def test_an_output_that_is_merged_away_leaves_valid_names(solver):
    text = after(DEBUGGED, solver=solver, outputs=["f/%b", "f/%dead"])
    assert "xor i32 %a, %a" in text and "!DIArgList(i32 %a, i32 %dead)" in text
