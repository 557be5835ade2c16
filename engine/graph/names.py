"""Unique names, for IRs whose own names are missing or repeat."""

from collections.abc import Iterable


class UniqueNames:
    def __init__(self, own: Iterable[str]) -> None:
        """`own` holds every name that the IR gives. A name that irlog makes up is never one of them."""
        self._own = set(own)
        self._taken: set[str] = set()
        self._repeats: dict[str, int] = {}

    def claim(self, name: str, place: str) -> str:
        """The first to claim a name gets it. Later ones are qualified by their place."""
        if name in self._taken:
            return self._qualified(name, place)
        self._taken.add(name)
        return name

    def claim_spare(self, name: str, place: str) -> str:
        """The same, for a name that must give way to the IR's own."""
        return self._qualified(name, place) if name in self._own else self.claim(name, place)

    def _qualified(self, name: str, place: str) -> str:
        unique = stem = f"{place}/{name}"
        while unique in self._taken or unique in self._own:
            self._repeats[stem] = self._repeats.get(stem, 1) + 1
            unique = f"{stem}#{self._repeats[stem]}"
        self._taken.add(unique)
        return unique
