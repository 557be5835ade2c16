"""Without torch, the fx frontend says how to install it."""

import subprocess
import sys

import pytest

import irlog
from irlog.frontends import fx

COMMAND = 'pip install ".[fx]"'


@pytest.fixture
def no_torch(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)


def test_the_command_names_the_extra(no_torch, cli, write):
    done = cli(write("model.pt2", b"PK"), "--rules", "simplify")
    assert done.status == 2
    assert COMMAND in done.err


@pytest.mark.parametrize("use", [lambda: fx.backend("simplify"), lambda: fx.adopt(object())])
def test_the_api_names_the_extra(no_torch, use):
    with pytest.raises(irlog.UsageError) as error:
        use()
    assert COMMAND in str(error.value)


def test_importing_does_not_import_torch():
    code = "import sys, irlog, irlog.frontends.fx; print('torch' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"
