"""A Gymnasium environment for any domain and scripted user. It needs the `gym` extra."""

import random
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import gymnasium
import numpy as np
import numpy.typing as npt

from chatbot.simulation.trials import paper_condition, partner_for
from kb.core.errors import InputError
from kb.core.terms import Term
from kb.domains.setup import File, Setup
from kb.domains.vetting import open_domain
from sessions.episodes.loop import Episode, View, start
from sessions.episodes.ruled_world import RuledWorld

Bits = npt.NDArray[np.int8]

ILLEGAL_REWARD = -0.1


def _bits(terms: list[Term], present: frozenset[Term]) -> Bits:
    return np.array([each in present for each in terms], np.int8)


class _Puppet:
    """The actor whose choices come from `step`."""

    action = ""

    def choose(self, view: View) -> Term:
        return self.action

    def reward(self, amount: float) -> None:
        """The episode's own total is read instead."""

    def finish(self, view: View | None) -> None:
        """There is nothing to learn here."""


class TeachingEnv(gymnasium.Env[Bits, np.int64]):
    """Observations are a bit for each of `atoms`, and actions are numbers into `actions`."""

    metadata = {"render_modes": ["ansi"], "render_fps": 4}  # noqa: RUF012

    def __init__(
        self,
        teacher: str = "low",
        *,
        domain: File = "blocks",
        blocks: int | None = None,
        things: File | None = None,
        rules: File | Iterable[File] = (),
        max_steps: int | None = None,
        render_mode: str | None = None,
    ) -> None:
        setup = Setup.of(domain, blocks, (), things, rules)
        self._condition = paper_condition(teacher, setup)
        self._domain, self._max_steps = open_domain(setup), max_steps or self._condition.max_steps
        self._table, self._rng = self._domain.table(random.Random(0)), random.Random(0)
        # The action space cannot grow, so there is no akinTo; and an agent outside keeps its own profiles.
        self._world = world = RuledWorld(
            self._domain, self._table, replace(self._condition.world, concepts=False, profiles=False)
        )
        self._partner = partner_for(self._condition, self._domain, self._table, self._rng)
        self._puppet, self._number = _Puppet(), 0
        self._episode: Episode | None = None
        about = [*world.helpers.directions, *world.helpers.usual]
        self.actions = [
            *sorted(world.physics.wordings),
            *(f"ask(applies({p}))" for p in about),
            *(f"ensure({p})" for p in about),
        ]
        self.atoms = sorted({fluent for _, fluent in self._domain.options(self._table.fixed)})
        self.atoms += [f"heard(applies({p}),{answer})" for p in about for answer in ("yes", "no", "dontKnow")]
        self.atoms += [f"ensured({p})" for p in about]
        self.action_space = gymnasium.spaces.Discrete(len(self.actions))
        self.observation_space = gymnasium.spaces.MultiBinary(len(self.atoms))
        self.render_mode = render_mode

    def action_masks(self) -> Bits:
        return _bits(self.actions, frozenset(self._world.view().actions))

    def _observe(self) -> tuple[Bits, dict[str, Any]]:
        view = self._world.view()
        return _bits(self.atoms, view.state), {"action_mask": _bits(self.actions, frozenset(view.actions))}

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Bits, dict[str, Any]]:
        """A seed also starts the scripted user afresh."""
        super().reset(seed=seed)
        self._rng.seed(int(self.np_random.integers(2**62)))
        if seed is not None:
            self._partner, self._number = partner_for(self._condition, self._domain, self._table, self._rng), 0
        self._episode = start(self._world, self._puppet, self._partner, self._number, self._rng)
        self._number += 1
        return self._observe()

    def step(self, action: np.int64 | int) -> tuple[Bits, float, bool, bool, dict[str, Any]]:
        """An action that the mask forbids costs a step and a little reward, and changes nothing."""
        if self._episode is None or not 0 <= action < len(self.actions):
            raise InputError(f"Call reset first, and then step with an action from 0 to {len(self.actions) - 1}.")
        result, view = self._episode.result, self._world.view()
        before, self._puppet.action = result.reward, self.actions[action]
        if self._puppet.action in view.actions:
            self._episode.step(self._partner, view)
        else:
            result.steps += 1
            self._episode.pay(ILLEGAL_REWARD)
        observation, info = self._observe()
        return (
            observation,
            result.reward - before,
            result.success,
            not result.success and result.steps >= self._max_steps,
            info,
        )

    def render(self) -> Any:
        return self._domain.as_text(self._world.scene) if self.render_mode == "ansi" else None


gymnasium.register("IrrlChat-v0", "chatbot.gym:TeachingEnv")
