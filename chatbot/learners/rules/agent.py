"""The rule learner, as an agent that a session can teach."""

import random
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from chatbot.learners.rules.asker import Asker, Strategy
from chatbot.learners.rules.belief import Belief
from chatbot.learners.rules.beliefs import Beliefs
from chatbot.learners.rules.factored.belief import FactoredBelief
from chatbot.learners.rules.lesson import RuleLesson
from chatbot.learners.rules.listener import SentenceListener
from chatbot.learners.rules.profile import in_words, user_atoms
from chatbot.learners.rules.weights.belief import WeightsBelief
from chatbot.learners.rules.whole_words.batches import SceneBatches
from chatbot.learners.rules.whole_words.belief import WholeWordBelief
from chatbot.learners.rules.whole_words.pool import Pool
from chatbot.learners.rules.whole_words.prior import Prior
from chatbot.learners.rules.whole_words.search import Search
from chatbot.learners.rules.whole_words.settings import Settings
from chatbot.learners.rules.wishing import Wishing
from kb.core.progress import Progress
from kb.core.scenes import Scene
from kb.domains.domain import Domain
from kb.learning.grading import Grading
from kb.rules.concepts import Concept
from kb.rules.forms import Known
from kb.rules.wishes import firm_parts
from kb.store.store import Store


class RuleAgent:
    name = "rules"
    policy = "asking"

    def __init__(
        self,
        domain: Domain,
        seed: int,
        scenes: Sequence[Scene] | None = None,
        strategy: Strategy = "learned",
        settings: Settings | None = None,
    ) -> None:
        self._domain, self.seed, self._scenes, self.strategy = domain, seed, scenes, strategy
        self._settings = settings or Settings()
        self.can_compare = True  # whether the face can show a pair of scenes
        self._grading: Grading | None = None
        self._prepared: SceneBatches | None = None

    def prepare(self, progress: Progress) -> SceneBatches:
        """What all its lessons share."""
        if self._prepared is None:
            self._prepared = SceneBatches(self._domain.vocabulary, self._scenes, self._settings, progress)
        return self._prepared

    def _list_share(self, batches: SceneBatches, recent: list[Concept]) -> float:
        """A word is likelier to be a mere list in a small world, and from someone whose other words are."""
        settings, scenes = self._settings, batches.given or batches.first.scenes
        small = batches.are_all and len(scenes) == len({scene.state for scene in scenes}) <= settings.small_world
        usual = settings.lists_in_small_world if small else settings.lists_elsewhere
        lists = sum(concept.rule is None for concept in recent)
        return (usual * settings.list_habit + lists) / (settings.list_habit + len(recent))

    def lesson(self, store: Store, word: str, known: Concept | None, table: Scene, progress: Progress) -> RuleLesson:
        domain, user = self._domain, user_atoms(store.user)
        asker = Asker(user, random.Random(self.seed), store.policies.load(domain.name, self.policy), self.strategy)
        belief: Belief
        usable: list[Known] = []
        if factoring := domain.factoring(self.seed, may_make_scenes=self._scenes is None):
            belief = FactoredBelief(domain, factoring, asker.reliability.slip_rates)
            listener = SentenceListener(domain, store)
        else:
            batches = self.prepare(progress)
            settings = replace(self._settings, own_slips=asker.reliability.slip_rates)
            recent = [each for each in store.words.recent(domain.name, settings.known_words) if each.word != word]
            words = list(filter(self._can_build_on, recent))
            lists = self._list_share(batches, recent)
            prior = Prior(batches.catalogue, domain.vocabulary.several_rules, lists, settings)
            prior.build_on([concept.as_known() for concept in words if firm_parts(concept.meaning)])
            search = Search(prior, Pool(batches, settings), settings, self.seed, progress)
            listener = SentenceListener(domain, store, usable := [each.as_known() for each in words])
            belief = WholeWordBelief(domain, search, words)
        weights = WeightsBelief(partial(self._grading_for, progress), usable)
        wishing = Wishing(weights, belief.evidence, self.can_compare, known.rule if known else None)
        return RuleLesson(domain, word, table, Beliefs(belief, wishing, listener, known), asker, listener, self.seed)

    def profile(self, store: Store) -> list[str]:
        return in_words(user_atoms(store.user), store.policies.load(self._domain.name, self.policy))

    def _grading_for(self, progress: Progress) -> Grading:
        self._grading = self._grading or self._domain.grading(self.seed, self._scenes, progress)
        return self._grading

    def _can_build_on(self, concept: Concept) -> bool:
        is_usable = concept.reusable and self._domain.vocabulary.covers(concept.meaning) and self._domain.fits(concept)
        return bool(concept.rule or concept.instances) and is_usable
