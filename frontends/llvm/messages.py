"""LLVM's complaints, as messages for the user."""

import re
from pathlib import Path

_LINES, _WIDTH = 6, 300


def about_input(complaint: str, path: Path, text: str) -> str:
    """The parser gives a line. The verifier quotes instructions, the offending one last, so look for that."""
    complaint = re.sub(r"^LLVM \w+ parsing error\n", "", complaint)
    if complaint.startswith("<string>:"):
        return shortened(f"{path}{complaint.removeprefix('<string>')}")
    quoted = re.findall(r"^  \S.*", re.split(r"\n(?=[A-Z])", complaint)[0], re.MULTILINE)
    lines = [_gist(line) for line in text.split("\n")] if quoted else []
    for instruction in map(_gist, reversed(quoted)):
        if lines.count(instruction) == 1:
            return shortened(f"{path}:{lines.index(instruction) + 1}: {complaint}")
    return shortened(complaint)


def about_crash(last_words: str) -> str:
    cause = shortened(re.sub(r".*: (?=Assertion )", "", last_words.strip().rpartition("\n")[2]))
    return f"LLVM could not read it: {cause or 'it is corrupt, or nested too deeply'}"


def about_edits(complaint: str) -> str:
    """A line number would be that of a text that the user never sees."""
    return shortened(re.sub(r"^LLVM IR parsing error\n<string>:\d+:\d+: error: ", "", complaint))


def shortened(message: str) -> str:
    return "\n".join(line[:_WIDTH] for line in message.strip().split("\n")[:_LINES]).rstrip()


def _gist(line: str) -> str:
    """An instruction without what LLVM adds or renumbers when it prints."""
    return "".join(re.split(r";|, *(?:!|align )| #\d", line, maxsplit=1)[0].split())
