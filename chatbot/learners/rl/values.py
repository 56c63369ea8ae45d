"""Q-values, partitioned by profile."""

from collections import OrderedDict
from collections.abc import Iterator

from chatbot.learners.rl.rib import Atoms, Examples
from kb.core.terms import Term
from kb.store.policies import QValue
from sessions.episodes.loop import View


class QTable:
    """Holds the `window` most recently updated values. With `neighbours`, RIB estimates the ones that it lacks."""

    def __init__(self, unknown: float, window: int, neighbours: int, per_action: int) -> None:
        self._unknown, self._window, self._neighbours, self._per_action = unknown, window, neighbours, per_action
        self._values: dict[tuple[Atoms, Atoms], dict[Term, float]] = {}
        self._order: OrderedDict[tuple[Atoms, Atoms, Term], None] = OrderedDict()
        self._examples: dict[Atoms, Examples] = {}

    def __len__(self) -> int:
        return len(self._order)

    def __iter__(self) -> Iterator[QValue]:
        return (QValue(p, state, action, self._values[p, state][action]) for p, state, action in self._order)

    def stored(self, profile: Atoms, state: Atoms, action: Term) -> float | None:
        return self._values.get((profile, state), {}).get(action)

    def of(self, view: View) -> list[float]:
        """A value for each of the view's actions."""
        state, actions, profile = view
        own, examples = self._values.get((profile, state), {}), self._examples.get(profile)
        lacking = [action for action in actions if action not in own] if own else actions
        if not lacking or examples is None:
            return [own.get(action, self._unknown) for action in actions]
        estimates = examples.estimates(state, lacking, self._neighbours, self._unknown)
        if not own:
            return estimates
        rest = iter(estimates)
        return [own[action] if action in own else next(rest) for action in actions]

    def put(self, profile: Atoms, state: Atoms, action: Term, value: float) -> None:
        self._values.setdefault((profile, state), {})[action] = value
        self._order[profile, state, action] = None
        self._order.move_to_end((profile, state, action))
        if self._neighbours:
            if profile not in self._examples:
                self._examples[profile] = Examples(self._per_action)
            self._examples[profile].put(state, action, value)
        if len(self._order) > self._window:
            self._drop(*self._order.popitem(last=False)[0])

    def _drop(self, profile: Atoms, state: Atoms, action: Term) -> None:
        own = self._values[profile, state]
        del own[action]
        if not own:
            del self._values[profile, state]
        if self._neighbours:
            self._examples[profile].remove(state, action)
