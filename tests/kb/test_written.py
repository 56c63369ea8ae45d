"""Every rule has a written form, which parses back to the same meaning."""

import csv
import json
import re
from functools import cache

import numpy as np
import pytest
from hypothesis import given, strategies

from chatbot.learners.rules.agent import RuleAgent
from kb.core.errors import InputError
from kb.core.progress import quietly
from kb.domains.rota.forms.cover import Cover, Escort
from kb.domains.rota.forms.loads import Load
from kb.domains.rota.forms.pieces import EVERYONE, OFF, WORK
from kb.domains.rota.forms.sequences import Rest, Run, Succession, Weekends
from kb.domains.rota.forms.shares import Spread
from kb.domains.setup import SHIPPED, Setup
from kb.domains.table.calendar_forms import AtTimes, InMonths, OnWeekdays, Recent
from kb.domains.table.forms import Among, Calculated, Contains, Missing, TwoColumns, Within, in_order
from kb.domains.vetting import open_domain
from kb.rules.clauses import OneOf
from kb.rules.forms import Implies, Join, Known, Together, parts_of
from kb.rules.judge import Judge
from kb.rules.wording import negations
from tests.support import QUICK, rule, scene

ODD_NAMES = [
    "O'Neil",
    "Zoë Åberg",
    "Not",
    "#1",
    'Jo "JJ" Ray',
    "Lee, Ann",
    "Everyone",
    "Bo and Cy",
    "3",
    "St. John (jr)",
]
WARD, ORDERS = Setup("rota", things=SHIPPED / "rota/sample/ward.toml"), Setup(table=SHIPPED / "table/sample/orders.csv")
opened = cache(open_domain)


def read_back(domain, original):
    return domain.written_form().text(domain.write_all(parts_of(original, "and")))


def toml_names(names, attributes):
    rows = (
        f"{json.dumps(name)} = {{ role = {json.dumps(attributes[at % len(attributes)])} }}"
        for at, name in enumerate(names)
    )
    return "\n".join(rows)


@pytest.mark.parametrize(
    "setup",
    [
        Setup(),
        Setup(colours=("dark red", "red", "no", "2", "café #9")),
        Setup("rota"),
        Setup("seating"),
        Setup(str(SHIPPED / "template")),
        "odd guests",
    ],
)
def test_what_the_learner_can_propose_parses_back(setup, tmp_path):
    if setup == "odd guests":
        (path := tmp_path / "t.toml").write_text(
            "table = 3\n[guest]\n" + toml_names(ODD_NAMES, ["plus one", "V.I.P.", "is"])
        )
        setup = Setup("seating", things=path)
    domain, rng = opened(setup), np.random.default_rng(0)
    batches = RuleAgent(domain, 0, settings=QUICK).prepare(quietly)
    catalogue = batches.catalogue
    listed, judge = catalogue.listed(), batches.first.judge
    sources = catalogue.source_numbers(listed)
    for source in np.unique(sources):
        for code in rng.choice(listed[sources == source], 40):
            for said in (clause := catalogue.rule(int(code)), *clause.relatives()[:2]):
                assert (read_back(domain, said).holds(judge) == said.holds(judge)).all(), said.written()
    chances = catalogue.priors(listed).alone
    for code in rng.choice(listed, 0 if setup.colours else 20, p=chances / chances.sum()):
        assert negations(catalogue.rule(int(code)).question()) < 2


CLAUSES = strategies.sampled_from(
    ["some block is red", "there are between 2 and 3 towers", "a is not on b", "no tower has a red top or a blue base"]
)
COMPOUNDS = strategies.recursive(
    CLAUSES.map(lambda text: rule(opened(Setup()), text))
    | strategies.just(OneOf((tuple(sorted(scene("ab c").state)), ('on("x ]",table)',)))),
    lambda rules: (
        strategies.builds(Join, rules, strategies.sampled_from(["and", "or"]), rules)
        | strategies.builds(Implies, rules, rules)
        | strategies.builds(Together, rules, rules, strategies.booleans())
        | strategies.builds(
            Known,
            strategies.sampled_from(["tall", 'a "b" #c)']),
            strategies.integers(1, 2),
            rules,
            strategies.booleans(),
        )
    ),
    max_leaves=7,
)


