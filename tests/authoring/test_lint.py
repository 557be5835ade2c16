import dataclasses
import warnings

import pytest
from support.graphs import graph, op, sink
from support.manual import ROOT

import irlog
from irlog.cli.catalogue import shipped_files
from irlog.program import library, lint
from irlog.program.includes import gather
from irlog.program.link import Options, link

SOURCE = graph(op("a", "neg", "x"), op("b", "neg", "a"), sink("s", "x"), outcasts="b")
EDITS = "\ndelete(Op) :- op(Op), 1 = 2."


def warned(rules, source=SOURCE, **options):
    found = []
    irlog.analyze(source, rules, warn=found.append, **options)
    return found


def test_a_typo_in_a_head_stops_the_run(write, cli, tmp_path):
    rules = write(
        "mine.lp",
        "live(Op) :- essential_op(Op).\nliev(Op) :- outcast(V), result(Op, _, V).\ndelete(Op) :- op(Op), not live(Op).",
    )
    done = cli(write("g.json", SOURCE), "--rules", rules)
    assert done.status == 2
    assert done.err.splitlines() == [
        f"analyze: error: {rules}:2:1: liev/1 is never used, shown or applied; did you mean live/1?",
        "    liev(Op) :- outcast(V), result(Op, _, V).",
        "    ^",
    ]


@pytest.mark.parametrize(
    ("rule", "place", "message"),
    [
        ("r(X) :- op(X),\n  not kidn(X, _).", "2:7", "kidn/2 is not defined; did you mean kind/2?"),
        ("r(X) :- dead(X).", "1:9", 'did you mean to #include "liveness.lp"?'),
        ("r(X) :- kind(X).", "1:9", "kind/1 is not defined; did you mean kind/2?"),
        (
            "r(X) :- op(X), outcast(X).",
            "1:24",
            "argument 1 of outcast/1 must be a value, not an op; result(Op, _, Value)",
        ),
        ("m(X) :- incast(X). r(X) :- op(X), not m(X).", "1:41", "argument 1 of m/1 must be a value, not an op"),
        ("r(X) :- op(X), incast(V), X = V.", "1:23", "an op is compared with a value"),
        ("r(X) :- op(X), Y < 3.", "1:16", "'Y' is unsafe"),
        ("r(X) :- kind(X, neg).", "1:17", 'must be a string, not a bare constant; write "neg"'),
        ('r(X) :- attr(X, "mode", reflect).', "1:25", 'write "reflect"'),
        ("w(neg). r(X) :- kind(X, K), w(K).", "1:31", "argument 1 of w/1 must be a bare constant, not a string"),
        ("r(X) :- kind(X, K), K != neg.", "1:26", 'write "neg"'),
        ("pure_kind(neg). r(1).", "1:11", 'write "neg"'),
        ('r(X) :- op_effect(X, "write").', "1:22", "leave out the quotes"),
        ('r(V) :- result("a", 0, V).', "1:16", 'find it with op_name(X, "a")'),
    ],
)
def test_always_errors(rule, place, message, write):
    with pytest.raises(irlog.RuleError) as error:
        irlog.analyze(SOURCE, write("r.lp", f"{rule}\n#show r/1."))
    assert f"r.lp:{place}: " in str(error.value)
    assert message in str(error.value)


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ("r(1). spare(Op) :- op(Op).", "r.lp:1:7: spare/1 is never used"),
        ("r(1). path(A, B) :- edge(A, B). path(A, C) :- path(A, B), edge(B, C).", "path/2 is never used"),
        ('r(Op) :- kind(Op, "é"), operand(Op, Index, _).', "r.lp:1:38: the variable Index occurs only once; write _"),
    ],
)
def test_errors_in_a_file_that_edits_and_warnings_in_one_that_reports(rule, message, write):
    (warning,) = warned(write("r.lp", f"{rule}\n#show r/1."))
    assert message in warning
    with pytest.raises(irlog.RuleError, match=message):
        irlog.analyze(SOURCE, write("r.lp", f"{rule}\n#show r/1.{EDITS}"))


