"""What the teacher has said, and what each rival meaning would have said in their place."""

from dataclasses import dataclass

import numpy as np

from chatbot.learners.rules.bits import RARE_EXCEPTIONS, Bits, Floats, Ints, chance_of_yes, column, sizes
from chatbot.learners.rules.recipes import Engine
from chatbot.learners.rules.space import Space
from kb.core.scenes import Scene
from kb.rules.forms import Rule

_GLANCE = 6  # words of scenes after which most rules have already shown too many exceptions


@dataclass
class Evidence:
    yes: bool

    def on_bits(self, bits: Bits, members: Ints) -> Floats:
        """For each set of scenes, the chance that a teacher who meant it would say yes: 0, 0.5 or 1."""
        raise NotImplementedError

    def on_rows(self, space: Space, rows: slice | Ints) -> Floats:
        return self.on_bits(space.bits[rows], space.members[rows])


@dataclass
class SceneJudged(Evidence):
    scene: Scene
    at: int  # in the pool

    def on_bits(self, bits: Bits, members: Ints) -> Floats:
        return column(bits, self.at).astype(float)


@dataclass
class OwnSceneJudged(Evidence):
    """A scene that the teacher arranged, outside the pool."""

    scene: Scene
    engine: Engine

    def on_bits(self, bits: Bits, members: Ints) -> Floats:
        return np.full(len(bits), float(self.yes))

    def on_rows(self, space: Space, rows: slice | Ints) -> Floats:
        def bits(wanted: slice | Ints) -> Bits:
            return self.engine.bits(space.recipes[wanted], operands)

        def operands(wanted: Ints) -> Bits:
            distinct, where = np.unique(wanted, return_inverse=True)
            return bits(distinct)[where]

        return column(bits(rows), 0).astype(float)


@dataclass
class RuleJudged(Evidence):
    """Must every one obey this rule?"""

    rule: Rule
    bits: Bits

    def on_bits(self, bits: Bits, members: Ints) -> Floats:
        outside = ~self.bits
        close = np.flatnonzero(sizes(bits[:, :_GLANCE] & outside[:_GLANCE]) <= RARE_EXCEPTIONS * members)
        chances = np.zeros(len(bits))
        for chunk in np.split(close, range(4096, len(close), 4096)):
            chances[chunk] = chance_of_yes(sizes(bits[chunk] & outside), members[chunk])
        return chances


def judged(space: Space, subject: Scene | Rule, yes: bool) -> Evidence:
    if not isinstance(subject, Scene):
        return RuleJudged(yes, subject, space.bits_of(subject))
    if subject in space.pool.index:
        return SceneJudged(yes, subject, space.pool.index[subject])
    return OwnSceneJudged(yes, subject, Engine(space.grammar, space.pool.judge_of(subject), space.others))
