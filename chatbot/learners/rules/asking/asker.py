"""Learning how to ask: SARSA and RIB choose the kind of question, for each user."""

import random
from collections.abc import Iterable, Mapping, Sequence

from chatbot.learners.rl.learner import Learner, LearnerSettings
from kb.store.policies import QValue
from sessions.episodes.loop import View


class Asker(Learner):
    """Weighs what each kind of question would tell by how likely it is to be answered."""

    def __init__(
        self, settings: LearnerSettings, user: frozenset[str], rng: random.Random, stored: Iterable[QValue]
    ) -> None:
        super().__init__(settings, rng, stored)
        self.changes, self._user = [], user
        self._gains: Mapping[str, float] = {}

    @property
    def answered(self) -> float:
        """The reward for a question that gets an answer. A kind that always does is then worth 1."""
        return 1 - self.settings.discount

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
