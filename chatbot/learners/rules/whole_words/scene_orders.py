"""Which scenes to have made, so that a rare meaning does not depend on luck."""

import math
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from itertools import islice

import numpy as np

from chatbot.learners.rules.whole_words.batches import Batch
from chatbot.learners.rules.whole_words.bits import sizes
from chatbot.learners.rules.whole_words.pool import Pool
from chatbot.learners.rules.whole_words.posterior import Hypothesis, Posterior
from chatbot.learners.rules.whole_words.settings import Settings
from kb.core.arrays import Bools
from kb.core.errors import RuleError
from kb.core.scenes import Scene
from kb.learning.evidence import Judgement
from kb.rules.rule import Rule
from kb.rules.sample import Sample
from kb.rules.scene_maker import SceneMaker


@dataclass(frozen=True)
class Demand:
    keep: tuple[Rule, ...]
    breaking: tuple[Rule, ...] = ()


@dataclass(frozen=True)
class SceneOrder:
    demand: Demand
    count: int
    like: Bools | None = None  # the scenes to start from; without them, one that is small
    word: Hypothesis | None = None  # which has no member so far, and can have none if this order fails


@dataclass
class _Delivery:
    batch: Batch | None = None
    spent: set[Demand] = field(default_factory=set)
    possible: dict[Hypothesis, bool] = field(default_factory=dict)


