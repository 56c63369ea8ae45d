"""Commands that use a word on scenes."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from chatbot.cli.options import FILE, Common, common_options
from kb.core.errors import InputError

if TYPE_CHECKING:
    from kb.rules.concepts import Concept


@click.command()
@click.argument("word")
@click.argument("scenes", type=FILE, nargs=-1, required=True)
@click.option("--why", is_flag=True, help="Give the reason beside each verdict.")
@common_options
def check(common: Common, word: str, scenes: tuple[Path, ...], why: bool) -> None:
    """Print yes or no for each rota, each row of a table, or each scene of a JSON file."""
    from kb.files.scenes import read_scenes
    from kb.files.sheets import is_sheet
    from kb.rules.building import classify, doubts_about, explain
    from kb.rules.tables.forms import columns_in

    store, concept = common.look_up(word)
    if columns_in(concept.rule):
        _check_rows(concept, scenes, why)
        return
    domain = common.domain_for(store, [concept], scenes)
    for path in scenes:
        given = read_scenes(domain, path)
        judged = list(zip(given, classify(domain, concept, given), strict=True))
        for doubt in doubts_about(domain, concept, given):
            click.echo(f"Warning: {path}: {doubt}", err=True)
        for line in [judged] if is_sheet(path) else [[each] for each in judged]:
            fits = all(verdict for _, verdict in line)
            shown = [scene for scene, verdict in line if not verdict] or [line[0][0]]
            reasons = [(scene, explain(domain, concept, scene)) for scene in shown] if why else []
            said = [path.name] if is_sheet(path) and len(scenes) > 1 else []
            said += [" ".join(text for _, each in reasons for text in each.lines)] if why else []
            print(
                f"{'yes' if fits else 'no'}{' ' if is_sheet(path) and said else ': ' if said else ''}{': '.join(said)}",
                flush=True,
            )
            # Standard output keeps to one line a verdict, for programs.
            for scene, each in reasons:
                if each.marked:
                    click.echo(domain.as_text(scene, marked=each.marked), err=True)


def _check_rows(concept: "Concept", tables: tuple[Path, ...], why: bool) -> None:
    from kb.domains.table.domain import Table

    parts = concept.parts
    reasons = [f"It is false that {part.english()}." for part in parts]
    for path in tables:
        concept.require_fit(table := Table(path).for_rule(concept.meaning))
        for note in table.queries.notes:
            click.echo(f"{path.name}: {note}", err=True)
        for kept in table.queries.verdicts(parts):
            broken = [reason for reason, holds in zip(reasons, kept, strict=True) if not holds]
            sys.stdout.write("yes\n" if not broken else f"no: {' '.join(broken)}\n" if why else "no\n")


@click.command()
@click.argument("word", required=False)
@click.option("--from", "start", type=FILE, metavar="FILE", help="The scene to start from, or the sheet to mend.")
@click.option("--to", "goal", type=FILE, metavar="FILE", help="The scene to reach, when no word is given.")
@click.option("--keep", type=FILE, metavar="SHEET", help="Cells to keep, such as leave. Empty cells are open.")
@click.option("--out", type=FILE, metavar="SHEET", help="Write a rota or a seating plan, as .csv or .xlsx.")
@click.option("--seconds", type=click.FloatRange(0, min_open=True), default=90, show_default=True, help="For --out.")
@common_options
def build(
    common: Common,
    word: str | None,
    start: Path | None,
    goal: Path | None,
    keep: Path | None,
    out: Path | None,
    seconds: float,
) -> None:
    """Print the moves to a scene that fits a word, or make or mend a sheet."""
    if out and word is not None and not goal:
        _build_sheet(common, word, start, keep, out, seconds)
    elif out or keep:
        raise click.UsageError("A sheet needs a word and --out, and no --to.")
    elif start is None:
        raise click.UsageError("Give --from a scene to start from, or --out a sheet to make. For rows, use export.")
    else:
        _build_moves(common, word, start, goal)


def _build_sheet(common: Common, word: str, start: Path | None, keep: Path | None, out: Path, seconds: float) -> None:
    from chatbot.ui.meter import Meter
    from kb.core.text import counted
    from kb.domains.making import make_sheet
    from kb.files.sheets import check_target

    check_target(out)
    (store, concept), meter = common.look_up(word), Meter()
    domain = common.domain_for(store, [concept], filter(None, (start, keep)))
    try:
        made = make_sheet(domain, concept, start, keep, out, seconds, meter)
    finally:
        meter.clear()
    for change in made.changes:
        print(change)
    for note in made.notes:
        click.echo(note, err=True)
    proof = ", the fewest possible" if made.fewest else ", not proven fewest"
    click.echo(f"Wrote {out}" + (f", with {counted(len(made.changes), 'change')}{proof}." if start else "."), err=True)


def _build_moves(common: Common, word: str | None, start: Path, goal: Path | None) -> None:
    from kb.core.text import counted
    from kb.domains.vetting import open_domain
    from kb.files.scenes import read_scene
    from kb.rules import building
    from kb.world.physics import Physics
    from kb.world.planning import plan

    if (word is None) == (goal is None):
        raise click.UsageError("Give either a word or --to.")
    store, concept = (None, None) if word is None else common.look_up(word)
    domain = common.domain_for(store, [concept]) if store and concept else open_domain(common.setup)
    if not domain.has_moves:
        raise click.UsageError("There are no moves here. For a ward, give --out; for a table's rows, use export.")
    scene = read_scene(domain, start)
    physics = Physics(domain, scene.fixed, ground_once=False)
    if concept:
        found = building.build(physics, scene.state, concept)
    elif goal:
        target = read_scene(domain, goal)
        if reason := domain.faults([scene.with_state(target.state)]).get(0):
            raise InputError(f"{goal} cannot be made from the things in {start}: {reason}.")
        found = plan(physics, scene.state, target.state)
    for move in found.moves:
        print(move)
    moves = counted(len(found.moves), "move")
    if found.shortest:
        click.echo(f"{moves}, the fewest possible.", err=True)
    else:
        click.echo(f"{moves}, not proven shortest." if found.moves else f"{moves}.", err=True)
