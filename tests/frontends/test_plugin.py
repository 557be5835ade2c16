"""The example of a frontend in another package, installed and run as its page says."""

import os
import re
import shutil
import subprocess
import sys

import pytest
from support.manual import ROOT

import irlog

PLUGIN = ROOT / "examples" / "plugin"
PAGE = (ROOT / "docs" / "frontends" / "adding.md").read_text(encoding="utf-8")
FILES = ["pyproject.toml", "tiny_ir/__init__.py", "tiny_ir/tiny.lp", "sample.tiny"]


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    folder = tmp_path_factory.mktemp("plugin")
    source = shutil.copytree(PLUGIN, folder / "source")  # A build leaves files beside its source.
    install = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--no-build-isolation", "--no-index"]
    subprocess.run([*install, "--target", folder / "site", source], check=True)
    return os.environ | {"PYTHONPATH": str(folder / "site")}


def test_the_installed_example_gives_what_the_page_shows(environment, run, solver, tmp_path):
    output = tmp_path / "small.tiny"
    done = run(PLUGIN / "sample.tiny", "--rules", "simplify", "-o", output, "--solver", solver, env=environment)
    assert done.returncode == 0, done.stderr
    assert PAGE.endswith(f"```text\n{output.read_text()}```\n")


def test_its_errors_reach_the_user_as_messages(environment, run, write):
    done = run(write("bad.tiny", "x = input\n???\n"), "--rules", "simplify", env=environment)
    assert done.returncode == 2
    assert done.stderr.endswith("bad.tiny: line 2 is not a statement\n")


def test_the_page_shows_all_of_the_example_in_under_100_lines():
    texts = [(PLUGIN / name).read_text(encoding="utf-8") for name in FILES]
    assert [text for text in texts if f"\n{text}```" not in PAGE] == []
    assert sum(text.count("\n") for text in texts) < 100


def test_the_example_imports_only_public_names():
    [(module, names)] = re.findall(r"^from (irlog\S*) import (.*)", (PLUGIN / FILES[1]).read_text(), re.MULTILINE)
    assert module == "irlog"
    assert set(names.split(", ")) <= set(irlog.__all__)
