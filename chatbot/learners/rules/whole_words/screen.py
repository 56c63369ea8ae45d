"""The first sieve: very many clauses, tried only on a few plain scenes and on those that were asked about."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from chatbot.learners.rules.whole_words.batches import screened
from chatbot.learners.rules.whole_words.bits import Bits, packed
from chatbot.learners.rules.whole_words.grammar.catalogue import Catalogue, Measured
from chatbot.learners.rules.whole_words.pool import Pool
from chatbot.learners.rules.whole_words.rough import LastAnswer, no_marks, with_marks
from chatbot.learners.rules.whole_words.settings import Settings
from kb.core.arrays import Bools, Floats, Ints
from kb.core.scenes import Scene


def _at(pool: Pool, columns: Ints) -> Measured:
    return cache(lambda source: np.take(pool.measured(source), columns, axis=-1))


class Screen:
    """It serves one lesson, and follows its pool and its answers as they grow."""

    def __init__(self, codes: Ints, settings: Settings, is_shared: bool = False) -> None:
        """The clauses that all lessons share were screened as each batch was made."""
        self.codes, self._settings, self._is_shared = codes, settings, is_shared
        self._columns: Ints = np.zeros(0, np.int64)
        self._screenings: list[tuple[Ints, Bits]] = []  # columns, and by integer and clause the bits for them
        self.members = np.zeros(len(codes), np.int16)
        self._said: list[LastAnswer] = []
        self.strict = no_marks(len(codes))

    @property
    def screened(self) -> int:
        return len(self._columns)

    def rates(self) -> Floats:
        """By the number of members in the screening. So few scenes cannot show that a clause never holds."""
        return np.maximum(np.arange(self.screened + 1), 0.5) / self.screened

    def follow(self, catalogue: Catalogue, pool: Pool, said: Sequence[LastAnswer]) -> None:
        columns = np.flatnonzero(pool.plain)[: self._settings.screening]
        if not len(self.codes):
            self._columns = columns
            self.strict = with_marks(no_marks(0), 0, [np.zeros(0, bool)] * len(said))
            return
        if len(new := columns[self.screened :]):
            if self._is_shared:
                screenings = pool.screenings[len(self._screenings) :]
            else:
                screenings = [(new, screened(catalogue, _at(pool, new), self.codes))]
            self._screenings += screenings
            self._columns = columns
            for _, bits in screenings:
                self.members += np.bitwise_count(bits).sum(axis=0, dtype=np.int16)
            self._said = []
        if not self._said or self._said != said[: len(self._said)]:
            self._said, self.strict = [], no_marks(len(self.codes))
        unheard = said[len(self._said) :]
        scenes = [subject for subject, _ in unheard if isinstance(subject, Scene)]
        columns = np.array([pool.columns[scene][0] for scene in scenes], np.int64)
        refusals = ~catalogue.truth(_at(pool, columns), self.codes).T if scenes else ()
        refused = dict(zip(scenes, refusals, strict=True))
        rows = (
            refused[subject] if isinstance(subject, Scene) else self._obeys(pool.holds(subject), yes)
            for subject, yes in unheard
        )
        self.strict = with_marks(self.strict, len(self._said), rows)
        self._said = list(said)

    def _obeys(self, rule: Bools, said_yes: bool) -> Bools:
        exceptions = np.zeros(len(self.codes), np.uint64)
        for columns, bits in self._screenings:
            for word, outside in zip(bits, packed(~rule[columns]), strict=True):
                exceptions |= word & outside
        # A clause with hardly any members here may well have exceptions elsewhere.
        return np.asarray((exceptions == 0) & (said_yes or self.members > self._settings.members_to_trust))
