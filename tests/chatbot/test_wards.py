"""From old rotas to the next one, on the sample ward."""

import csv
import json
import shutil

import openpyxl
import pytest

from kb.core.terms import as_facts, term
from kb.domains.rota.forms.roster import roster_of
from kb.domains.rota.learning.survey import Survey
from kb.domains.setup import SHIPPED, Setup
from kb.domains.vetting import open_domain
from kb.files.scenes import read_scenes
from kb.rules.concepts import Concept
from kb.rules.forms import joined, parts_of
from sessions.chat.active_lesson import ActiveLesson
from sessions.chat.examples import read_examples
from sessions.protocol.events import Asked, Failed, Heard, Shown
from tests.support import answer_sets, only

SAMPLE = SHIPPED / "rota" / "sample"
SETUP = Setup("rota", things=SAMPLE / "ward.toml")
OLD = sorted(SAMPLE.glob("old-*.csv"))
TEXT = (SAMPLE / "rules.txt").read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def ward(private_folders):
    return open_domain(SETUP)


@pytest.fixture(scope="module")
def truth(ward):
    return [rule for each in ward.reader().read(TEXT) for rule in parts_of(each.rule, "and")]


@pytest.fixture
def taught(store, ward, truth, tmp_path):
    shutil.copytree(SAMPLE, tmp_path, dirs_exist_ok=True)
    store.words.save(Concept("rota", "fair", 1, tuple(read_scenes(ward, OLD[-1])), joined(truth, "and")), SETUP)


def rows_of(path):
    return list(csv.reader(path.read_text(encoding="utf-8-sig").splitlines()))


def with_cell(source, target, name, day, code):
    rows = rows_of(source)
    next(row for row in rows if row[0] == name)[day] = code
    target.write_text("\n".join(map(",".join, rows)), encoding="utf-8")
    return target


def answered(session, events, truth):
    """The teacher says yes to a rule that one of theirs brings with it. Returns every event."""
    survey = Survey(session.context.domain.staffing(session.context.domain.fixed), [], None)
    known = [claim for rule in truth for claim in survey.claims(rule)]
    events = latest = list(events)
    while asked := only(Asked, latest):
        if rule := asked[-1].question.rule:
            bound = (
                {unit for k in known if k.family == c.family and k.level <= c.level for unit in k.units}
                for c in survey.claims(rule)
            )
            latest = session.tell(
                "yes" if all(c.units <= units for c, units in zip(survey.claims(rule), bound, strict=True)) else "no"
            )
        elif faults := [fault for each in truth for fault in each.faults(roster_of(session.scene))]:
            latest = session.tell(
                "no", [tuple(term(key, at) for key in ("person", "day") if (at := getattr(faults[0], key)))]
            )
        else:
            latest = session.tell("yes")
        events = events + latest
    return events


def test_the_sample_is_read_and_its_rotas_keep_its_rules(ward, truth):
    assert [rule.english() for rule in truth[:4]] == [
        "nobody works early the day after late",
        "nobody works early the day after night",
        "nobody works late the day after night",
        "everyone works at most 5 days in a row",
    ]
    assert len(truth) == len(TEXT.splitlines())
    assert all(rule.kept_by(roster_of(read_scenes(ward, path)[0])) for rule in truth for path in OLD)


def test_a_slip_is_shown_and_does_not_hide_its_rule(chat, store, ward, truth, tmp_path):
    row = next(row for row in rows_of(OLD[0]) if "NN" in "".join(cell or "." for cell in row[1:]))
    day = "".join(cell or "." for cell in row[1:]).index("NN") + 2
    session = chat(setup=SETUP)
    session.opening += [
        read_examples(ward, path) for path in (with_cell(OLD[0], tmp_path / "slip.csv", row[0], day, "E"), *OLD[1:])
    ]
    events = answered(session, session.start("fair"), truth)
    assert any("A slip in slip.csv?" in each.caption and row[0] in each.caption for each in only(Shown, events))
    assert all(len(each.question.text) <= 140 for each in only(Asked, events))
    survey = Survey(ward.staffing(ward.fixed), [], None)

    def strictest(rule):
        """A bound on everyone may come beside a stricter one on some of them."""
        claims = sorted(survey.claims(rule), key=lambda claim: -claim.level)
        return {(family, unit): level for family, units, level in claims for unit in units}

    learned, meant = strictest(store.words.get("fair").rule), strictest(joined(truth, "and"))
    assert learned == meant


