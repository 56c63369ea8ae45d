from functools import cache

import numpy as np
import pytest
from hypothesis import given, strategies

from chatbot.learners.rules.agent import RuleAgent
from kb.core.progress import quietly
from kb.domains.setup import SHIPPED, Setup
from kb.domains.vetting import open_domain
from kb.rules.forms import plain
from kb.rules.vocabulary import Vocabulary
from kb.rules.wording import negations
from sessions.language.sentences.reader import Reader


@cache
def reader(name):
    return Reader(Vocabulary(open_domain(Setup(name))))


@pytest.mark.parametrize(
    ("name", "text", "meant"),
    [
        ("blocks", "The towers get taller to the right", "every tower has more blocks than its left neighbour"),
        ("blocks", "evry twoer has a gren top", "every tower has a green top"),
        ("blocks", "a pile with a red brick underneath a blue brick", "some tower has blue directly on red"),
        ("blocks", "no more than three stacks", "there are at most 3 towers"),
        ("blocks", "between two and four towers", "there are between 2 and 4 towers"),
        ("blocks", "each stack is topped with red or blue", "every tower has either a red top or a blue top"),
        ("rota", "Nobody does more than two nights", "nobody works more than 2 night shifts"),
        ("seating", "keep couples together", "no guest is the only one of their couple at their table"),
        ("seating", "Kit sits next to Flo", "Flo is at a table with Kit"),
        (str(SHIPPED / "template"), "no heavy items on the top shelf", "no heavy item is on the top shelf"),
    ],
)
def test_the_likeliest_reading(name, text, meant):
    (reading,) = reader(name).read(text)
    assert plain(reading.rules[0][0]).english() == meant


def test_a_text_holds_several_rules_and_names_what_is_left_over():
    first, second = reader("blocks").read("There are two towers.\nEach wobbly stack has a red base")
    assert [each.rules[0][0].english() for each in (first, second)] == [
        "there are exactly 2 towers",
        "every tower has a red base",
    ]
    assert (first.unplaced, second.unplaced) == ([], ["wobbly"])


@pytest.mark.parametrize(
    ("name", "text", "today"),
    [
        ("blocks", "every block that is blue is on the table", "every blue block is on the table"),
        ("blocks", "no tower has at least 2 colours", "no tower has more than 1 colour"),
        ("blocks", "not every tower has a red top", "not every tower has a red top"),
        ("blocks", "towers differ by at most 1 in height", "towers differ by at most 1 in height"),
        ("blocks", "the number of blocks that are red is odd", "the number of red blocks is odd"),
        ("blocks", "a is not on the table", "a is not on the table"),
        ("rota", "no person works at least 4 shifts", "nobody works more than 3 shifts"),
        ("rota", "some person works more than someone senior", "someone works more shifts than some senior colleague"),
        (
            "rota",
            "every person works a longest run of at most 2 days",
            "everyone has a longest run of at most 2 working days",
        ),
        ("rota", "Ann and Ben are ever in on the same day", "Ann has a working day in common with Ben"),
        ("seating", "every table is mixed in side", "every table has guests of more than one side"),
        ("seating", "every guest sits with someone old", "every guest sits with some old guest"),
        ("seating", "some table has a young, quiet guest", "some table has some young, quiet guest"),
    ],
)
def test_a_teachers_file_in_the_wording_of_a26452c_still_reads(name, text, today):
    assert reader(name).rule(text).english() == today


@pytest.mark.parametrize("name", ["blocks", "rota", "seating"])
def test_it_reads_its_own_words_and_asks_plainly(name):
    supply, catalogue = RuleAgent(reader(name).vocabulary.domain, 0).prepare(quietly)
    listed, judge = catalogue.listed(), supply.first.judge
    chances = catalogue.priors(listed).alone
    for code in np.random.default_rng(0).choice(listed, 20, replace=False, p=chances / chances.sum()):
        said = catalogue.rule(int(code))
        if len(set(said.holds(judge))) == 1:
            continue  # such as "every tower exists", which no lesson ends on
        read = reader(name).rule(said.english())
        assert read, said.english()
        assert (read.holds(judge) == said.holds(judge)).all(), said.english()
        assert negations(said.question()) < 2


WORDS = "every no not tower block red blue top 2 one or and if then more than at least , . on it same the a"


@given(strategies.text() | strategies.lists(strategies.sampled_from(WORDS.split()), max_size=14).map(" ".join))
def test_any_text_gives_chances_that_sum_to_one(text):
    for reading in reader("blocks").read(text):
        assert not reading.rules or sum(chance for _, chance in reading.rules) == pytest.approx(1)
        assert all(rule.english() and rule.question() for rule, _ in reading.rules)
