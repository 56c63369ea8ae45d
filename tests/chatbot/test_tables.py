"""From a row or a sentence to the SQL, on the sample table."""

import json
import shutil
import sqlite3

import pytest

from chatbot.api import KnowledgeBase, No
from chatbot.learners.rules.factored.belief import FactoredBelief
from kb.domains.setup import SHIPPED, Setup
from kb.domains.table.domain import Table
from kb.domains.table.forms import Within
from kb.files.tables.columns import Column
from kb.learning.evidence import Judgement
from kb.rules.concepts import Concept
from kb.rules.forms import parts_of
from sessions.protocol.events import Asked, Heard, Learned, Matched
from tests.support import only

ORDERS = SHIPPED / "table" / "sample" / "orders.csv"


@pytest.fixture(scope="module")
def table():
    return Table(ORDERS)


@pytest.fixture(scope="module")
def rows(table):
    return [table.scene_to_json(scene) for scene in table.sketches(1000, 0)]


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("orders to york with a total over £1,000", 'city is "York"; total is over 1000'),
        ("not Leeds or Bath", 'city is other than "Bath" or "Leeds"'),
        ("a price between 10 and 20.5", "price is between 10 and 20.5"),
        ("quantity 5 or more and under 9", "quantity is at least 5 and under 9"),
        ("no more than 3 kg in weight", "weight_kg is at most 3"),
        ("ordered before March 2025", "ordered is before 2025-03-01"),
        ("ordered in December", "ordered is in December"),
        ("a product that starts with oak", 'product starts with "oak"'),
        ("the rating is missing, or a discount above 10", "rating is empty, or discount is over 10"),
        ("total greater than budget", "total is more than budget"),
        ("gifts that were not returned", 'gift is "yes"; returned is 0'),
        ("total not more than budget", "budget is at least total"),
        ("gift is no", 'gift is "no"'),
        ("exclude Leeds", 'city is other than "Leeds"'),
        ("quantity 1-3", "quantity is between 1 and 3"),
        ("ordered after 5/3/2025", "ordered is after 2025-03-05"),
        ("ordered from March to May 2025", "ordered is between 2025-03-01 and 2025-05-31"),
        ("500 < total", "total is over 500"),
        ("rating is missing or under 3", "rating is empty, or rating is under 3"),
        ("not shipped", "shipped is empty"),
        ("everything except lamps", 'product is text without "lamp"'),
        ("hello there", ""),
    ],
)
def test_the_likeliest_reading(table, text, meant):
    (read,) = table.reader().read(text)
    assert "; ".join(rule.english() for rule in (parts_of(read.rule, "and") if read.rule else [])) == meant


def sql_teacher(rows, parts, pointing=True):
    """`parts` has each condition with its columns."""
    db, where = sqlite3.connect(":memory:"), " AND ".join(f"({sql})" for sql in parts)
    db.execute(f"CREATE TABLE orders ({', '.join(rows[0])})")
    db.executemany(f"INSERT INTO orders VALUES ({', '.join(f':{name}' for name in rows[0])})", rows)

    def answer(ask):
        assert len(ask.text) <= 140
        if ask.sql:
            return not db.execute(f"SELECT 1 FROM orders WHERE {where} AND ({ask.sql}) IS NOT TRUE").fetchone()
        row = f"(SELECT {', '.join(f':{name} AS {name}' for name in ask.scene)})"
        for sql, columns in parts.items():
            if not db.execute(f"SELECT 1 FROM {row} WHERE {sql}", ask.scene).fetchone():
                return No(*({"column": name} for name in columns if pointing))
        return True

    ids = {each for (each,) in db.execute(f"SELECT order_id FROM orders WHERE {where}")}
    return answer, ids, db


@pytest.mark.parametrize(
    ("parts", "pointing"),
    [
        ({"city = 'York'": ["city"], "price > 50": ["price"]}, True),
        ({"rating <= 2 OR returned = 1": ["rating", "returned"]}, True),
        ({"total > budget": ["total", "budget"]}, True),
        ({"shipped IS NULL": ["shipped"]}, False),
    ],
)
def test_one_row_and_a_few_answers_give_the_sql(rows, parts, pointing):
    teacher, wanted, db = sql_teacher(rows, parts, pointing)
    with KnowledgeBase(table=ORDERS) as kb:
        kb.teach("wug", teacher, examples=next(row for row in rows if row["order_id"] in wanted))
        assert {row[0] for row in db.execute(kb.export("wug", "sql"))} == wanted
        assert {row["order_id"] for row in kb.rows("wug")} == wanted
        assert kb.classify_all("wug", rows) == [row["order_id"] in wanted for row in rows]


def test_a_wrong_sentence_does_not_decide(rows):
    teacher, wanted, _ = sql_teacher(rows, {"channel = 'phone'": ["channel"]})
    with KnowledgeBase(table=ORDERS) as kb:
        assert kb.teach("wug", teacher, means="a total over 500").text == 'channel is "phone"'
        assert len(list(kb.rows("wug"))) == len(wanted)