def test_a_cross_product_is_a_warning(write, cli):
    done = cli(
        write("g.json", SOURCE),
        "--rules",
        write("r.lp", f'r(A, B) :- kind(A, "neg"), kind(B, "print").\n#show r/2.{EDITS}'),
    )
    assert done.status == 0
    assert "warning: " in done.err
    assert "r.lp:1:28: kind and kind share no variable" in done.err


def test_the_api_warns(write):
    with warnings.catch_warnings(action="error"), pytest.raises(irlog.RuleWarning, match="only once"):
        irlog.analyze(SOURCE, write("r.lp", "r(Op) :- kind(Op, Kind)."))


@pytest.mark.parametrize(
    "rule",
    [
        "r(Op) :- operand(Op, _Index, _).",
        "r((A, B)) :- op(A), op(B), A < B.",
        'r((A, B)) :- op_name(A, "a"), op_name(B, "b").',
        "colour(1..2). r((Op, C)) :- op(Op), colour(C).",
        "first(F) :- F = #min { Op : op(Op) }. r((Op, F)) :- op(Op), first(F).",
        'r(Op) :- op(Op), incast(_), attr(Op, "flag", true).',
        'n("a"; b; 1). m(b). r(X) :- n(X), not m(X), X != "b".',
        "node(X) :- op(X). node(X) :- incast(X). r(X) :- node(X), op(X).",
        '#const wanted = "neg". r(Op) :- kind(Op, wanted).',
        "#defined later/1. r(X) :- later(X).",
        "%! offered(Op: op): For files that include this one.\noffered(Op) :- op(Op). r(1).",
        "{ pick(Op) : op(Op) } = 1. #minimize { Op : pick(Op) }. r(1).",
        'r("A string With Capitals").',
    ],
)
def test_correct_programs_pass(rule, write):
    assert warned(write("r.lp", f"{rule}\n#show r/1.{EDITS}")) == []


def test_a_with_file_need_only_serve_one_pass(write):
    extra, rules = write("w.lp", 'mine(1). live(Op) :- kind(Op, "neg").'), write("r.lp", "r(X) :- mine(X).")
    assert warned(["cse", rules], with_rules=extra) == []
    with pytest.raises(irlog.RuleError, match="pure_knd/1 is never used, shown or applied; did you mean pure_kind/1"):
        warned("cse", with_rules=write("w.lp", 'pure_knd("x").'))


@pytest.mark.parametrize("name", [name for name in shipped_files() if name in library.passes()])
def test_a_copy_of_a_shipped_pass_is_clean(name, write):
    assert warned(write("copy.lp", shipped_files()[name].read_text(encoding="utf-8"))) == []


@pytest.mark.parametrize("dialect", [name.removeprefix("dialects/") for name in shipped_files() if "dialects/" in name])
def test_the_shipped_files_are_clean(dialect, write):
    program = link(write("all.lp", "".join(f'#include "{name}".' for name in library.passes())), dialect, Options())
    as_the_users = [(source, False) for source in gather(program.files).values()]
    warnings = lint.check((dataclasses.replace(program, authored=as_the_users),), ())
    assert [str(each) for each in warnings if "never used" not in each.message] == []


@pytest.mark.parametrize("example", sorted((ROOT / "examples").glob("*.lp")), ids=lambda path: path.name)
def test_the_examples_are_clean(example):
    assert lint.check((link(example, "llvm" if "LLVM" in example.read_text() else "generic", Options()),), ()) == []


def test_a_kind_in_the_wrong_case_is_a_warning(write):
    (warning,) = warned(write("r.lp", 'r(Op) :- kind(Op, ("Neg"; "print"; "absent")).'))
    assert 'r.lp:1:20: no op is of kind "Neg"; did you mean "neg"?' in warning
