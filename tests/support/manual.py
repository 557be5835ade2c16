"""Running the commands and snippets of a page of the manual."""

import re
import shlex
import shutil
from pathlib import Path

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
NEED_PEERS = [page for page in PAGES if "import torch" in page.read_text(encoding="utf-8")]


def check_page(page, cli):
    """In the current folder: a `python` block runs, a block that starts with `% NAME.lp` or `# NAME.lptest` is saved under that name,
    and in a `console` block each `$ analyze` prints the lines below it."""
    shutil.copytree(ROOT / "examples", "examples")
    text, namespace = page.read_text(encoding="utf-8"), {}
    for language, body in re.findall(r"^```(\w+)\n(.*?)^```", text, re.DOTALL | re.MULTILINE):
        if language == "python":
            exec(body, namespace)
        elif name := re.match(r"[%#] (\w+\.lp(?:test)?)\n", body):
            Path(name[1]).write_text(body, encoding="utf-8")
        elif language == "console":
            for command, expected in re.findall(
                r"^\$ (?:python3 run.py )?analyze (.*)\n((?:(?!\$ ).*\n)*)", body, re.MULTILINE
            ):
                done = cli(*shlex.split(command))
                printed = "\n".join(line.rstrip() for line in (done.out + done.err).strip().split("\n"))
                assert printed == expected.strip(), f"analyze {command} printed:\n{printed}"
    for target in re.findall(r"\]\((?!http)([^)#]+)", text):
        assert (page.parent / target).exists(), target
