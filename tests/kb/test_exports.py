import json

import jsonschema
import pytest
from markdown_it import MarkdownIt
from msgspec.structs import replace
from pyperplan.planner import search_plan
from pyperplan.search import breadth_first_search
from rdflib import SKOS, Graph

from kb.core.errors import InputError
from kb.core.terms import as_facts
from kb.exports.archive import json_schema, read_archive
from kb.exports.formats import export, schema_of
from kb.rules.concepts import Concept
from kb.rules.forms import Join
from tests.support import answer_sets, concept, rule, scene

WORDS = ["[/]", "not", 'it\'s "nice".', "漂亮", "😀", "schön", "*% #script (python) \\", "<b>`x`</b> & #"]
TALL, FLAT = scene("abc", "rgb"), scene("a b c", "rgb")


@pytest.fixture(scope="module")
def concepts(blocks):
    tall = concept(blocks, "tall", "some tower has at least 3 blocks", [TALL])
    both = Join(tall.as_known(), "and", rule(blocks, "some block is red"))
    odd = [replace(tall, word=word) for word in WORDS]
    return [tall, Concept("blocks", "flat", instances=(FLAT,)), Concept("blocks", "proud", rule=both), *odd]


def exported(blocks, concepts, form, **options):
    return export(concepts, form, lambda: blocks, "someone", **options)


def test_asp_runs_in_plain_clingo(blocks, concepts):
    def words(drawn):
        (found,) = answer_sets(exported(blocks, concepts, "asp") + as_facts(drawn.facts), limit=2)
        return {atom.arguments[0].string for atom in found}

    assert words(TALL) == {"tall", "proud", *WORDS}
    assert words(FLAT) == {"flat"}
    assert words(scene("a b c d")) == set()


def test_separate_exports_load_together(blocks, concepts):
    program = "".join(exported(blocks, [each], "asp") for each in concepts[:3])
    assert sorted(map(str, answer_sets(program + as_facts(TALL.facts))[0])) == ['concept("proud")', 'concept("tall")']


def test_json_fits_its_schema_and_loses_nothing(blocks, concepts, tmp_path):
    (path := tmp_path / "words.json").write_text(exported(blocks, concepts, "json"), encoding="utf-8")
    data = json.loads(path.read_text(encoding="utf-8"))
    jsonschema.validate(data, json_schema())
    assert read_archive(path) == concepts
    data["concepts"][0]["rule"]["op"] = "~"
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(data, json_schema())


@pytest.mark.parametrize("smuggled", ["height). #script (python) x #end. a(", "Height", "a(X)", 7, None, "é"])
def test_an_import_cannot_smuggle_in_asp(blocks, concepts, tmp_path, smuggled):
    data = json.loads(exported(blocks, concepts[:1], "json"))
    data["concepts"][0]["rule"]["tests"][0]["feature"]["term"] = smuggled
    (path := tmp_path / "words.json").write_text(json.dumps(data))
    with pytest.raises(InputError, match="not a ground ASP term"):
        read_archive(path)


def test_turtle_loads_as_skos(blocks, concepts):
    graph = Graph().parse(data=exported(blocks, concepts, "turtle"))
    labels = dict(graph.subject_objects(SKOS.prefLabel))
    assert {str(label) for label in labels.values()} == {each.word for each in concepts}
    broader = {(str(labels[a]), str(labels[b])) for a, b in graph.subject_objects(SKOS.broader)}
    assert broader == {("proud", word) for word in ("tall", *WORDS)}


@pytest.mark.parametrize("at", [0, 5, 6])
def test_a_planner_solves_the_pddl(blocks, concepts, tmp_path, at):
    (domain := tmp_path / "domain.pddl").write_text(schema_of("pddl"))
    (problem := tmp_path / "problem.pddl").write_text(exported(blocks, [concepts[at]], "pddl"), encoding="utf-8")
    steps = [step.name for step in search_plan(str(domain), str(problem), breadth_first_search, None)]
    assert steps == ["(pick-up b)", "(stack b a)", "(pick-up c)", "(stack c b)"]


def test_markdown_keeps_words_as_text(blocks, concepts):
    tokens = MarkdownIt().parse(exported(blocks, concepts, "markdown"))
    headings = [tokens[at + 1].children for at, token in enumerate(tokens) if token.type == "heading_open"][1:]
    assert sorted("".join(child.content for child in each) for each in headings) == sorted(c.word for c in concepts)
    assert all(child.type == "text" for each in headings for child in each)
    assert any("[c blue ]" in token.content for token in tokens if token.type == "fence")
