import pytest
from support.manual import NEED_PEERS, check_page


@pytest.mark.parametrize("page", NEED_PEERS, ids=lambda page: page.name)
def test_the_pages_commands_and_snippets_run(page, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    check_page(page, cli)
