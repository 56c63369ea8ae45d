import contextlib
import json
import random

import clingo
import pytest
from hypothesis import given, settings, strategies

from kb.core.errors import InputError, IrrlError
from kb.core.pictures import width_of
from kb.core.terms import checked, named, parts, quoted, unquoted
from kb.core.text import as_word, fold, tidy
from kb.domains.setup import Setup
from kb.domains.vetting import open_domain
from kb.exports.archive import read_archive, to_json
from kb.files.scenes import read_scenes
from kb.files.things import read_things
from sessions.teachers.script import read_script
from tests.support import concept, scene

LINE = '{"towers": [["a", "b"]], "colours": {"a": "red", "b": "blue"}}'


@given(strategies.text())
def test_any_text_is_a_term_that_clingo_reads_back(text):
    assert clingo.parse_term(quoted(tidy(text))).string == unquoted(quoted(tidy(text))) == tidy(text)
    assert str(clingo.parse_term(named(text))) == named(text)
    assert parts(f"f({named(text)},g(1,2))") == ("f", (named(text), "g(1,2)"))


@settings(max_examples=400)
@given(strategies.text('ab1(),"\\ .X-', max_size=9))
def test_what_we_accept_as_a_term_is_one(text):
    with contextlib.suppress(InputError):
        assert str(clingo.parse_term(checked(text))) == checked(text)


def test_words_are_folded():
    assert as_word("\ufeff  Scho\u0308n\tHAUS\r\n") == "schön haus"
    assert fold("a\x1b[31m\x00") == "a[31m"
    for bad in (" ", "x" * 201):
        with pytest.raises(InputError):
            as_word(bad)


@pytest.mark.parametrize(
    "text",
    [
        f"\ufeff{LINE}\r\n\r\n",
        f"[{LINE}]",
        json.dumps(json.loads(LINE), indent=2),
        LINE.replace('"a"', '" A"').replace("red", "Red"),
    ],
)
def test_scene_files_as_people_save_them(blocks, tmp_path, text):
    (path := tmp_path / "scenes").write_bytes(text.encode())
    assert read_scenes(blocks, path) == [scene("ab", "rb")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (LINE + '\n{"towers": [["a", "a"]]}', ":2: Block a appears twice"),
        (LINE + "\n\n{oops", ":3: not valid JSON"),
        ('{"towers": [["table"]]}', "cannot be called table"),
        ('{"towers": []}', "1 to 50 blocks"),
        ("[" * 100_000, "too deep"),
        ("", "holds no scene"),
    ],
    ids=range(6),
)
def test_bad_scenes_are_explained(blocks, tmp_path, text, message):
    (path := tmp_path / "scenes").write_text(text)
    with pytest.raises(InputError, match=message):
        read_scenes(blocks, path)


def test_damaged_files_give_our_errors_and_no_others(blocks, tmp_path):
    archive = to_json([concept(blocks, "tall", "some tower has at least 3 blocks", [scene("abc")])])
    samples = {
        "a.jsonl": (LINE, lambda path: read_scenes(blocks, path)),
        "a.json": (json.dumps(json.loads(archive)), read_archive),
        "a.csv": ("person,role\nAnn,senior\n", read_things),
        "a.toml": ('day = 7\n[person]\nAnn = {role = "x"}\n', read_things),
        "a.txt": ("errs: 10%\nmeans: a is on b\n", lambda path: read_script(blocks, path)),
    }
    rng, splinters = (
        random.Random(0),
        [b"", b"null", b"[]", b"{}", b'"', b"1e999", b"\xff", b"\n", b",", b"-1", b"true"],
    )
    for name, (text, read) in samples.items():
        refused = 0
        for _ in range(40 if name == "a.txt" else 300):
            at = rng.randrange(len(text))
            (tmp_path / name).write_bytes(
                text[:at].encode() + rng.choice(splinters) + text[at + rng.randrange(8) :].encode()
            )
            try:
                read(tmp_path / name)
            except IrrlError:
                refused += 1
        assert refused


@pytest.mark.parametrize("width", [22, 31, 79])
def test_fifty_blocks_never_wrap(width):
    domain = open_domain(Setup(blocks=50, colours=("black", "blue", "黄")))
    drawing = domain.as_text(domain.table(random.Random(width)), width)
    assert max(map(width_of, drawing.splitlines())) <= width
    assert drawing.count("[") == 50
