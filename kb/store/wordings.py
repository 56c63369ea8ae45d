"""One user's own vocabulary. It is part of their profile, and is kept with their Q-values."""

from collections.abc import Mapping
from typing import Any

from kb.store.policies import Policies, QValue

_AGENT = "vocabulary"


class Wordings:
    """A row's state is the person's word, and its action is how to read it."""

    def __init__(self, policies: Policies) -> None:
        self._policies = policies

    def load(self, domain: str) -> dict[str, str]:
        """The latest reading of each word."""
        return {word: value.action for value in self._policies.load(domain, _AGENT) for word in value.state}

    def save(self, domain: str, readings: Mapping[str, str]) -> dict[str, Any]:
        """Returns what `Policies.revert` needs."""
        values = [QValue(frozenset(), frozenset({word}), meant, 1.0) for word, meant in readings.items()]
        return self._policies.save(domain, _AGENT, values)
