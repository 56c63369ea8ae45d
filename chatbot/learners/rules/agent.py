"""The rule learner, as an agent that a session can teach."""

import random
from collections.abc import Sequence

from chatbot.learners.rules.arrangements import Arrangements
from chatbot.learners.rules.asking import Asker
from chatbot.learners.rules.belief import Belief
from chatbot.learners.rules.lesson import RuleLesson
from chatbot.learners.rules.questions import Questioner, Strategy
from chatbot.learners.rules.space import Space
from kb.core.progress import Progress
from kb.core.scenes import Scene
from kb.core.terms import quoted
from kb.rules.concepts import Concept
from kb.rules.pool import Pool
from kb.store.store import Store
from kb.world.domain import Domain

MAX_KNOWN = 24  # the most recent words are the ones built on
_FEW_ARRANGEMENTS = 200


class RuleAgent:
    """One lesson at a time: beginning another makes the last one stale."""

    name = "rules"
    policy = "asking"

    def __init__(
        self, domain: Domain, seed: int, scenes: Sequence[Scene] | None = None, strategy: Strategy = "learned"
    ):
        self._domain, self.seed, self._scenes, self.strategy = domain, seed, scenes, strategy
        self._prepared: tuple[Space, Arrangements] | None = None

    def prepare(self, progress: Progress) -> tuple[Space, Arrangements]:
        if self._prepared is None:
            pool = Pool(self._domain, self._scenes, progress=progress)
            self._prepared = Space(pool, progress), Arrangements(pool)
        return self._prepared

    def lesson(self, store: Store, word: str, known: Concept | None, table: Scene, progress: Progress) -> RuleLesson:
        space, arrangements = self.prepare(progress)
        domain = self._domain
        recent = [concept for concept in store.words.recent(domain.name, MAX_KNOWN) if concept.word != word]
        words = [
            c
            for c in recent
            if (c.rule or c.instances) and c.reusable and space.pool.covers(c.meaning) and c.fits(domain)
        ]
        # A word is likelier to be a mere list in a small world, and from someone whose other words are.
        lists = (0.3 if len(arrangements) <= _FEW_ARRANGEMENTS and len(arrangements) == space.scenes else 0.01) * 2
        list_share = (lists + sum(concept.rule is None for concept in recent)) / (2.5 + len(recent))
        questioner = Questioner(space, words, self.strategy)
        belief = Belief(space, arrangements, questioner.known, list_share)
        user = frozenset({f"user({quoted(store.user)})"})
        asker = Asker(user, random.Random(self.seed), store.policies.load(domain.name, self.policy))
        return RuleLesson(word, known, table, belief, questioner, asker, self.seed)
