"""The search for one word's meaning: the answers so far, the scenes to think with, and the rivals that they leave."""

from collections.abc import Sequence

import numpy as np

from chatbot.learners.rules.belief.evidence import Answer, Subject
from chatbot.learners.rules.belief.prior import Prior
from chatbot.learners.rules.belief.rivals import Rivals, Word
from chatbot.learners.rules.belief.weighing import Belief
from chatbot.learners.rules.orders import Orders
from chatbot.learners.rules.pool import Pool
from chatbot.learners.rules.settings import Settings
from kb.core.progress import Progress
from kb.core.scenes import Scene


class Inquiry:
    """It thinks only when the rivals are asked for, and only if something has changed."""

    def __init__(self, prior: Prior, pool: Pool, settings: Settings, seed: int, progress: Progress) -> None:
        self.prior, self.pool, self.settings = prior, pool, settings
        self.belief, self._orders = Belief(prior, pool, settings), Orders(pool, settings)
        self.belief.impossible = self._orders.impossible
        self.answers: list[Answer] = []
        self._seed, self._progress = seed, progress
        self._rivals: Rivals | None = None
        self._leaders: Sequence[Word] = ()  # around which the last search looked
        self._changes = self._considered = self._passes = 0

    def hear(self, answer: Answer) -> None:
        self.answers.append(answer)
        self.changed()

    def withdraw(self, subject: Subject) -> None:
        self.answers[:] = [answer for answer in self.answers if answer.subject != subject]
        self.changed()

    def consider(self, scene: Scene) -> None:
        """Takes a scene into the pool, though nothing has been said of it."""
        self.pool.add([scene])
        self.changed()

    def changed(self) -> None:
        """To be called after any change to the prior."""
        self._changes += 1

    def _rng(self) -> np.random.Generator:
        self._passes += 1
        return np.random.default_rng([self._seed, self._passes])

    @property
    def rivals(self) -> Rivals:
        if self._rivals is None or self._considered < self._changes:
            asked = sum(answer.number > 0 for answer in self.answers)
            passes = min(1 + asked, self.settings.settling_passes) if self._rivals is None else 1
            self.pool.draw(1 + asked, self._progress)
            for _ in range(passes):
                self._rivals = self._think()
            self._considered = self._changes
            self.pool.look_ahead()
        assert self._rivals is not None
        return self._rivals

    def _think(self) -> Rivals:
        rng, last = self._rng(), self._rivals
        scenes = [answer.subject for answer in self.answers if isinstance(answer.subject, Scene)]
        if last and (orders := self._orders.due(last, self.answers, rng)):
            scenes += self._orders.make(orders, rng)
        self.pool.add(scenes, self._progress)
        self._leaders = last.words[: self.settings.leaders] if last else ()
        return self.belief.rivals(self.answers, self._leaders, rng)

    def settle(self) -> Rivals:
        """Before a favourite is trusted, the search must have looked around it, and its scenes must have been made."""
        for _ in range(self.settings.settling_passes):
            rivals = self.rivals
            if not rivals or (
                rivals.words[0] in self._leaders and not self._orders.due(rivals, self.answers, self._rng())
            ):
                break
            self._rivals = self._think()
            if self._rivals.confidence < self.settings.sure:
                break
        return self.rivals
