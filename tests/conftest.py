import json
import os
import subprocess
from types import SimpleNamespace

import pytest
from support.processes import ANALYZE

from irlog.cli.main import main


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    os.environ["IRLOG_CACHE"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture(params=["clingo", "native"])
def solver(request):
    return request.param


@pytest.fixture
def write(tmp_path):
    """Writes text, bytes or a JSON document to a file in the test's folder, and returns its path."""

    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        content = json.dumps(content) if isinstance(content, dict) else content
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def cli(capsys):
    """Runs `analyze` in this process."""

    def cli(*arguments):
        try:
            status = main([str(argument) for argument in arguments])
        except SystemExit as exit:
            status = exit.code
        out, err = capsys.readouterr()
        return SimpleNamespace(status=status, out=out, err=err)

    return cli


@pytest.fixture
def run():
    """Runs the installed `analyze` as a process."""

    def run(*arguments, **options):
        return subprocess.run([ANALYZE, *map(str, arguments)], capture_output=True, text=True, **options)

    return run