def test_rules_are_listed_dropped_and_corrected(chat, store, ward, truth):
    session = chat(setup=SETUP)
    session.describe(TEXT)
    answered(session, session.start("fair"), truth)
    listed = {note.text.split(". ")[1]: note.text.split(".")[0] for note in session.say("/rules")}
    answered(session, session.say(f"/drop {listed['Dara never works night shifts.']}"), truth)
    listed = {note.text.split(". ")[1]: note.text.split(".")[0] for note in session.say("/rules")}
    answered(
        session,
        session.say(f"/correct {listed['Everyone works at most 5 days in a row.']} six days running at most"),
        truth,
    )
    said = [rule.english() for rule in parts_of(store.words.get("fair").rule, "and")]
    assert "everyone works at most 6 days in a row" in said
    assert not any("Dara" in each or "5 days" in each for each in said)
    assert only(Failed, session.say("/drop 99"))


def test_a_no_points_at_a_cell_and_the_lesson_resumes(chat, ward):
    session = chat(setup=SETUP)
    session.opening += [read_examples(ward, path) for path in OLD]
    session.describe(TEXT)
    events = list(session.start("fair"))
    while only(Asked, events)[-1].question.rule:
        events = session.tell("yes")
    assert ward.places_in("Chen on Tuesday 3", session.scene) == (("person(chen)", "day(2)"),)
    events = session.say("no, Chen on Tuesday 3")
    assert only(Heard, events)[0].answer == "no"
    assert only(Asked, chat(setup=SETUP).start("fair")) == only(Asked, events)


def test_sheets_alone_will_do_and_what_was_read_is_said(cli):
    lines = ['{"tell": "yes"}', '{"tell": "no", "where": 3}', '{"tell": "happyC"}']
    result = cli(
        "--json",
        "--domain",
        "rota",
        "--word",
        "fair",
        *(x for path in OLD for x in ("--examples", path)),
        stdin="\n".join(lines),
    )
    events = [json.loads(line) for line in result.out.splitlines()]
    assert any("shifts as early, late and night" in event.get("note", "") for event in events)
    assert [event["error"][:7] for event in events if "error" in event] == ['"where"']
    assert cli("check", "fair", OLD[0]).out == "yes\n"


def test_check_names_who_and_when_and_the_export_agrees(taught, cli, ward, tmp_path):
    bad = with_cell(OLD[0], tmp_path / "bad.csv", "Dara", 3, "N")
    good, faulty = cli("check", "fair", OLD[0], bad, "--why").out.splitlines()
    assert good == "yes old-1.csv: Every rule is kept."
    assert faulty.startswith("no bad.csv: ")
    assert "It is false that Dara never works night shifts: Dara on Wed 7 Jan." in faulty
    exported = cli("export", "fair").out
    assert [len(answer_sets(exported + as_facts(read_scenes(ward, path)[0].facts))[0]) for path in (OLD[0], bad)] == [
        1,
        0,
    ]


def test_a_rota_is_made_around_leave_and_mended_with_one_change(taught, cli, tmp_path):
    assert cli("build", "fair", "--keep", "leave.csv", "--out", "new.csv").code == 0
    assert cli("check", "fair", "new.csv").out == "yes\n"
    cells = [
        pair
        for rows in zip(rows_of(tmp_path / "leave.csv"), rows_of(tmp_path / "new.csv"), strict=True)
        for pair in zip(*rows, strict=True)
    ]
    assert ("AL", "AL") in cells
    assert all(given == made for given, made in cells if given)
    day = next(row for row in rows_of(tmp_path / "new.csv") if row[0] == "Dara").index("", 1)
    with_cell(tmp_path / "new.csv", tmp_path / "bad.csv", "Dara", day, "N")
    result = cli("build", "fair", "--from", "bad.csv", "--out", "mended.xlsx")
    assert result.out.startswith("Dara, ")
    assert "1 change, the fewest possible" in result.err
    assert cli("check", "fair", "mended.xlsx").out == "yes\n"


def test_what_clashes_is_named_and_the_old_file_stays(taught, cli, tmp_path):
    with_cell(tmp_path / "leave.csv", tmp_path / "wish.csv", "Chen", 8, "N")
    with_cell(tmp_path / "wish.csv", tmp_path / "wish.csv", "Chen", 9, "E")
    (tmp_path / "new.csv").write_text("precious")
    result = cli("build", "fair", "--keep", "wish.csv", "--out", "new.csv")
    assert result.code == 1
    assert [line.strip() for line in result.err.splitlines()[-3:]] == [
        "Chen has N on Mon 23 Feb",
        "Chen has E on Tue 24 Feb",
        'nobody works early the day after night, read on from example 1 of "fair"',
    ]
    assert "Impossible" in result.err
    assert (tmp_path / "new.csv").read_text() == "precious"


