import random

import pytest
from support.graphs import block, graph
from support.random_graphs import dominators, random_cfg

import irlog

NESTED = "2>3,6 3>4,5 4>3 5>2"


def cfg(text, **attrs):
    """`b>t,f` lists b's successors. A start block comes first, and `attrs` gives a flag to a block."""
    successors = {"start": "2"} | dict(each.split(">") for each in text.split())
    successors |= {
        name: "" for listed in list(successors.values()) for name in listed.split(",") if name not in successors
    }
    flags = {name: {flag: True} for flag, name in attrs.items()}
    return graph(
        *(
            block(name, successors=listed.replace(",", " "), **flags.get(name, {}))
            for name, listed in successors.items()
        )
    )


def verdicts(relations):
    return {header: "accepted" for (header,) in relations["accepted"]} | dict(relations["rejected"])


@pytest.mark.parametrize(
    ("text", "exit_point", "expected"),
    [
        ("2>3,4 3>2", "header", {"2": "accepted"}),
        ("2>3,4 3>2", "backedge", {"2": "missing_exit"}),
        ("2>2,3", "header", {"2": "accepted"}),
        ("2>2,3", "backedge", {"2": "accepted"}),
        ("2>3,4 3>5 4>5 5>6,2", "backedge", {"2": "accepted"}),
        ("2>3,4 3>2,5 5>2", "all", {"2": "many_latches"}),
        ("2>6,7 6>3 7>3 3>4,5 4>2", "header", {"2": "missing_exit"}),
        ("2>3,4 3>2,4", "header", {"2": "stray_exit"}),
        ("2>3,4 3>2,4", "backedge", {"2": "stray_exit"}),
        ("2>2", "header", {"2": "missing_exit"}),
        ("2>2", "backedge", {"2": "missing_exit"}),
        ("2>2", "all", {"2": "accepted"}),
        (NESTED, "header", {"2": "accepted", "3": "accepted"}),
        ("2>3,4 3>4 4>3,5", "all", {"3": "irreducible"}),
        ("2>4,3 3>4 4>3,5", "all", {"4": "irreducible"}),
        ("2>3,8 3>4,5 4>5 5>4,6 6>2", "all", {"2": "inner_loop", "4": "irreducible"}),
        ("2>3,7 3>4,5 4>4,5 5>2", "header", {"2": "accepted", "4": "accepted"}),
    ],
)
def test_worked_case(text, exit_point, expected, solver):
    assert (
        verdicts(irlog.analyze(cfg(text), "loops", solver, constants={"exit_point": exit_point}).relations) == expected
    )


@pytest.mark.parametrize(("flag", "reason"), [("osr_entry", "osr"), ("catch_begin", "try_catch")])
def test_special_headers(flag, reason, solver):
    assert verdicts(irlog.analyze(cfg(NESTED, **{flag: "3"}), "loops", solver).relations) == {
        "2": "inner_loop",
        "3": reason,
    }


def test_outer_blocks(solver):
    relations = irlog.analyze(cfg("2>3,7 3>4,5 4>4,5 5>2"), "loops", solver, show="outer_block").relations
    assert relations["outer_block"] == [("2", "2", "7"), ("4", "4", "5")]


def reference(successors, exit_point):
    above, order, latches = dominators(successors), [], {}

    def search(current, stack):
        order.append(current)
        for following in successors[current]:
            if following in stack:
                latches.setdefault(following, set()).add(current)
            elif following not in order:
                search(following, {*stack, following})

    search(0, {0})
    natural = {header for header in latches if all(header in above[latch] for latch in latches[header])}
    bodies = {header: {header, *latches[header]} for header in latches}
    for header in natural:
        while more := {each for each in order if set(successors[each]) & (bodies[header] - {header})} - bodies[header]:
            bodies[header] |= more
    parents = {
        header: min(
            (outer for outer in natural - {header} if header in bodies[outer]),
            key=lambda outer: len(bodies[outer]),
            default=None,
        )
        for header in latches
    }

    def verdict(header):
        children = [each for each in latches if parents[each] == header]
        owned = bodies[header].difference(*map(bodies.get, children))
        exiting = {each for each in owned if set(successors[each]) - bodies[header]}
        required = {"all": exiting, "header": {header}, "backedge": latches[header]}[exit_point]
        reasons = {
            "inner_loop": any(verdict(child) != "accepted" for child in children),
            "irreducible": header not in natural,
            "many_latches": len(latches[header]) > 1,
            "missing_exit": required & owned - exiting,
            "stray_exit": exiting - required,
            "accepted": True,
        }
        return next(reason for reason, applies in reasons.items() if applies)

    members = {(str(each), str(header)) for header, body in bodies.items() for each in body}
    nest = {(str(header), str(parent)) for header, parent in parents.items() if parent is not None}
    return members, nest, {str(header): verdict(header) for header in latches}


@pytest.mark.parametrize("seed", range(60))
def test_random_graphs_agree_with_the_reference(seed, solver):
    rng = random.Random(seed)
    successors, exit_point = random_cfg(rng, rng.randint(2, 12)), rng.choice(["all", "header", "backedge"])
    source = graph(*(block(str(index), successors=" ".join(map(str, each))) for index, each in enumerate(successors)))
    relations = irlog.analyze(
        source, "loops", solver, constants={"exit_point": exit_point}, show="loop_parent"
    ).relations
    assert (set(relations["in_loop"]), set(relations["loop_parent"]), verdicts(relations)) == reference(
        successors, exit_point
    )


def test_visit_loops_goes_inner_first(solver):
    visited = []
    irlog.visit_loops(cfg(NESTED), visited.append, exit_point="header", solver=solver)
    assert visited == [
        irlog.Loop("3", 2, "2", ["3", "4"], ["4"], {"3": "5"}),
        irlog.Loop("2", 1, None, ["2", "3", "4", "5"], ["5"], {"2": "6"}),
    ]


def test_a_declined_loop_blocks_those_around_it_but_not_its_siblings(solver):
    visited = []
    result = irlog.visit_loops(
        cfg("2>3,6 3>3,4 4>4,5 5>2"), lambda loop: visited.append(loop.header) or loop.header != "3", solver=solver
    )
    assert (visited, verdicts(result.relations)) == (["3", "4"], {"2": "inner_loop", "3": "declined", "4": "accepted"})


def test_people_see_a_tree(write, cli):
    assert cli(write("g.json", cfg(NESTED)), "--rules", "loops").out.splitlines()[3:] == [
        "main",
        "  2: accepted, blocks(4), latch(5), exit(2, 6)",
        "    3: accepted, blocks(2), latch(4), exit(3, 5)",
    ]


def test_a_bad_exit_point_is_bad_usage(write, cli):
    done = cli(write("g.json", cfg(NESTED)), "--rules", "loops", "-c", "exit_point=latch")
    assert done.status == 2
    assert "all, header, backedge" in done.err
