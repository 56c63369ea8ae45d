"""Left-to-right order, and scenes made to order."""

from itertools import pairwise

import pytest
from hypothesis import given

from kb.core.errors import RuleError
from kb.core.scenes import Scene
from kb.domains.blocks.towers import from_json, places, to_json, towers_of
from kb.domains.setup import Setup
from kb.domains.vetting import open_domain
from kb.rules.arithmetic import Comparison
from kb.rules.clauses import Every
from kb.rules.judge import Judge
from kb.rules.names import Feature, Kind, Pairing
from kb.rules.pair_tests import Against
from kb.rules.scene_maker import SceneMaker
from tests.support import coloured, rule, scene, scenes

TOWER, HEIGHT = Kind("tower", "tower", "towers"), Feature("height", "has # block(s)")
RIGHT = Pairing("rightNeighbour", "a right neighbour", "its right neighbour")
RISING = Every(TOWER, (), (Against(RIGHT, True, HEIGHT, Comparison("<")),))


def rises(drawn):
    return all(len(left) < len(right) for left, right in pairwise(towers_of(drawn)))


@given(drawn=scenes())
def test_the_drawing_and_the_rules_agree_on_the_order(blocks, drawn):
    bare = Scene(frozenset(fact for fact in drawn.fixed if not fact.startswith("place(")), drawn.state)
    placed = Scene(bare.fixed.union(places(tower[0] for tower in towers_of(drawn))), drawn.state)
    variants = [drawn, placed, bare]
    assert list(RISING.holds(Judge.of(blocks, variants, RISING))) == [rises(drawn), rises(drawn), rises(bare)]


@given(drawn=scenes())
def test_json_keeps_the_order(drawn):
    assert towers_of(from_json(to_json(drawn))) == towers_of(drawn)


def test_the_order_is_as_given_and_not_by_name():
    assert [rises(scene(text)) for text in ("c ab", "ab c")] == [True, False]


def test_a_rare_scene_is_made_small(blocks):
    four, capped = rule(blocks, "there are at least 4 towers"), rule(blocks, "every tower has a red top")
    maker = SceneMaker(blocks, [RISING, four, capped], conflicts=2000)
    made = maker.make([RISING, four], breaking=[capped])
    assert len(coloured(made)) == 4
    assert rises(made)
    assert any(tower[-1] != "red" for tower in coloured(made))
    assert len(maker.make([capped]).state) == 1
    assert maker.make([capped], breaking=[capped]) is None


def test_scenes_are_made_in_any_domain():
    domain = open_domain(Setup("rota"))
    even, idle = rule(domain, "every person works at most 3 shifts"), rule(domain, "some person works no shifts")
    made = SceneMaker(domain, [even, idle], conflicts=2000).make([even, idle])
    assert not domain.faults([made])
    assert sorted(sum(f"({name}," in fact for fact in made.state) for name in ("ann", "ben", "cem"))[1:] == [3, 3]
    assert len({fact.split(",")[0] for fact in made.state}) == 7


def test_grounding_stops_at_its_budget(blocks):
    with pytest.raises(RuleError, match="too big"):
        SceneMaker(blocks, [RISING], conflicts=10, ground_rules=50)
