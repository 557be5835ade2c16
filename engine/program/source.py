"""A rule file: its includes, declarations and statements. Parsed files are cached on disk."""

import pickle
import re
from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

from irlog.cache import cached
from irlog.errors import RuleError
from irlog.facts.entities import SORTS
from irlog.facts.tables import Predicate
from irlog.facts.terms import LARGEST
from irlog.program.extent import MAX_BYTES, Extent
from irlog.program.findings import finding
from irlog.program.syntax import Location, Statement, Term

_TOKENS = re.compile(
    r"""(?P<block>%\*)
      | ^[ \t]*%!(?P<declaration>[^\n]*)
      | %[^\n]*
      | "(?:[^"\\\n]|\\.)*"
      | (?P<include>\#include\s*["<](?P<target>[^">\n]+)[">]\s*\.)
      | (?P<script>\#script\b)
      | [A-Za-z_][A-Za-z0-9_']*
      | (?P<number>0x[0-9A-Fa-f]+|[0-9]+)
      | (?P<mark>\.\.|[-+*/\\~|^&?(){},;.:])
      | (?P<stray>[^\t\n -~])""",
    re.VERBOSE | re.MULTILINE,
)
_IN_BLOCK_COMMENT = re.compile(r"%\*|\*%|%[^\n]*")
_DECLARATION = re.compile(r"\s*([a-z_][\w']*)(?:\(([^()]*)\))?\s*(?::(.*))?")
_COLUMN = re.compile(rf"\s*(\w+)\s*:\s*({'|'.join(SORTS)}|int|string|term|formula|constant)\s*")


class Declaration(NamedTuple):
    """A `%! name(Column: sort, ...): Meaning.` comment."""

    columns: tuple[str, ...]
    sorts: tuple[str, ...]
    meaning: str


@dataclass(eq=False)
class Source:
    text: str
    includes: list[tuple[str, Location]] = field(default_factory=list)
    declarations: dict[Predicate, Declaration] = field(default_factory=dict)
    statements: list[Statement] = field(default_factory=list)
    constants: dict[str, tuple[Term, str]] = field(default_factory=dict)
    """Each `#const`, as a term and as text."""
    shows: list[tuple[Predicate, Location]] | None = None
    """None if the file has no `#show` at all."""
    optional: set[Predicate] = field(default_factory=set)
    """What `#defined` allows to have no rules."""

    @cached_property
    def defines(self) -> set[Predicate]:
        return set[Predicate]().union(*(statement.defines for statement in self.statements))


def read_text(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_BYTES or not path.is_file():
            raise RuleError(f"{path} is not a rule file, or is over the limit of {MAX_BYTES >> 20} MB")
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise RuleError(f"cannot read the rule file {path}: {error.strerror}") from None
    except UnicodeDecodeError as error:
        raise RuleError(f"{path} is not UTF-8 text: {error.reason} at byte {error.start}") from None


@lru_cache(maxsize=64)
def parse(text: str, file: str) -> Source:
    key = "\0".join([code_version(), file.encode(errors="replace").decode(), text])
    source: Source = pickle.loads(cached(key, lambda: pickle.dumps(_parse(text, file))))
    return source


@cache
def code_version() -> str:
    """Changes whenever irlog's own code does."""
    stats = [path.stat() for path in sorted(Path(__file__).parents[1].glob("**/*.py"))]
    return f"{sum(each.st_size for each in stats)} {sum(each.st_mtime_ns for each in stats)}"


def declarations(text: str, file: str) -> dict[Predicate, Declaration]:
    _scan(text, file, source := Source(text))
    return source.declarations


def _parse(text: str, file: str) -> Source:
    from irlog.program.translate import translate

    source = Source(text)
    try:
        translate(_scan(text, file, source), file, source)
    except RecursionError:
        raise RuleError(f"{file}: a term is nested too deeply") from None
    return source


def _scan(text: str, file: str, source: Source) -> str:
    """Take the includes and declarations out of the text, and refuse what clingo would misread."""

    def locate(token: re.Match[str]) -> Location:
        start = token.start()
        return Location(file, text.count("\n", 0, start) + 1, start - text.rfind("\n", 0, start))

    def refusal(token: re.Match[str], why: str) -> RuleError:
        return RuleError(str(finding(text, locate(token), why)))

    if "\0" in text:
        raise RuleError(f"{file} is not UTF-8 text: it holds a NUL byte")
    position, extent = 0, Extent()
    while token := _TOKENS.search(text, position):
        position = token.end()
        if token["block"]:
            position = _block_comment_end(text, position)
        elif token["declaration"]:
            _declare(token["declaration"], locate(token), source)
        elif token["include"]:
            source.includes.append((token["target"], locate(token)))
            text = text[: token.start()] + re.sub(r"[^\n]", " ", token[0]) + text[position:]
        elif token["mark"]:
            if complaint := extent.complaint(token[0]):
                raise refusal(token, complaint)
        elif token["script"]:
            raise refusal(token, "#script is not allowed: a rule file cannot run code")
        elif token["stray"]:
            raise refusal(token, f"syntax error: {token[0]!r} can only stand in a string or comment")
        elif token["number"] and int(token[0][:20], 16 if "x" in token[0] else 10) > LARGEST + 1:
            raise refusal(token, f"{token[0][:30]} does not fit clingo's 32-bit integers")
    return text


def _block_comment_end(text: str, position: int) -> int:
    depth = 1
    for mark in _IN_BLOCK_COMMENT.finditer(text, position):
        depth += {"%*": 1, "*%": -1}.get(mark[0], 0)
        if not depth:
            return mark.end()
    return len(text)


def _declare(comment: str, location: Location, source: Source) -> None:
    if not (declaration := _DECLARATION.fullmatch(comment)) or not declaration[2]:
        return  # Any other comment may start with an exclamation mark too.
    columns = [_COLUMN.fullmatch(column) for column in declaration[2].split(",")]
    found = [(column[1], column[2]) for column in columns if column]
    if len(found) < len(columns):
        sorts = ", ".join(SORTS)
        raise RuleError(
            f"{location}: declare each column as `Name: sort`, with one of {sorts}, int, string, constant, term"
        )
    names, declared = zip(*found)
    meaning = (declaration[3] or "").strip()
    source.declarations[Predicate(declaration[1], len(found))] = Declaration(names, declared, meaning)
