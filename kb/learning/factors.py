"""A word as a long "and", in the form in which a domain offers it to the learner.

A *factor* is one part that the word may have, such as a condition on one column or a bound on one group. It takes one
of its *candidates*, or is absent. Factors with the same candidates form a *block*, whose arrays have a row for each
factor, a column for each candidate, and a last column for absence.
"""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from kb.core.arrays import Floats, Ints
from kb.core.scenes import Scene
from kb.learning.evidence import Evidence, Judgement, Query, Subject
from kb.rules.rule import Rule


class Likelihood(NamedTuple):
    """For some factors of a block: the chance that each candidate is no obstacle to a yes."""

    block: Hashable
    allows: Floats
    rows: Ints | slice = slice(None)


@dataclass(frozen=True, eq=False)
class Observation:
    """A yes takes all of these factors to allow it, and a no takes at least one that does not."""

    yes: bool
    likelihoods: Sequence[Likelihood]
    slip: float  # how readily it is said all the same
    answer: Judgement | None = None


class Marginals(NamedTuple):
    chances: Mapping[Any, Floats]  # by block. Each row sums to 1
    slips: Mapping[Judgement, float]  # the chance that nothing in the word explains an answer


class Estimate:
    """The word as a domain reads it off the marginals, and the questions that would tell more."""

    rules: list[Rule]
    confidence: float
    suspects: Sequence[Judgement] = ()  # answers that may be slips
    misgiving = ""  # what the teacher should know of the result

    def is_settled(self) -> bool:
        """Whether it can stop, though there may be more to ask."""
        return False

    def queries(self, rng: np.random.Generator) -> dict[str, Query[Subject]]:
        """The best of each kind that is worth asking."""
        raise NotImplementedError

    def confirmation(self) -> Rule | None:
        """A question that checks the result."""
        raise NotImplementedError

    def open_parts(self) -> list[tuple[float, Rule]]:
        """Rules that the word may have, with their chances, the likeliest first."""
        raise NotImplementedError

    def sureness(self, rule: Rule) -> float:
        """The chance that one of its rules is meant, and no stricter."""
        raise NotImplementedError

    def topic(self, rule: Rule) -> str:
        """What a rule is about, in a word or two."""
        raise NotImplementedError

    def scene_question(self, scene: Scene, name: str) -> str:
        raise NotImplementedError

    def rivals(self) -> list[tuple[Rule, float]]:
        """The likeliest candidates of a factor that surely matters, if it is not clear which."""
        return []

    def takes_in(self, rule: Rule) -> bool:
        """Whether its rules plainly imply this one."""
        return rule in self.rules

    def illustration(self, rule: Rule) -> tuple[Scene | None, Scene | None]:
        """For the end of a lesson: a scene that fits, and a near miss."""
        return self.contrast(rule)

    def purpose(self, subject: Subject) -> str:
        """Why it is asked about."""
        raise NotImplementedError

    def contrast(self, rule: Rule) -> tuple[Scene | None, Scene | None]:
        """A scene that keeps the rule, and one that breaks it."""
        raise NotImplementedError


class FactorGraph:
    priors: Mapping[Any, Floats]  # by block, in proportion within a row. They take in the examples and the sentences
    observations: Sequence[Observation]

    def refined(self, marginals: Marginals) -> "FactorGraph | None":
        """A graph with what the first pass has shown to be lacking, if anything is."""
        return None

    def estimate(self, marginals: Marginals) -> Estimate:
        raise NotImplementedError


class Factoring:
    """It serves one lesson, and may keep whatever is slow to work out."""

    patience: int  # questions, before giving up

    def graph(self, evidence: Evidence) -> FactorGraph:
        raise NotImplementedError

    def think_ahead(self, evidence: Evidence) -> None:
        """The evidence may soon be this. Whatever is done about it must change no result."""
