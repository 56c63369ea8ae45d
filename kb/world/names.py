"""A domain's terms as a person reads them."""

from typing import Any

from kb.core.terms import Term, natural_order, parts, unquoted
from kb.core.text import tidy


class Names:
    def __init__(self, spellings: dict[Term, str]) -> None:
        """`spellings` has each name as the user wrote it, in the order of their file."""
        self._spellings = spellings
        self._ranks = {name: rank for rank, name in enumerate(spellings)}

    def say(self, wording: Term) -> str:
        """A term as text. A tuple is its parts, run together."""
        return tidy(self._run_together(wording))

    def _run_together(self, wording: Term) -> str:
        name, pieces = parts(wording)
        if name == "":
            return "".join(map(self._run_together, pieces))
        return self._spellings.get(wording) or unquoted(wording)

    def order(self, value: Term) -> tuple[Any, ...]:
        name, pieces = parts(value)
        if name == "":
            return tuple(key for piece in pieces for key in self.order(piece))
        return ((self._ranks.get(value, len(self._ranks)), natural_order(value)),)
