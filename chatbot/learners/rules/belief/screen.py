"""The first sieve: very many clauses, tried only on a few plain scenes and on those that were asked about."""

from collections.abc import Sequence

import numpy as np

from chatbot.learners.rules.belief.rough import Verdict, no_marks, with_marks
from chatbot.learners.rules.bits import Bits, Floats, Ints, packed
from chatbot.learners.rules.grammar.catalogue import Catalogue
from chatbot.learners.rules.pool import Pool
from chatbot.learners.rules.settings import Settings
from kb.core.scenes import Scene
from kb.rules.features import Bools

_CHUNK = 20_000  # clauses at a time, which bounds the memory in use


def _truth(catalogue: Catalogue, pool: Pool, codes: Ints, columns: Ints) -> Bools:
    return catalogue.truth(lambda source: np.take(pool.measured(source), columns, axis=-1), codes)


def glance_columns(pool: Pool, settings: Settings) -> Ints:
    """Whole words of scenes, unless that is all there are."""
    return np.flatnonzero(pool.plain)[: settings.glance]


class Screen:
    """It serves one lesson, and follows its pool and its answers as they grow."""

    def __init__(self, codes: Ints, settings: Settings) -> None:
        self.codes, self._settings = codes, settings
        self._columns: Ints = np.zeros(0, np.int64)
        self._glance: list[tuple[Ints, Bits]] = []  # columns, and by word and clause the bits for them
        self.members = np.zeros(len(codes), np.int16)
        self._said: list[Verdict] = []
        self.strict = no_marks(len(codes))

    @property
    def glanced(self) -> int:
        return len(self._columns)

    def rates(self) -> Floats:
        """By the number of members at a glance. So few scenes cannot show that a clause never holds."""
        return np.maximum(np.arange(self.glanced + 1), 0.5) / self.glanced

    def follow(self, catalogue: Catalogue, pool: Pool, said: Sequence[Verdict]) -> None:
        if not len(self.codes):
            self._columns = glance_columns(pool, self._settings)
            self.strict = with_marks(no_marks(0), 0, [np.zeros(0, bool)] * len(said))
            return
        if len(new := glance_columns(pool, self._settings)[self.glanced :]):
            chunks = np.split(self.codes, range(_CHUNK, len(self.codes), _CHUNK))
            bits = np.concatenate([packed(_truth(catalogue, pool, chunk, new)) for chunk in chunks]).T.copy()
            self._glance.append((new, bits))
            self._columns = np.append(self._columns, new)
            self.members += np.bitwise_count(bits).sum(axis=0, dtype=np.int16)
            self._said = []
        if not self._said or self._said != said[: len(self._said)]:
            self._said, self.strict = [], no_marks(len(self.codes))
        unheard = said[len(self._said) :]
        scenes = [subject for subject, _ in unheard if isinstance(subject, Scene)]
        columns = np.array([pool.columns[scene][0] for scene in scenes], np.int64)
        refused = dict(zip(scenes, ~_truth(catalogue, pool, self.codes, columns).T, strict=True)) if scenes else {}
        rows = (
            refused[subject] if isinstance(subject, Scene) else self._obeys(pool.holds(subject), yes)
            for subject, yes in unheard
        )
        self.strict = with_marks(self.strict, len(self._said), rows)
        self._said = list(said)

    def _obeys(self, rule: Bools, said_yes: bool) -> Bools:
        exceptions = np.zeros(len(self.codes), np.uint64)
        for columns, bits in self._glance:
            for word, outside in zip(bits, packed(~rule[columns]), strict=True):
                exceptions |= word & outside
        # A clause with hardly any members here may well have exceptions elsewhere.
        return np.asarray((exceptions == 0) & (said_yes or self.members > self._settings.members_to_trust))
