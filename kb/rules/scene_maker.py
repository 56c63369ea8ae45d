"""Scenes made to order: one that keeps these rules and breaks those."""

from collections.abc import Iterable, Sequence

from kb.core.scenes import Scene
from kb.rules.asp import PREFIX, program
from kb.rules.forms import Rule
from kb.world.domain import Domain
from kb.world.scene_search import SceneSearch


class SceneMaker:
    """Grounds the rules once, and then takes any number of orders about them."""

    def __init__(self, domain: Domain, rules: Sequence[Rule], conflicts: int, ground_rules: int | None = None) -> None:
        self._heads = {rule: f"{PREFIX}holds({at})" for at, rule in enumerate(dict.fromkeys(rules))}
        definitions = program(domain, [(head, rule) for rule, head in self._heads.items()])
        goals = list(self._heads.values())
        self._search = SceneSearch(domain.scene_space, definitions, goals, conflicts, ground_rules)

    def make(self, keep: Iterable[Rule], breaking: Iterable[Rule] = (), like: Scene | None = None) -> Scene | None:
        return self._search.find([self._heads[rule] for rule in keep], [self._heads[rule] for rule in breaking], like)
