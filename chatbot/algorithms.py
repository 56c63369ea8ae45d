"""The paper's Algorithms 1-7, as settings of one loop."""

import random
from dataclasses import dataclass, replace
from typing import Literal

from chatbot.learners.rl.learner import Learner, LearnerSettings
from chatbot.simulation.trials import Condition, Trial, learner_for
from kb.core.errors import InputError
from kb.domains.setup import Setup
from kb.world.protocol import Etiquette
from sessions.episodes.function_world import FunctionWorld
from sessions.episodes.loop import Partner, Result, World, play, start
from sessions.episodes.ruled_world import RuledWorld, WorldSettings

__all__ = [
    "ALGORITHMS",
    "Condition",
    "Etiquette",
    "FunctionWorld",
    "Learner",
    "LearnerSettings",
    "Partner",
    "Result",
    "RuledWorld",
    "Setup",
    "Trial",
    "World",
    "WorldSettings",
    "algorithm",
    "train",
]


@dataclass(frozen=True)
class Algorithm:
    update: Literal["q", "sarsa"]
    partner: bool
    clingo: bool
    profiles: bool = False
    concepts: bool = False


ALGORITHMS = {
    1: Algorithm("q", partner=False, clingo=False),
    2: Algorithm("q", partner=True, clingo=False),
    3: Algorithm("q", partner=False, clingo=True),
    4: Algorithm("q", partner=True, clingo=True, profiles=True),
    5: Algorithm("sarsa", partner=True, clingo=True, profiles=True),
    6: Algorithm("q", partner=True, clingo=True, profiles=True, concepts=True),
    7: Algorithm("sarsa", partner=True, clingo=True, profiles=True, concepts=True),
}


def train(
    world: World,
    learner: Learner,
    partner: Partner | None,
    episodes: int,
    max_steps: int = 20,
    seed: int = 0,
    enough: float = float("inf"),
) -> list[Result]:
    """The loop itself, with any world, learner and partner."""
    rng = random.Random(seed)
    return [play(start(world, learner, partner, number, rng), partner, max_steps, enough) for number in range(episodes)]


def algorithm(
    number: int,
    condition: Condition | None = None,
    seed: int = 0,
    world: World | None = None,
    partner: Partner | None = None,
) -> tuple[Learner, list[Result]]:
    """Runs `condition` with the parts that this algorithm has. 1 and 2 take a `world`, and 2 a `partner`."""
    if number not in ALGORITHMS:
        raise InputError(f"The algorithms are numbered 1 to 7, not {number}.")
    parts, condition = ALGORITHMS[number], condition or Condition()
    learner = learner_for(replace(condition.learner, update=parts.update), seed)
    if parts.clingo == (world is not None):
        raise InputError(f"Algorithm {number} {'takes its world from the rules' if parts.clingo else 'needs a world'}.")
    if partner and not parts.partner:
        raise InputError(f"Algorithm {number} has no partner.")
    if world is None:
        questions = condition.world.questions if parts.partner else "none"
        settings = replace(condition.world, questions=questions, profiles=parts.profiles, concepts=parts.concepts)
        trial = Trial(replace(condition, world=settings, user=condition.user if parts.partner else None), seed, learner)
        world, partner = trial.world, partner or trial.partner
    if parts.partner and partner is None:
        raise InputError(f"Algorithm {number} needs a partner.")
    return learner, train(world, learner, partner, condition.episodes, condition.max_steps, seed, condition.enough)
