"""Runs a command of this project in an environment of its own, which it sets up first.

    python3 run.py analyze examples/redundant.onnx --rules simplify -o small.onnx
    python3 run.py pytest

It needs only Python 3.11 or later. The environment is `.venv`, and it always runs the checkout's code.
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
PROGRAMS = ROOT / ".venv" / ("Scripts" if os.name == "nt" else "bin")
STAMP = ROOT / ".venv" / "installed.txt"


def install(extras: str) -> None:
    """The editable install links each file, so it is made again whenever the list of files changes."""
    files = [path for folder in ("engine", "frontends", "rules") for path in sorted((ROOT / folder).rglob("*.*"))]
    listed = [str(path) for path in files if path.suffix != ".pyc"]
    wanted = "\n".join([(ROOT / "pyproject.toml").read_text(encoding="utf-8"), *listed, extras])
    if (
        STAMP.exists()
        and STAMP.read_text(encoding="utf-8").startswith(wanted)
        and any(ROOT.glob("build/__editable__*"))
    ):
        return
    print("Setting up .venv ...", file=sys.stderr)
    if not (PROGRAMS / "pip").exists():
        venv.create(ROOT / ".venv", with_pip=True)
    pip = [PROGRAMS / "python", "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    subprocess.run([*pip, "-e", f"{ROOT}{extras}", "--config-settings", "editable_mode=strict"], check=True)
    STAMP.write_text(wanted, encoding="utf-8")


def main() -> int:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    install("" if sys.argv[1] == "analyze" else "[test]")
    return subprocess.run([PROGRAMS / sys.argv[1], *sys.argv[2:]]).returncode


if __name__ == "__main__":
    sys.exit(main())