class SceneOrders:
    """Orders are filled in another thread while the person reads, and always collected at the next search."""

    def __init__(self, pool: Pool, settings: Settings) -> None:
        self._pool, self._settings = pool, settings
        self._spent: set[Demand] = set()  # the solver found nothing, or nothing new
        self.possible: dict[Hypothesis, bool] = {}  # for words that had no member: whether the solver found one
        self._worker = ThreadPoolExecutor(1)
        self._placed: Callable[[], _Delivery] | None = None

    def _meeting(self, demand: Demand) -> Bools:
        pool = self._pool
        kept = [*map(pool.holds, demand.keep), *(~pool.holds(rule) for rule in demand.breaking)]
        return np.asarray(np.all(kept, axis=0))

    def _around_favourite(self, posterior: Posterior) -> Iterator[SceneOrder]:
        """Scenes on which all its parts agree, and for each part some on which it alone decides."""
        settings, parts, plain = self._settings, tuple(posterior.parts()), self._pool.plain
        # The members of an "and" are the rare side, and so are the scenes that are not members of an "or".
        members_rare = posterior.hypotheses[0].connective == "and" and (
            len(parts) > 1 or self._pool.holds(parts[0]).mean() < 0.5
        )

        def demand(agreeing: tuple[Rule, ...], deciding: tuple[Rule, ...] = ()) -> Demand:
            return Demand(agreeing, deciding) if members_rare else Demand(deciding, agreeing)

        inside = self._meeting(demand(parts))
        yield SceneOrder(demand(parts), settings.members_wanted - int(inside.sum()), plain)
        for at, part in enumerate(parts):
            border = demand((*parts[:at], *parts[at + 1 :]), (part,))
            # Plain scenes that break a rare rule are mostly far from keeping it, so they don't count.
            near = self._meeting(border) & (~plain if inside[plain].sum() < settings.members_wanted else True)
            yield SceneOrder(border, settings.near_misses_wanted - int(near.sum()), inside if inside.any() else plain)

    def _for_starved(self, posterior: Posterior, rng: np.random.Generator) -> Iterator[SceneOrder]:
        settings = self._settings
        weights = (
            posterior.weights
            * (sizes(posterior.bits) < settings.starved_below)
            * [bool(w.codes) for w in posterior.hypotheses]
        )
        if weights.sum() >= settings.starved_share:
            count = min(settings.starved_a_turn, int(np.count_nonzero(weights)))
            for at in rng.choice(len(weights), count, replace=False, p=weights / weights.sum()):
                word = None if posterior.bits[at].any() else posterior.hypotheses[at]
                yield SceneOrder(Demand((posterior.rule(at),)), settings.starved_below, self._pool.plain, word)

    def _against_relatives(self, favourite: Rule) -> Iterator[SceneOrder]:
        """The pool may hold nothing that tells the favourite from a relative, and yet the two may differ."""
        truth = self._pool.holds(favourite)
        for relative in favourite.relatives():
            if np.array_equal(self._pool.holds(relative), truth):
                yield SceneOrder(Demand((favourite,), (relative,)), 1)
                yield SceneOrder(Demand((relative,), (favourite,)), 1)

    def _exceptions(self, posterior: Posterior, answers: Sequence[Judgement]) -> Iterator[SceneOrder]:
        """A leader seems to obey a rule that the teacher says need not hold. Its exceptions may only be rare."""
        pool, settings = self._pool, self._settings
        refused = [each.subject for each in answers if not each.yes and not isinstance(each.subject, Scene)]
        for at, word in enumerate(posterior.hypotheses[: settings.leaders]):
            if word.codes and posterior.weights[at] >= settings.focus_from / 2:
                for rule in refused:
                    demand = Demand((posterior.rule(at),), (rule,))
                    yield SceneOrder(demand, settings.exceptions_wanted - int(self._meeting(demand).sum()), pool.plain)

    def due(self, posterior: Posterior, answers: Sequence[Judgement], rng: np.random.Generator) -> list[SceneOrder]:
        """The most pressing first."""
        if self._pool.batches.given is not None or not posterior:
            return []
        settings = self._settings
        orders = list(self._exceptions(posterior, answers))
        if posterior.hypotheses[0].codes and posterior.support >= settings.examine_from:
            orders += self._against_relatives(posterior.rule())
        if posterior.hypotheses[0].codes and posterior.support >= settings.focus_from:
            orders += self._around_favourite(posterior)
        orders += self._for_starved(posterior, rng)
        return list(filter(self._is_open, orders))

    def due_to(self, answer: Judgement, posterior: Posterior) -> list[SceneOrder]:
        """What cannot wait for the next search, as the leader that it is about might then be gone."""
        if self._pool.batches.given is not None:
            return []
        return [each for each in self._exceptions(posterior, [answer]) if self._is_open(each)]

    def _is_open(self, order: SceneOrder) -> bool:
        return order.count > 0 and order.demand not in self._spent

    def place(self, orders: Sequence[SceneOrder], rng: np.random.Generator) -> None:
        """Those placed before must have been collected."""
        pool, settings = self._pool, self._settings
        # The solver's work grows faster than the scenes do.
        budget = (
            settings.made_a_turn * pool.batches.batch_size / max(1, pool.sizes_shown.min() / settings.most_things) ** 2
        )
        if orders := orders[: max(1, int(budget // 2))]:
            self._placed = partial(self._fill, orders, budget, list(pool.scenes), rng)

    @property
    def are_outstanding(self) -> bool:
        return self._placed is not None

    def start(self) -> None:
        """Not before the question is out, as the other thread would slow this one."""
        if isinstance(self._placed, partial):
            self._placed = self._worker.submit(self._placed).result

    def collect(self) -> None:
        if placed := self._placed:
            self._placed, delivery = None, placed()
            self._spent |= delivery.spent
            self.possible |= delivery.possible
            if delivery.batch:
                self._pool.append(delivery.batch)

    def _fill(
        self, orders: Sequence[SceneOrder], budget: float, scenes: list[Scene], rng: np.random.Generator
    ) -> _Delivery:
        """It reads nothing that the lesson may change meanwhile."""
        pool, settings, delivery, known = self._pool, self._settings, _Delivery(), set(scenes)
        rules = [rule for order in orders for rule in (*order.demand.keep, *order.demand.breaking)]
        try:
            limit = None if pool.domain.own_rules_only else settings.ground_rules
            maker = SceneMaker(pool.domain, rules, settings.conflicts, limit)
        except RuleError:
            return _Delivery(spent={order.demand for order in orders})
        turns = ((turn, each) for turn in range(max(each.count for each in orders)) for each in orders)
        wanted = ((turn, each) for turn, each in turns if turn < each.count and each.demand not in delivery.spent)
        made: dict[Scene, None] = {}
        for turn, order in islice(wanted, math.ceil(budget)):
            like = None if order.like is None else scenes[rng.choice(np.flatnonzero(order.like))]
            scene = maker.make(order.demand.keep, order.demand.breaking, like)
            if order.word and not turn:
                delivery.possible[order.word] = scene is not None
            if scene is None or order.like is None or (scene in known and turn >= settings.starved_below):
                delivery.spent.add(order.demand)
            if scene and scene not in known:
                made[scene] = None
        if made:
            delivery.batch = Batch(Sample.of(pool.vocabulary, list(made)), pool.batches.catalogue)
        return delivery
