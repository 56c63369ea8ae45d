"""Cases that a person already has, of both kinds."""

import csv
import json

import pytest

from chatbot.api import KnowledgeBase
from kb.domains.setup import SHIPPED

URGENT = 'total is over 200, and delivery is "express"'


@pytest.fixture
def marked(tmp_path):
    """Two rows in three are marked, in several spellings, and the eighth wrongly."""
    with (SHIPPED / "table" / "sample" / "orders.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    for at, row in enumerate(rows):
        fits = row["delivery"] == "express" and float(row["total"]) > 200
        row["Urgent"] = (
            ["no", "N", "yes", "Y"][2 * (fits != (at == 7)) + at % 2] if at < 200 or fits else "?" * (at % 2)
        )
    with (path := tmp_path / "marked.csv").open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    return path


def test_enough_marks_need_no_question_and_a_wrong_one_is_listed(cli, marked):
    out = cli("--table", marked, "--label", "urgent=Yes", "--word", "urgent", "--json").out
    lines = [json.loads(line) for line in out.splitlines()]
    assert not any("ask" in line for line in lines)
    assert [line["text"] for line in lines if "learned" in line] == [URGENT]
    assert "Check 1 row marked as fitting, which the rule refuses: data row 8 (order_id 10008)." in out
    assert "Urgent" not in cli("export", "urgent", "--format", "sql", "--typed").out


def test_marks_in_python(marked):
    with KnowledgeBase(table=marked, label="Urgent=yes") as kb:
        assert kb.teach("urgent", lambda ask: pytest.fail(ask.text)).text == URGENT


@pytest.mark.parametrize(
    ("label", "message"),
    [("urgent", "as in urgent=yes"), ("rush=yes", "has no column 'rush'"), ("urgent=soon", "No row has 'soon'")],
)
def test_a_label_that_marks_nothing_is_refused(cli, marked, label, message):
    result = cli("--table", marked, "--label", label, "--word", "urgent")
    assert result.code
    assert message in result.err


def test_a_second_label_is_refused(cli, marked):
    result = cli("--table", marked, "--label", "urgent=yes", "--label", "urgent=?", "--word", "urgent")
    assert (result.code, "give it once" in result.err) == (2, True)


def test_counter_examples_are_evidence():
    def towers(*heights):
        names = iter("abcdefghijklmn")
        stacks = [[next(names) for _ in range(height)] for height in heights]
        return {"towers": stacks, "colours": {name: "red" for stack in stacks for name in stack}}

    def first_guess_accepts(**given):
        with KnowledgeBase() as kb:
            kb.teach("wug", lambda ask: None, means="some tower has three blocks", **given)
            return kb.classify("wug", towers(4))

    examples = [towers(3), towers(3, 1), towers(2, 3)]
    assert first_guess_accepts(examples=[*examples, towers(4), towers(5, 1)], counter_examples=[towers(2), towers(1)])
    assert not first_guess_accepts(examples=examples, counter_examples=[towers(4), towers(5, 1), towers(4, 2)])


def test_a_counter_example_that_the_rules_allow_is_named(cli):
    sample = SHIPPED / "rota" / "sample"
    flags = ["--domain", "rota", "--things", sample / "ward.toml", "--counter-examples", sample / "old-2.csv"]
    out = cli(*flags, "--word", "fair", "--means", "Dara never works nights.", stdin="that's all of them\n").out
    assert "These rules still allow counter-example 1 of old-2.csv" in out