@given(COMPOUNDS)
def test_rules_of_rules_parse_back(sample, original):
    assert (read_back(sample.domain, original).holds(sample.judge) == original.holds(sample.judge)).all()


@pytest.fixture(scope="module")
def odd_ward(tmp_path_factory):
    shifts = '[shift]\n"day" = { hours = 7.5 }\n"long day" = { hours = 12 }\n"on-call, 2" = { hours = 9 }\n'
    (path := tmp_path_factory.mktemp("ward") / "w.toml").write_text(
        f'day = 14\nper_shift = "any"\n{shifts}[person]\n' + toml_names(ODD_NAMES, ["senior", "all", "band 5 or 6"])
    )
    return open_domain(Setup("rota", things=path))


def ward_rules(staffing):
    def some(items):
        return strategies.lists(strategies.sampled_from(items), min_size=1, max_size=3, unique=True)

    build, small, flags = strategies.builds, strategies.integers(0, 6), strategies.booleans()
    who = (
        strategies.just(EVERYONE)
        | some(staffing.roster.people).map(staffing.named)
        | some(staffing.by_value).map(staffing.united)
    )
    work = strategies.just(WORK) | some(staffing.roster.shifts).map(staffing.duty)
    duty, op = work | strategies.just(OFF), strategies.sampled_from(["<=", ">="])
    days = strategies.sampled_from([(), (0,), (5, 6), (0, 1, 2, 3, 4), (1, 3)])
    return strategies.one_of(
        build(Succession, who, strategies.lists(duty, min_size=2, max_size=4).map(tuple), strategies.none() | small),
        build(Run, who, duty, op, small),
        build(Run, who, strategies.just(WORK), strategies.just("<="), small, strategies.just(True)),
        build(Rest, who, work, small),
        build(Weekends, who, flags),
        build(Load, who, duty, strategies.just("shifts"), op, small, days, small, flags),
        build(Load, who, work, strategies.just("minutes"), op, strategies.integers(0, 5000), days, small, flags),
        build(Load, who, strategies.just(WORK), strategies.sampled_from(["weekends", "kinds"]), op, small),
        build(Spread, who, work, strategies.sampled_from(["shifts", "minutes", "weekends"]), small),
        build(Cover, who, work, op, small, days, flags),
        build(Escort, who, work, who),
    )


@given(strategies.data())
def test_a_wards_rules_parse_back(odd_ward, data):
    for original in data.draw(strategies.lists(ward_rules(odd_ward.staffing(odd_ward.fixed)), min_size=8, max_size=8)):
        again, judge = read_back(odd_ward, original), Judge.of(odd_ward, odd_ward.sketches(6, 0))
        assert again.written() == original.written()
        assert (again.holds(judge) == original.holds(judge)).all()


@pytest.fixture(scope="module")
def odd_table(tmp_path_factory):
    with (path := tmp_path_factory.mktemp("table") / "t.csv").open("w", newline="", encoding="utf-8") as file:
        rows = ([at, at / 4, f"2026-0{at + 1}-15", "2026-03-01", "empty", "x"] for at in range(8))
        csv.writer(file).writerows([["# of items", "5", "is due", "Ordered_on", 'a "b" or c', "n" * 70], *rows])
    return open_domain(Setup(table=path))


