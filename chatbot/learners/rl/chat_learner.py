"""The paper's learner with the manners that a person needs: little exploring, and no pointless questions."""

import random
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from chatbot.learners.rl.learner import Learner, LearnerSettings
from kb.core.terms import Term
from kb.store.policies import QValue
from sessions.episodes.loop import View

EPSILON = 0.02


class ChatLearner(Learner):
    def __init__(self, settings: LearnerSettings, rng: random.Random, stored: Iterable[QValue]) -> None:
        super().__init__(
            replace(settings, update="sarsa", epsilon=1, rate=0)
            if settings.update == "random"
            else replace(settings, epsilon=EPSILON),
            rng,
            stored,
        )
        self.changes = []
        self.pointless: Callable[[Term], bool] = lambda _: False  # may be slow, so it is asked as late as possible
        self.appeal: Callable[[Term], float] = lambda _: 0.0  # decides while little has been learned

    def select(self, view: View, values: Sequence[float]) -> int:
        order = self.rng.sample(range(len(values)), len(values))
        if self.rng.random() >= self.settings.epsilon:
            order.sort(key=lambda at: -round(values[at] + self.appeal(view.actions[at]), 6))
        return next((at for at in order if not self.pointless(view.actions[at])), order[0])