def test_a_name_never_becomes_a_formula(store, truth, cli, tmp_path):
    (path := tmp_path / "ward.toml").write_text(SETUP.things.read_text().replace("Amal", '"=1+1"'))
    store.words.save(Concept("rota", "fair", rule=joined(truth, "and")), Setup("rota", things=path))
    assert [cli("build", "fair", "--out", name).code for name in ("new.csv", "new.xlsx")] == [0, 0]
    cell = openpyxl.load_workbook(tmp_path / "new.xlsx").active["A2"]
    assert (rows_of(tmp_path / "new.csv")[1][0], cell.value, cell.data_type) == ("'=1+1", "=1+1", "s")
    assert cli("check", "fair", "new.csv", "new.xlsx").out == "yes new.csv\nyes new.xlsx\n"


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("Only seniors can do nights", "junior staff never work night shifts"),
        ("Dara only does nights", "Dara never works early or late shifts"),
        ("Chen can only work weekends", "Chen never works on weekdays"),
        ("Part-time juniors never work nights", "Femi and Noor never work night shifts"),
        ("Every early needs at least 2 people Mon-Fri", "every early shift on weekdays has at least 2 people"),
        ("Every late has at least 2 people except at weekends", "every late shift on weekdays has at least 2 people"),
        ("Ivo would prefer no nights", "ideally, Ivo never works night shifts (weight 1)"),
        ("Nobody has more than four days off in a row", "everyone has at most 4 days off in a row"),
        ("Chen can't do earlies", "Chen never works early shifts"),
        ("Everyone gets at least one weekend off", "everyone works at most 1 weekend in a rota"),
        ("Sarah never works nights", ""),
    ],
)
def test_a_sentence_is_read_rightly_or_not_at_all(ward, text, meant):
    (read,) = ward.reader().read(text)
    assert (read.rule.english() if read.rule else "") == meant


@pytest.mark.parametrize(
    "text",
    [
        "Student nurses work at most 2 nights",
        "Juniors don't have to work weekends",
        "Dara has the 14th off",
    ],
)
def test_what_no_rule_says_is_never_read_as_sure(ward, text):
    assert not ward.reader().read(text)[0].is_sure


@pytest.mark.parametrize(
    ("line", "answers"),
    [
        ("no, that should be fine", ["yes"]),
        ("yes, except Ivo", ["yes"]),
        ("Juniors need not work weekends", ["yes"]),
    ],
)
def test_a_remark_is_not_taken_for_another_answer(chat, line, answers):
    session = chat(setup=SETUP)
    list(session.start("fair"))
    events = session.say("yes") + session.say(line)
    assert [heard.answer for heard in only(Heard, events) if heard.answer in ("yes", "no")] == answers
    assert not any("changed" in heard.text for heard in only(Heard, events))


def test_building_keeps_other_numbers_and_names_rows_left_empty(taught, cli, tmp_path):
    header, *rows = rows_of(tmp_path / "leave.csv")
    rows = [[*header, "Phone", "Total"], *([*row, "5550101", "3"] for row in rows), ["Zia"]]
    (tmp_path / "next.csv").write_text("\n".join(map(",".join, rows)), encoding="utf-8")
    assert "stay empty: Zia" in cli("build", "fair", "--keep", "next.csv", "--out", "new.csv").err
    assert rows_of(tmp_path / "new.csv")[1][-2:] == ["5550101", ""]


def test_a_long_list_says_how_sure_each_rule_is_and_what_was_never_asked(cli):
    flags = ["--domain", "rota", "--things", SETUP.things, "--word", "fair", "--means", TEXT, "--json"]
    lines = [json.loads(line) for line in cli(*flags, stdin='{"tell": "happyC"}\n').out.splitlines()]
    notes = " ".join(line.get("note", "") for line in lines)
    assert "sure of each" in notes
    assert "rest after a shift" in notes.partition("I never asked about ")[2]
    assert "weekends" not in notes.partition("I never asked about ")[2].partition(".")[0]
    assert [line["confidence"] > 0.6 for line in lines if "learned" in line] == [True]


def test_a_list_that_was_closed_is_as_sure_once_it_is_resumed(chat):
    session = chat(setup=SETUP)
    session.describe(TEXT)
    list(session.start("fair"))
    session.tell("happyC")
    resumed = ActiveLesson.resume(session.context, session.active.log.dialogue)
    assert resumed.lesson.leading() == session.active.lesson.leading()