@given(strategies.data())
def test_a_tables_rules_parse_back_to_the_very_same(odd_table, data):
    build, flags, texts = strategies.builds, strategies.booleans(), strategies.text(min_size=1, max_size=70)
    numbers = strategies.integers(-(10**18), 10**18) | strategies.floats(allow_nan=False, allow_infinity=False)
    values = {"number": numbers, "date": strategies.dates().filter(lambda day: day.year > 999).map(str), "text": texts}
    for column in odd_table.columns:
        own, value, false = strategies.just(column), values[column.kind], strategies.just(False)
        alike = strategies.sampled_from([each for each in odd_table.columns if each.kind == column.kind])
        forms = [
            build(Missing, own, flags),
            build(Among, own, strategies.lists(value, min_size=1, max_size=3).map(lambda many: in_order(*many)), flags),
        ]
        if column.kind == "text":
            forms += [
                build(Contains, own, texts, flags, flags),
                build(Contains, own, texts, false, flags, strategies.just(True)),
                build(AtTimes, own, strategies.just("09:05"), strategies.sampled_from([None, "23:00"]), flags),
                build(TwoColumns, own, strategies.sampled_from(["=", "!="]), alike),
            ]
        else:
            low, high = sorted(data.draw(strategies.lists(value, min_size=2, max_size=2, unique=True)))
            forms += [
                build(Within, own, strategies.just(low), strategies.just(high), flags, flags, flags),
                build(Within, own, value, strategies.none(), flags, false, flags),
            ]
            forms += [build(TwoColumns, own, strategies.sampled_from(["=", "!=", ">", ">="]), alike)]
            hows = strategies.sampled_from(["minus", "divided by"][: 1 + (column.kind == "number")])
            forms += [build(Calculated, own, hows, alike, numbers, strategies.none(), flags)]
        if column.kind == "date":
            forms += [
                build(InMonths, own, strategies.just((12, 1, 2))),
                build(OnWeekdays, own, strategies.just((0, 5))),
            ]
            forms += [build(Recent, own, strategies.integers(1, 999), flags, flags)]
        original = data.draw(
            strategies.one_of(forms)
            | build(Join, strategies.one_of(forms), strategies.just("or"), strategies.one_of(forms))
        )
        assert read_back(odd_table, original) == original


@pytest.mark.parametrize(
    ("setup", "text", "written"),
    [
        (Setup(), "Every block that is blue is on the table.", "every blue block is on the table"),
        (Setup(), "2. no tower has at least two colours  # plain", "no tower has more than 1 colour"),
        (Setup(), "there is a tower that has both red and blue", "some tower has both blue and red"),
        (Setup(), "all towers have fewer than 3 blocks", "every tower has at most 2 blocks"),
        (Setup("rota"), "no person works at least 4 shifts", "nobody works more than 3 shifts"),
        (Setup("seating"), "Kit is not at a table with Flo", "Flo is not at a table with Kit"),
        (WARD, "at most six days in a row", "everyone works at most 6 days in a row"),
        (WARD, "two days off follow a run of nights", "everyone has at least 2 days off after a run of night shifts"),
        (WARD, "juniors only with a senior", "every shift with junior staff has one of the senior staff on it too"),
        (ORDERS, "CITY is york or Bath", 'city is "Bath" or "York"'),
        (
            ORDERS,
            "price >= 1,000 and ordered is before 1 March 2026",
            "price is at least 1000, and ordered is before 2026-03-01",
        ),
    ],
)
def test_small_differences_of_wording_make_none_of_meaning(setup, text, written):
    assert opened(setup).written_form().line(text).written() == written


@pytest.mark.parametrize(
    ("setup", "text", "nearest"),
    [
        (Setup(), "every towr has a red top", "every tower has a red top"),
        (Setup(), "every tower has red top", "every tower has a red top"),
        (WARD, "Amal works at mots 3 night shifts in a row", "Amal works at most 3 night shifts in a row"),
        (ORDERS, "prise is under 30", "price is under 30"),
    ],
)
def test_a_line_that_is_no_rule_is_refused_with_its_number_and_the_nearest(setup, text, nearest):
    with pytest.raises(InputError, match=f"^line 3: .*nearest that I can read is: {re.escape(nearest)}$"):
        opened(setup).written_form().text(f"# mine\n\n{text}")


@pytest.mark.parametrize(
    ("setup", "text"),
    [
        (Setup(), "some block is red and some block is blue or some block is green"),
        (Setup(), 'it is "unknown"'),
        (Setup(), "(" * 5000 + "some block is red" + ")" * 5000),
        (Setup(), "there are at most 99999999999 towers"),
        (Setup(), "# nothing"),
        (WARD, "Nobody Known never works night shifts"),
        (WARD, "at most 2.5 shifts in a week"),
        (ORDERS, "city is Atlantis"),
        (ORDERS, 'price is "30"'),
        (ORDERS, "ordered is after 03/04/2026"),
    ],
)
def test_the_parser_never_guesses(setup, text):
    with pytest.raises(InputError):
        opened(setup).written_form().text(text)
