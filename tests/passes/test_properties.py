"""On random graphs each pass agrees with a plain reference, keeps the behaviour, and is idempotent."""

import pytest
from support import reference
from support.graphs import names
from support.random_graphs import random_graph

import irlog

SEEDS = range(40)


@pytest.mark.parametrize("seed", SEEDS)
def test_each_pass_agrees_with_the_reference(seed, solver):
    source = random_graph(seed)
    assert names(irlog.analyze(source, "liveness", solver).relations["dead"]) == reference.dead(source)
    assert set(irlog.analyze(source, "identity", solver).relations["forwards"]) == reference.forwards(source)
    assert set(irlog.analyze(source, "cse", solver).relations["duplicate"]) == reference.duplicates(source)


@pytest.mark.parametrize("rules", ["liveness", "identity", "cse", "simplify"])
@pytest.mark.parametrize("seed", SEEDS[:20])
def test_each_pass_keeps_the_behaviour_and_is_idempotent(seed, rules):
    source = random_graph(seed)
    output = irlog.analyze(source, rules, "native").output
    assert output == irlog.analyze(source, rules, "clingo").output
    assert reference.behaviour(output) == reference.behaviour(source)
    assert irlog.analyze(output, rules, "native").output == output


@pytest.mark.parametrize("seed", SEEDS[:20])
def test_simplify_leaves_nothing_for_its_parts(seed):
    output = irlog.analyze(random_graph(seed), "simplify", "native").output
    assert irlog.analyze(output, ["identity", "cse", "liveness"], "native").output == output
