"""Choosing and wording the next question."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from chatbot.learners.rules.asking import Asker
from chatbot.learners.rules.belief import Rivals
from chatbot.learners.rules.bits import sizes
from chatbot.learners.rules.candidates import Candidate, Candidates
from chatbot.learners.rules.evidence import judged
from chatbot.learners.rules.space import Space
from kb.core.scenes import Scene
from kb.rules.concepts import Concept
from kb.rules.forms import Known, Rule
from sessions.protocol.acts import Question

# How the kind of question is chosen. The last two are baselines.
Strategy = Literal["learned", "most-informative", "random"]

_WORTHLESS = 1e-3  # bits
_FEW_WORDS = 3
_LONGEST_NAME = 60


class Questioner:
    def __init__(self, space: Space, words: Sequence[Concept], strategy: Strategy) -> None:
        self._space, self._strategy = space, strategy
        self.known = [concept.as_known() for concept in words]
        self._known_bits = np.array([space.bits_of(known) for known in self.known], np.uint64)
        index = space.pool.index
        self._familiar = {
            index[s]: c.word for c in words for s in c.instances if s in index and len(c.word) < _LONGEST_NAME
        }
        self.asked: set[Scene | Rule] = set()

    def next(self, rivals: Rivals, asker: Asker, skipped_last: bool, rng: np.random.Generator) -> Question | None:
        if rivals.favourite < 0:
            return None
        if self._strategy == "random":
            fresh = [scene for scene in self._space.pool.scenes if scene not in self.asked]
            return self._worded(fresh[rng.integers(len(fresh))]) if fresh else None
        candidates = Candidates(self._space, rivals, self.asked, rng)
        word = candidates.word(self.known, self._known_bits) if self.known else None
        if word and not self.asked and len(self.known) <= _FEW_WORDS:
            return self._worded(word.subject)  # a person expects their few words to be thought of
        best = {"instance": candidates.scene(self._familiar), "applies": candidates.rule(), "akinTo": word}
        useful: dict[str, Candidate] = {kind: each for kind, each in best.items() if each and each.gain > _WORTHLESS}
        gains = {kind: float(each.gain) for kind, each in useful.items()}
        if not gains:
            return None
        kind = asker.kind(gains, skipped_last) if self._strategy == "learned" else max(gains, key=gains.__getitem__)
        return self._worded(useful[kind].subject)

    def _worded(self, subject: Scene | Rule) -> Question:
        if isinstance(subject, Known):
            return Question("akinTo", f"Is it a kind of {subject.english().removeprefix('it is ')}?", rule=subject)
        if not isinstance(subject, Scene):
            return Question("applies", f"Must it always be true that {subject.english()}?", rule=subject)
        if word := self._familiar.get(self._space.pool.index[subject]):
            return Question("instance", f'You called this "{word}". Is it also one of these?', subject)
        return Question("instance", "Is this one?", subject)

    def reasons(self, question: Question, rivals: Rivals) -> list[str]:
        subject = question.rule or question.scene
        if subject is None or rivals.favourite < 0:
            return ["I have no guess left to test."]
        evidence = judged(self._space, subject, True)
        says = evidence.on_bits(rivals.bits, sizes(rivals.bits))
        listed = np.flatnonzero(rivals.rows >= 0)
        says[listed] = evidence.on_rows(self._space, rivals.rows[listed])
        lines = [f"I make it {says @ rivals.weights / rivals.weights.sum():.0%} likely that you say yes."]
        for answer, side in (("A yes", 1), ("A no", 0)):
            if len(supporters := np.flatnonzero(says == side)):
                lines.append(f"{answer} would point to: {rivals.rule(int(supporters[0])).english()}.")
        return lines
