"""The likelihood of the answers under each hypothesis.

A teacher *thinks* yes if the scene is a member, or if no member that they notice breaks the rule. With the chance
`strays` they think otherwise, every time that they are asked. With the chance `slips` they say what they do not think.
Rows of `bits` are hypotheses.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from chatbot.learners.rules.profile import kind_of_turn
from chatbot.learners.rules.whole_words.bits import Bits, column, sizes
from chatbot.learners.rules.whole_words.pool import Pool
from chatbot.learners.rules.whole_words.settings import Settings
from kb.core.arrays import Floats, Ints
from kb.core.scenes import Scene
from kb.learning.evidence import Judgement, Subject, narrowness


def chance_of_yes(exceptions: Ints, members: Ints, settings: Settings) -> Floats:
    """What a truthful teacher says to "must it always ...?", given how many of the members in sight break it."""
    noticed = exceptions * np.maximum(
        settings.exception_noticed, settings.exception_share_noticed / np.maximum(members, 1)
    )
    hidden = 0.5 / (1 + members / settings.members_to_trust) ** 2
    overlooked = settings.overlooked * np.exp(-exceptions / np.maximum(members, 1) / settings.usual_share)
    return np.asarray(np.maximum(np.exp(-noticed), overlooked) * (1 - hidden))


def chances(pool: Pool, subject: Subject, bits: Bits, settings: Settings) -> Floats:
    """For each row, the chance that a truthful teacher who meant it would say yes."""
    if isinstance(subject, Scene):
        return column(bits, pool.columns[subject][0]).astype(float)
    return chance_of_yes(sizes(bits & ~pool.bits(subject)), sizes(bits), settings)


def log_likelihoods(pool: Pool, answers: Sequence[Judgement], bits: Bits, settings: Settings) -> Floats:
    """By kind of teacher and row, with the kind's share. 0 is as good as guessing what the teacher thinks."""
    shares, usual_slips, strays = np.array(settings.teachers).T[:, :, None]
    tallies: defaultdict[Subject, Counter[bool]] = defaultdict(Counter)
    for answer in answers:
        tallies[answer.subject][answer.yes] += 1

    def explained(chance: Floats | float, own_slips: float, yeses: int, noes: int) -> Floats:
        slips = np.maximum(usual_slips, own_slips)
        if_yes, if_no = (1 - slips) ** yeses * slips**noes, slips**yeses * (1 - slips) ** noes
        by_guessing = (shares * (if_yes + if_no)).sum() / 2
        thinks_yes = chance + strays * (1 - 2 * chance)
        return np.asarray(np.log((thinks_yes * if_yes + (1 - thinks_yes) * if_no) / by_guessing))

    logs, members = np.log(shares) + np.zeros(len(bits)), sizes(bits)
    scenes = defaultdict[tuple[float, int, int], list[Scene]](list)
    for subject, tally in tallies.items():
        said = settings.own_slips.get(kind_of_turn(subject, pool.domain), 0), tally[True], tally[False]
        if isinstance(subject, Scene):
            scenes[said].append(subject)
        else:
            logs += explained(chance_of_yes(sizes(bits & ~pool.bits(subject)), members, settings), *said)
    for said, alike in scenes.items():
        held = sizes(bits & pool.marking(alike))
        logs += held * explained(1.0, *said) + (len(alike) - held) * explained(0.0, *said)
    examples = len({answer.subject for answer in answers if answer.chosen})
    # That an example is a yes was no surprise, so it earns a rule nothing but what narrowness does.
    return np.asarray(logs - examples * np.log(2) + narrowness(answers, pool.rates(bits)))
