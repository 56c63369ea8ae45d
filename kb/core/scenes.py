"""A scene: one arrangement of a domain's things."""

from dataclasses import dataclass
from typing import Annotated, Any

import msgspec

from kb.core.errors import InputError
from kb.core.records import GroundAtom
from kb.core.terms import Term, checked_atom

State = frozenset[Term]

MAX_FACTS = 200_000
Facts = Annotated[frozenset[GroundAtom], msgspec.Meta(max_length=MAX_FACTS)]


@dataclass(frozen=True)
class Scene:
    fixed: Facts  # what no move changes, such as block(a)
    state: Facts  # the fluents that hold, such as on(a,b)

    @property
    def facts(self) -> frozenset[Term]:
        return self.fixed | self.state

    def with_state(self, state: State) -> "Scene":
        return Scene(self.fixed, state)


def checked_facts(facts: Any) -> frozenset[Term]:
    if not isinstance(facts, list) or len(facts) > MAX_FACTS:
        raise InputError(f"A scene's facts are a list of at most {MAX_FACTS} atoms.")
    return frozenset(map(checked_atom, facts))
