"""The report, in headless Chromium; and DOT output, in Graphviz."""

import os
import shutil
import subprocess
from xml.etree import ElementTree

import pytest
from selenium import webdriver
from support.graphs import graph, op
from support.manual import ROOT

import irlog

HOSTILE = '</script><img src=x onerror="document.title=1">\\&amp;'


@pytest.fixture(scope="module")
def browser():
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    quiet = "disable-gpu disable-quic no-first-run disable-background-networking disable-component-update disable-sync"
    for flag in ["headless", "window-size=1280,800", *quiet.split(), *["no-sandbox"] * (os.geteuid() == 0)]:
        options.add_argument(f"--{flag}")
    with webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver"))) as driver:
        yield driver


@pytest.fixture
def show(browser, tmp_path):
    """Opens a report, and returns a function that finds elements by selector."""

    def show(source, rules):
        irlog.analyze(source, rules).report(tmp_path / "report.html")
        browser.get((tmp_path / "report.html").as_uri())
        return lambda selector: browser.find_elements("css selector", selector)

    yield show
    assert browser.get_log("browser") == []


def fills(browser, nodes):
    return [
        browser.execute_script("return getComputedStyle(arguments[0].querySelector('rect')).fill", each)
        for each in nodes
    ]


def test_a_click_gives_the_reason(show):
    find = show(ROOT / "examples/redundant.onnx", "simplify")
    assert (len(find(".node")), len(find(".node.merged")), len(find(".node.deleted"))) == (12, 2, 4)
    assert len({(each.rect["x"], each.rect["y"]) for each in find(".node")}) == 12
    next(each for each in find(".node") if each.text.startswith("rescale")).click()
    assert 'duplicate("rescale","scale")' in find("#details")[0].text


@pytest.mark.parametrize(("source", "rules", "colours"), [("switches", "clusters", 6), ("loops", "loops", 3)])
def test_groups_are_coloured(source, rules, colours, show, browser):
    assert len(set(fills(browser, show(ROOT / f"examples/{source}.json", rules)(".node")))) == colours


def test_a_large_graph_shows_the_neighbourhood_of_what_is_searched(show):
    find = show(
        graph(*(op(f"n{i}", "neg", f"n{i - 1}" if i else "x") for i in range(5000)), outcasts="n4999"), "simplify"
    )
    find("#search")[0].send_keys("n2500\n")
    assert find(".node.picked")[0].text.startswith("n2500")
    assert 10 < len(find(".node")) < 60
    assert "around n2500" in find("#scope")[0].text


def test_names_stay_text(show, browser, tmp_path):
    source = graph(op(HOSTILE, "f", "", "v"), incasts="")
    find = show(source, "liveness")
    find(".node")[0].click()
    assert (find("h2")[0].text, find("img"), browser.title) == (HOSTILE, [], "liveness: 1 ops → 0")
    irlog.analyze(source, "liveness").report(tmp_path / "r.dot")
    svg = subprocess.run(["dot", "-Tsvg", tmp_path / "r.dot"], capture_output=True, check=True).stdout
    assert HOSTILE in [each.text for each in ElementTree.fromstring(svg).iter()]
