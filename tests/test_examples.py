from support.manual import ROOT
from support.switches import partition

import irlog

EXAMPLES = ROOT / "examples"


def test_the_search_finds_fewer_clusters():
    greedy, fewest = (
        irlog.analyze(EXAMPLES / "tangle.json", rules) for rules in ("clusters", EXAMPLES / "fewest_clusters.lp")
    )
    assert len(partition(greedy.relations["cluster"])) == 3
    assert partition(fewest.relations["cluster"]) == [{"a"}, {"c", "d", "e", "f"}]
    assert fewest.output.ops["f"].cluster == "c"


def test_double_negation(solver):
    output = irlog.analyze(EXAMPLES / "graph.json", EXAMPLES / "double_negation.lp", solver).output
    assert output.ops["square"].operands == ["a", "b"]
    assert list(output.ops) == ["one", "first", "second", "square"]
