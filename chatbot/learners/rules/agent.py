"""The rule learner, as an agent that a session can teach."""

import random
from collections.abc import Sequence

from chatbot.learners.rules.asking.asker import Asker
from chatbot.learners.rules.asking.questions import Questioner, Strategy
from chatbot.learners.rules.belief.prior import Prior
from chatbot.learners.rules.grammar.catalogue import Catalogue, catalogue_for
from chatbot.learners.rules.inquiry import Inquiry
from chatbot.learners.rules.lesson import RuleLesson
from chatbot.learners.rules.listening import Listening
from chatbot.learners.rules.parts.columns import Columns
from chatbot.learners.rules.parts.study import Parts
from chatbot.learners.rules.pool import Pool
from chatbot.learners.rules.settings import Settings
from chatbot.learners.rules.study import Study
from chatbot.learners.rules.supply import Supply
from chatbot.learners.rules.whole_words import WholeWords
from kb.core.progress import Progress
from kb.core.scenes import Scene
from kb.core.terms import quoted
from kb.rules.concepts import Concept
from kb.rules.menus import Tabular
from kb.rules.surveys import Surveyed
from kb.rules.vocabulary import Vocabulary
from kb.store.store import Store
from kb.world.domain import Domain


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
        self._prepared: tuple[Supply, Catalogue] | None = None

    def prepare(self, progress: Progress) -> tuple[Supply, Catalogue]:
        """What all its lessons share."""
        if self._prepared is None:
            supply = Supply(Vocabulary(self._domain), self._scenes, self._settings, progress)
            self._prepared = supply, catalogue_for(supply.first, self._settings)
        return self._prepared

    def _list_share(self, supply: Supply, recent: list[Concept]) -> float:
        """A word is likelier to be a mere list in a small world, and from someone whose other words are."""
        settings, scenes = self._settings, supply.given or supply.first.scenes
        exhausted = supply.given is not None or supply.repeats_itself
        small = exhausted and len(scenes) == len({scene.state for scene in scenes}) <= settings.small_world
        usual = settings.lists_in_small_world if small else settings.lists_elsewhere
        lists = sum(concept.rule is None for concept in recent)
        return (usual * settings.list_habit + lists) / (settings.list_habit + len(recent))

    def lesson(self, store: Store, word: str, known: Concept | None, table: Scene, progress: Progress) -> RuleLesson:
        domain, settings, user = self._domain, self._settings, frozenset({f"user({quoted(store.user)})"})
        asker = Asker(settings.asking, user, random.Random(self.seed), store.policies.load(domain.name, self.policy))
        study: Study
        if isinstance(domain, Surveyed):
            study = Parts(domain, settings, self.seed, may_probe=self._scenes is None)
        elif isinstance(domain, Tabular):
            study = Columns(domain, settings, self.seed, asker, self.strategy)
        else:
            study = self._whole_words(store, word, asker, progress)
        return RuleLesson(word, known, table, study, asker, settings, self.seed)

    def _whole_words(self, store: Store, word: str, asker: Asker, progress: Progress) -> WholeWords:
        (supply, catalogue), domain, settings = self.prepare(progress), self._domain, self._settings
        recent = [concept for concept in store.words.recent(domain.name, settings.known_words) if concept.word != word]
        words = [
            c
            for c in recent
            if (c.rule or c.instances) and c.reusable and supply.vocabulary.covers(c.meaning) and c.fits(domain)
        ]
        prior = Prior(catalogue, supply.vocabulary.several_rules, self._list_share(supply, recent), settings)
        prior.build_on([concept.as_known() for concept in words])
        inquiry = Inquiry(prior, Pool(supply, settings), settings, self.seed, progress)
        questioner = Questioner(inquiry, words, asker, self.strategy)
        listening = Listening(inquiry, questioner.known, store.wordings.load(domain.name))
        return WholeWords(inquiry, questioner, listening)
