"""Finding rule files: the user's own, and those that ship with irlog."""

import re
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from irlog.errors import InputError, RuleError
from irlog.program.syntax import Location

# `rules` holds no Python, so not every kind of install can import it. It always lies beside `frontends`.
_FRONTENDS = find_spec("irlog.frontends")
assert _FRONTENDS and _FRONTENDS.origin
SHIPPED = Path(_FRONTENDS.origin).parent.with_name("rules")
_PREFIX = "irlog/rules/"
NO_RULES = SHIPPED / "common" / "nothing.lp"
SCHEMA = SHIPPED / "schema.lp"
EDITS = SHIPPED / "common" / "edits.lp"
EFFECTS = SHIPPED / "common" / "effects.lp"


def passes() -> list[str]:
    return sorted(path.stem for path in SHIPPED.glob("*.lp") if path != SCHEMA)


def is_shipped(path: Path) -> bool:
    return path.is_relative_to(SHIPPED)


def is_shipped_name(file: str) -> bool:
    return file.startswith(_PREFIX)


def short_name(file: str) -> str:
    return file.removeprefix(_PREFIX)


@cache
def declared_names() -> set[str]:
    texts = (path.read_text(encoding="utf-8") for path in SHIPPED.rglob("*.lp"))
    return {name for text in texts for name in re.findall(r"^%! (\w+)\(", text, re.MULTILINE)}


def display(path: Path) -> str:
    return _PREFIX + path.relative_to(SHIPPED).as_posix() if is_shipped(path) else str(path)


def find_pass(rules: str | Path) -> Path:
    """A bare shipped name means the shipped file; anything else is a path."""
    if isinstance(rules, str) and rules.lower() in passes() and (rules.islower() or not Path(rules).exists()):
        return SHIPPED / f"{rules.lower()}.lp"
    if not Path(rules).exists():
        raise RuleError(f"{str(rules)!r} is not a rule file, nor one of the shipped passes: {', '.join(passes())}")
    return Path(rules)


def find_dialect(name: str | Path) -> Path:
    """A frontend from another package gives the path of its own file."""
    if isinstance(name, Path):
        return name
    dialects = {path.stem: path for path in (SHIPPED / "dialects").glob("*.lp")}
    if name.lower() not in dialects:
        raise InputError(f"unknown dialect {name!r}; the dialects are {', '.join(sorted(dialects))}")
    return dialects[name.lower()]


def find_include(target: str, including: Path, location: Location) -> Path:
    """Look beside the including file, then among the shipped ones. The `.lp` may be left out."""
    for folder in including.parent, SHIPPED:
        for path in folder / target, folder / f"{target}.lp":
            if path.suffix.lower() == ".lp" and path.is_file() and not path.samefile(including):
                return path
    raise RuleError(
        f"{location}: cannot include {target!r}: there is no such .lp file, here or among the shipped rules"
    )
