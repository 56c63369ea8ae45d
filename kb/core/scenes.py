"""A scene: one arrangement of a domain's things."""

from dataclasses import dataclass
from typing import Any

from kb.core.errors import InputError
from kb.core.terms import Term, checked, parts

State = frozenset[Term]

MAX_FACTS = 5000


@dataclass(frozen=True)
class Scene:
    fixed: frozenset[Term]  # what no move changes, such as block(a)
    state: State  # the fluents that hold, such as on(a,b)

    @property
    def facts(self) -> frozenset[Term]:
        return self.fixed | self.state

    def with_state(self, state: State) -> "Scene":
        return Scene(self.fixed, state)

    def to_data(self) -> dict[str, list[Term]]:
        """The stored form, which needs no domain to read."""
        return {"fixed": sorted(self.fixed), "state": sorted(self.state)}

    @staticmethod
    def from_data(data: Any) -> "Scene":
        if not isinstance(data, dict):
            raise InputError("A stored scene is an object with 'fixed' and 'state'.")
        return Scene(checked_facts(data.get("fixed")), checked_facts(data.get("state")))


def checked_facts(facts: Any) -> frozenset[Term]:
    if not isinstance(facts, list) or len(facts) > MAX_FACTS:
        raise InputError(f"A scene's facts are a list of at most {MAX_FACTS} atoms.")
    atoms = frozenset(checked(fact.strip().removesuffix(".") if isinstance(fact, str) else fact) for fact in facts)
    for atom in atoms:
        if not parts(atom)[0][:1].isalpha():
            raise InputError(f"{atom} is not an atom, such as on(a,b).")
    return atoms
