"""Learning how to ask: SARSA and RIB choose the kind of question, for each user."""

import random
from collections.abc import Iterable, Mapping, Sequence

from chatbot.learners.rl.learner import Learner, LearnerSettings
from kb.store.policies import QValue
from sessions.episodes.loop import View

# A kind's value is the discounted share of questions that get an answer. It starts at the most that it can be,
# so a new user is asked whatever tells most.
SETTINGS = LearnerSettings(epsilon=0.03, rate=0.3, discount=0.2, unknown=1.0, neighbours=1)
ANSWERED = 1 - SETTINGS.discount


class Asker(Learner):
    """Weighs what each kind of question would tell by how likely it is to be answered."""

    def __init__(self, user: frozenset[str], rng: random.Random, stored: Iterable[QValue]) -> None:
        super().__init__(SETTINGS, rng, stored)
        self.changes, self._user = [], user
        self._gains: Mapping[str, float] = {}

    def kind(self, gains: Mapping[str, float], skipped_last: bool) -> str:
        self._gains = gains
        state = {
            f"tellsMost({max(gains, key=gains.__getitem__)})",
            f"last({'skipped' if skipped_last else 'answered'})",
        }
        return self.choose(View(frozenset(state), tuple(gains), self._user))

    def select(self, view: View, values: Sequence[float]) -> int:
        """Exploring means giving the most telling kind another chance."""
        exploring = self.rng.random() < self.settings.epsilon
        worth = [
            self._gains[kind] * (1 if exploring else value) for kind, value in zip(view.actions, values, strict=True)
        ]
        return worth.index(max(worth))
