import pytest
from support.manual import NEED_PEERS, PAGES, ROOT, check_page


@pytest.mark.parametrize(
    "page", [each for each in PAGES if each not in NEED_PEERS], ids=lambda page: str(page.relative_to(ROOT))
)
def test_the_pages_commands_and_snippets_run(page, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    check_page(page, cli)
