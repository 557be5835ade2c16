"""Limits on a rule file's nesting and pools, past which clingo's parser would crash or take for ever."""

MAX_BYTES = 64 * 2**20
MAX_NESTING = 50
MAX_OPERATORS = 50
"""In one term."""
MAX_EXPANSION = 1_000_000
"""How many rules the pools of one statement may stand for."""


class Extent:
    """Follows the punctuation of a file."""

    def __init__(self) -> None:
        self._operators = 0
        self._levels = [[0, 1]]
        """For each open bracket: how many ways its finished alternatives expand, and how many its current one."""

    def complaint(self, mark: str) -> str | None:
        level = self._levels[-1]
        self._operators = 0 if mark in ",;.:" else self._operators + (mark not in "(){}")
        if mark in "({":
            self._levels.append([0, 1])
        elif mark in ")}" and len(self._levels) > 1:
            self._levels.pop()
            self._levels[-1][1] *= sum(level) if mark == ")" else 1
        elif mark == ";" and len(self._levels) > 1:
            level[:] = sum(level), 1
        elif mark == "." and len(self._levels) == 1:
            level[1] = 1
        if len(self._levels) > MAX_NESTING:
            return f"brackets are nested more than {MAX_NESTING} deep"
        if self._operators > MAX_OPERATORS:
            return f"a term has more than {MAX_OPERATORS} operators"
        if self._levels[-1][1] > MAX_EXPANSION:
            return f"the pools of this statement stand for more than {MAX_EXPANSION:,} rules"
        return None
