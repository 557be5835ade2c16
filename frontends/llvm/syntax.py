"""The words of LLVM's print."""

import re

from irlog.graph.columns import NONE

LOCAL = re.compile(r'(%(?:[-\w.$]+|"[^"]*"))')
"""A value, a block or a type: they share the sigil, and only its place in the line tells which."""
GLOBAL = re.compile(r'@([-\w.$]+|"[^"]*")')

_STRING = re.compile(r'"[^"]*"')
_COMMENT = re.compile(r";.*")
_BLOCK_ADDRESS = re.compile(r"blockaddress\([^%)]*%")
_MASK = {ord(sign): 0xE000 + ord(sign) for sign in " ,;:=%@!#()[]{}<>"}
_UNMASK = {mask: sign for sign, mask in _MASK.items()}
_BRACKETS = str.maketrans("[{<]}>", "((()))")
_IN_ADDRESS_SPACE = "ptr addrspace("

Words = list[str]


def masked(text: str) -> str:
    """Drop comments, and turn punctuation in strings, and the sigil in a block's address, into private characters."""
    if '"' in text:
        text = _STRING.sub(lambda string: string[0].translate(_MASK), text)
    if "blockaddress(" in text:
        text = _BLOCK_ADDRESS.sub(lambda address: address[0][:-1] + "%".translate(_MASK), text)
    return _COMMENT.sub("", text)


def unmasked(text: str) -> str:
    return text if text.isascii() else text.translate(_UNMASK)


def fields(text: str) -> list[Words]:
    """Split masked text at commas, and those parts at spaces. What is in brackets stays whole, so a type is a word."""
    text = text.strip().replace(_IN_ADDRESS_SPACE, _IN_ADDRESS_SPACE.translate({32: _MASK[32]}))
    shape = text.translate(_BRACKETS)
    if "(" not in shape:
        return [field.split() for field in text.split(", ") if field]
    chunks, depth, start = text.split(), 0, 0
    found: list[Words] = [[]]
    for end, chunk in enumerate(shape.split(), 1):
        depth += chunk.count("(") - chunk.count(")")
        if not depth:
            word, start = " ".join(chunks[start:end]), end
            found[-1].append(word.removesuffix(","))
            if word[-1] == ",":
                found.append([])
    return found


def applied(word: str) -> tuple[str, list[Words]]:
    """The two parts of a word like `head(field, field)`. The head may have brackets of its own."""
    depth = 0
    for bracket in reversed(list(re.finditer(r"[()]", word))):
        depth += 1 if bracket[0] == ")" else -1
        if not depth:
            return word[: bracket.start()], fields(word[bracket.end() : -1])
    return word, []


def tagged(parts: list[str]) -> str:
    """Join a line that was split at its local names, with `%0`, `%1` and so on for them: the line's slots."""
    parts = parts.copy()
    parts[1::2] = [f"%{slot}" for slot in range(len(parts) // 2)]
    return "".join(parts)


def slot_of(word: str) -> int:
    """For a word of tagged text that stands where a value does: its slot, or NONE if it is a constant."""
    return int(word[1:]) if word[0] == "%" else NONE