def test_a_function_that_judges_whole_rows_can_teach(rows):
    with KnowledgeBase(table=ORDERS) as kb:
        example = next(row for row in rows if row["quantity"] > 9)
        kb.teach_from("bulk", lambda row: row["quantity"] >= 6, examples=example)
        assert kb.classify_all("bulk", rows) == [row["quantity"] >= 6 for row in rows]


def test_a_no_names_a_column_and_the_lesson_resumes(chat, rows):
    session = chat(setup=Setup(table=ORDERS))
    session.describe("Leeds")
    events = list(session.start("big"))
    assert only(Matched, events)[-1].count == sum(row["city"] == "Leeds" for row in rows)
    assert only(Asked, events)[-1].question.scene
    events = session.say("no, the weight kg")
    assert only(Heard, events)[0].answer == "no"
    assert "weight_kg" in " ".join(note.text for note in session.say("/guess")[:2])
    assert only(Asked, chat(setup=Setup(table=ORDERS)).start("big")) == only(Asked, events)
    learned = only(Learned, session.say("/correct 1 city is York") + session.say("that's all of them"))
    assert 'city is "York"' in learned[-1].text


def test_the_json_protocol(cli):
    lines = cli(
        "--json", "--table", ORDERS, "--word", "w", "--means", "York", stdin='{"tell": "yes"}\n' * 4
    ).out.splitlines()
    asks = [event for event in map(json.loads, lines) if "ask" in event]
    assert all(len(ask["scene"]) == 20 if ask["ask"] == "instance" else '"city"' in ask["sql"] for ask in asks)
    assert next(iter(next(ask for ask in asks if "scene" in ask)["scene"])) == "city"


def test_a_word_is_used_on_another_file(cli, store, tmp_path):
    shutil.copy(ORDERS, tmp_path)
    rule = Within(Column("total", "number"), 500, above=True)
    store.words.save(Concept("table", "big", rule=rule), Setup(table=tmp_path / "orders.csv"))
    (tmp_path / "next.csv").write_text("Total;note\n600,5;=A1\n;b\n20;c\n")
    (tmp_path / "other.csv").write_text("sum,note\n1,a\n")
    assert cli("check", "big", "next.csv").out.split() == ["yes", "no", "no"]
    assert cli("export", "big", "--table", "next.csv", "--format", "csv").out == "Total;note\n600,5;'=A1\n"
    assert "other.csv has no column 'total'" in cli("check", "big", "other.csv").err
    assert "is the table itself" in cli("export", "big", "--out", "orders.csv").err
    assert (tmp_path / "orders.csv").read_bytes() == ORDERS.read_bytes()
    (tmp_path / "orders.csv").unlink()
    assert cli("export", "big", "--typed").out == 'SELECT * FROM "orders" WHERE "total" > 500;\n'


def test_columns_that_an_example_leaves_out_may_still_matter(table, tmp_path):
    (tmp_path / "rows.csv").write_text("city\nYork\nYork\nBath\n")
    learner = FactoredBelief(table, table.factoring(0, True), {})
    for scene in table.read_sheet(tmp_path / "rows.csv"):
        learner.evidence.answers.append(Judgement(scene, True, chosen=True))
    learner.evidence.answers.append(
        Judgement(rule := Within(next(each for each in table.columns if each.key == "total"), 500), True, number=1)
    )
    assert not learner.doubted(False)
    assert "total" in learner.favourite.english(), rule


@pytest.mark.parametrize(("slips", "is_believed"), [({}, True), ({"applies": 0.3}, False)])
def test_a_yes_counts_for_less_from_someone_who_errs_on_rules(table, slips, is_believed):
    learner = FactoredBelief(table, table.factoring(0, True), slips)
    rule = Within(next(each for each in table.columns if each.key == "total"), 500)
    learner.evidence.answers.append(Judgement(rule, True, number=1))
    assert (learner.favourite is not None) == is_believed


def test_a_total_is_named_and_a_list_survives_a_moved_table(cli, store, tmp_path):
    (tmp_path / "t.csv").write_text("day,n,other\n31 Jan 2026,1,a\n,2,b\n")
    rule = Within(Column("day", "date", "%d %b %Y"), "2026-01-01")
    store.words.save(Concept("table", "new", rule=rule), Setup(table=tmp_path / "t.csv"))
    (tmp_path / "next.csv").write_text("day,due\n2 Feb 2026,1/2/2026\nTotal,\n")
    checked = cli("check", "new", "next.csv")
    assert (checked.out, 'I left out the last row, "Total"' in checked.err) == ("yes\n", True)
    (tmp_path / "t.csv").unlink()
    assert cli("list").out.startswith("new [table] [its")


def test_a_word_imported_without_its_table_asks_for_one(cli, store, tmp_path):
    (tmp_path / "t.csv").write_text("n,other\n1,a\n5,b\n")
    store.words.save(Concept("table", "big", rule=Within(Column("n", "number"), 3)))
    assert cli("list").out.startswith("big [table] [needs --table]")
    assert "Give --table FILE" in cli("export", "big").err
    assert cli("export", "big", "--table", "t.csv", "--typed").out == 'SELECT * FROM "t" WHERE "n" >= 3;\n'
