"""The search for one word's meaning: the answers so far, the scenes to think with, and the posterior."""

from collections.abc import Sequence

import numpy as np

from chatbot.learners.rules.whole_words.pool import Pool
from chatbot.learners.rules.whole_words.posterior import Hypothesis, Posterior
from chatbot.learners.rules.whole_words.prior import Prior
from chatbot.learners.rules.whole_words.scene_orders import SceneOrders
from chatbot.learners.rules.whole_words.settings import Settings
from chatbot.learners.rules.whole_words.weighing import Weigher
from kb.core.progress import Progress
from kb.core.scenes import Scene
from kb.learning.evidence import Judgement


class Search:
    """It runs only when the posterior is asked for, and only if something has changed."""

    def __init__(self, prior: Prior, pool: Pool, settings: Settings, seed: int, progress: Progress) -> None:
        self.prior, self.pool, self.settings = prior, pool, settings
        self.weigher, self._orders = Weigher(prior, pool, settings), SceneOrders(pool, settings)
        self.weigher.possible = self._orders.possible
        self.answers: list[Judgement] = []
        self._seed, self._progress = seed, progress
        self._posterior: Posterior | None = None
        self._leaders: Sequence[Hypothesis] = ()  # around which the last search looked
        self._changes = self._considered = self._passes = 0

    def changed(self) -> None:
        """To be called after any change to the answers, the prior or the pool."""
        self._changes += 1

    def _rng(self) -> np.random.Generator:
        self._passes += 1
        return np.random.default_rng([self._seed, self._passes])

    @property
    def posterior(self) -> Posterior:
        if self._posterior is None or self._considered < self._changes:
            asked = sum(answer.number > 0 for answer in self.answers)
            passes = min(1 + asked, self.settings.settling_passes) if self._posterior is None else 1
            self.pool.draw(1 + asked, self._progress)
            for _ in range(passes):
                self._posterior = self._think()
            self._considered = self._changes
        assert self._posterior is not None
        return self._posterior

    def _think(self) -> Posterior:
        last, orders = self._posterior, self._orders
        orders.collect()
        if last and self.answers:
            orders.place(orders.due_to(self.answers[-1], last), self._rng())
            orders.collect()
        self.pool.add((each.subject for each in self.answers if isinstance(each.subject, Scene)), self._progress)
        self._leaders = last.hypotheses[: self.settings.leaders] if last else ()
        posterior = self.weigher.posterior(self.answers, self._leaders, self._rng())
        due = orders.due(posterior, self.answers, rng := self._rng())
        orders.place(due, rng)
        return posterior

    def think_ahead(self) -> None:
        self._orders.start()
        self.pool.look_ahead()

    def settle(self) -> Posterior:
        """Before a favourite is trusted, the search must have looked around it, and its scenes must have been made."""
        for _ in range(self.settings.settling_passes):
            posterior = self.posterior
            if not posterior or (posterior.hypotheses[0] in self._leaders and not self._orders.are_outstanding):
                break
            self._posterior = self._think()
            if self._posterior.confidence < self.settings.sure:
                break
        return self.posterior
