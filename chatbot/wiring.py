"""Putting a session together from a person's choices."""

import random
from collections.abc import Sequence

from chatbot.learning.meaning.agent import RuleAgent
from chatbot.learning.policy.learner import LearnerSettings
from chatbot.learning.policy.lesson import PaperAgent
from kb.domain import Domain
from kb.errors import InputError
from kb.progress import Progress, quietly
from kb.scenes import Scene
from kb.setup import Setup
from kb.store.store import Store
from sessions.course import Classroom
from sessions.lesson import Agent
from sessions.session import Session


def agent_for(learner: str, domain: Domain, seed: int, scenes: Sequence[Scene] | None = None) -> Agent:
    if learner == "rules":
        return RuleAgent(domain, seed, scenes)
    if learner not in ("sarsa", "q", "random"):
        raise InputError(f"There is no learner {learner!r}. Choose rules, sarsa, q or random.")
    return PaperAgent(
        domain, LearnerSettings(update="q" if learner == "q" else "random" if learner == "random" else "sarsa"), seed
    )


def open_session(
    store: Store,
    domain: Domain,
    setup: Setup,
    agent: Agent,
    seed: int,
    scenes: Sequence[Scene] | None = None,
    progress: Progress = quietly,
) -> Session:
    """With `scenes`, the table is one of them too."""
    rng = random.Random(seed)
    table = rng.choice(scenes) if scenes else domain.table(rng)
    return Session(Classroom(store, domain, setup, agent, progress), table, seed)
