"""A remark about a place in a rule file, with the line shown."""

import re
from typing import NamedTuple

from irlog.program.syntax import Location

_WIDTH = 100


class Finding(NamedTuple):
    location: Location
    message: str
    line: str

    def __str__(self) -> str:
        before = self.line.encode()[: self.location.column - 1].decode(errors="ignore")  # clingo counts bytes.
        skipped = max(len(before) - len(before.lstrip()), len(before) - _WIDTH)
        shown = self.line[skipped : skipped + 2 * _WIDTH].replace("\t", " ")
        return f"{self.location}: {self.message}\n    {shown}\n    {' ' * (len(before) - skipped)}^"


def finding(text: str, location: Location, message: str, word: str | None = None) -> Finding:
    """With a `word`, point at where it first stands from the location on, outside strings and comments."""
    lines = text.split("\n")
    for number in range(location.line, len(lines) + 1) if word else ():
        start = location.column - 1 if number == location.line else 0
        tokens = re.finditer(rb'%.*|"(?:[^"\\]|\\.)*"|[\w\']+', lines[number - 1].encode())
        if match := next((each for each in tokens if each.start() >= start and each[0].decode() == word), None):
            location = location._replace(line=number, column=match.start() + 1)
            break
    return Finding(location, message, lines[location.line - 1] if location.line <= len(lines) else "")
