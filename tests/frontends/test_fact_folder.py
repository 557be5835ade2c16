import pytest

import irlog

PATHS = "path(X, Y) :- edge(X, Y). path(X, Z) :- path(X, Y), edge(Y, Z). #show path/2."


@pytest.fixture
def solve(write, solver, tmp_path):
    def solve(rules, **files):
        for name, content in files.items():
            write(f"facts/{name.replace('_', '.')}", content)
        return irlog.analyze(tmp_path / "facts", write("rules.lp", rules), solver).relations

    return solve


@pytest.mark.parametrize(
    "files",
    [
        {"edge_facts": "1\t2\n2\t-3\n"},
        {"edge_facts": "\ufeff1\t2\r\n\r\n  \r\n2\t-3\r\n\t\r\n1\t2"},
        {"edge_facts": "1 \t 2\r2\t-3\r"},
        {"Edge_FACTS": "1\t2\n2\t-3\n", "notes_txt": "ignored", "unread_facts": "99999999999\n"},
    ],
)
def test_as_people_save_them(files, solve):
    assert solve(PATHS, **files) == {"path": [(1, -3), (1, 2), (2, -3)]}


def test_a_column_is_integers_only_if_all_of_it_is(solve):
    rows = solve("#show t/3.", t_facts='1\t1\t007\n-2000000000\tx "y\\\t7\n')["t"]
    assert rows == [(-2000000000, 'x "y\\', "7"), (1, "1", "007")]


def test_strings_stay_text(solve):
    names = ["NA", "null", "", "a). bad(1", "é", "%", "X"]
    assert solve("#show t/2.", t_facts="".join(f"{i}\t{name}\n" for i, name in enumerate(names)))["t"] == list(
        enumerate(names)
    )


def test_an_empty_file_has_any_arity(solve):
    assert solve("r(X) :- n(X), not edge(X, _).", n_facts="1\n", edge_facts="") == {"r": [(1,)]}


def test_the_graph_schema_does_not_apply(solve):
    assert solve("delete(X, Y) :- op(X, Y). op(3, 4).", op_facts="1\t2\n")["delete"] == [(1, 2), (3, 4)]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("1\t2\n3\n", "the row '3' has 1 columns"),
        ("1\t4294967297\n", "4294967297 does not fit"),
        (b"1\t\xe9\n", "not UTF-8"),
        (b"1\t2\n" * 9000 + b"\xe9", "not UTF-8"),
    ],
    ids=range(4),
)
def test_bad_files(content, cause, solve):
    with pytest.raises(irlog.InputError, match=cause):
        solve(PATHS, edge_facts=content)


def test_a_wrong_arity_is_named(solve):
    with pytest.raises(irlog.RuleError, match="edge/2 is not defined; did you mean edge/3"):
        solve(PATHS, edge_facts="1\t2\t3\n")


@pytest.mark.parametrize("odd", ["007", "0xFFFFFF", "+7", "-0", "1.0", "07", "1e2", "٣"])
@pytest.mark.parametrize("end", ["\n", ""])
def test_what_only_looks_like_an_integer_stays_a_string(odd, end, solve):
    assert solve("#show t/1.", t_facts=f"7\n{odd}{end}")["t"] == sorted([("7",), (odd,)])
