import html
import json
import re

import pytest
from support.graphs import graph, op
from support.manual import ROOT

import irlog

HOSTILE = '</script><img src=x onerror="alert(1)">\\&amp;\n\0{{data}}'


def page_data(page):
    return json.loads(re.search(r'<script id="data" type="application/json">(.*?)</script>', page, re.DOTALL)[1])


def test_each_edit_has_its_reason(tmp_path, solver):
    irlog.analyze(ROOT / "examples/redundant.onnx", "simplify", solver).report(tmp_path / "r.html")
    data = page_data((tmp_path / "r.html").read_text())
    fates = {node[0]: node[3] for node in data["nodes"] if node[2] == "op"}
    reasons = {data["nodes"][int(op)][0]: "\n".join(texts) for op, texts in data["reasons"].items()}
    assert {name for name, fate in fates.items() if fate in ("deleted", "merged")} == set(reasons)
    assert (fates["rescale"], fates["debug_max"], fates["gate"]) == ("merged", "deleted", "kept")
    assert 'duplicate("rescale","scale")' in reasons["rescale"]
    assert 'not live("debug_max")' in reasons["debug_max"]


def test_names_stay_text(tmp_path):
    result = irlog.analyze(graph(op(HOSTILE, HOSTILE, "", "v")), "liveness")
    result.report(tmp_path / "r.HTML")
    result.report(tmp_path / "r.dot")
    assert page_data((tmp_path / "r.HTML").read_text())["nodes"][0][:2] == [HOSTILE, HOSTILE]
    assert "<img" not in (tmp_path / "r.HTML").read_text() + result._repr_html_()
    assert (
        r'label="</script><img src=x onerror=\"alert(1)\">\\&amp;amp;\\n\\x00{{data}}\n'
        in (tmp_path / "r.dot").read_text()
    )


def test_dot_has_clusters_and_loops(tmp_path):
    for source, rules, label in ("switches", "clusters", "cluster noise"), ("loops", "loops", "loop columns"):
        irlog.analyze(ROOT / f"examples/{source}.json", rules).report(tmp_path / "r.dot")
        assert re.search(rf'subgraph cluster_\d+ {{\nlabel="{label}"', (tmp_path / "r.dot").read_text())


def test_a_notebook_gets_tables_and_the_picture():
    shown = irlog.analyze(ROOT / "examples/graph.json", "cse")._repr_html_()
    assert re.search(r"<td>second *</td><td>first *</td>", shown)
    assert len(page_data(html.unescape(re.search(r'srcdoc="([^"]*)"', shown)[1]))["nodes"]) == 9


def test_another_suffix_is_refused(tmp_path):
    with pytest.raises(irlog.UsageError, match=r"\.html or \.dot"):
        irlog.analyze(graph(), "cse").report(tmp_path / "r.png")


def test_a_cluster_and_a_loop_have_their_reasons(tmp_path):
    irlog.analyze(ROOT / "examples/switches.json", "clusters").report(tmp_path / "r.html")
    assert 'cluster("noisy","noise")' in page_data((tmp_path / "r.html").read_text())["reasons"]["3"][0]
    irlog.analyze(ROOT / "examples/loops.json", "loops").report(tmp_path / "r.html")
    assert page_data((tmp_path / "r.html").read_text())["nodes"][1][5]["found"].startswith("accepted, blocks(4)")
