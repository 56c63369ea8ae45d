"""Commands that use a word on scenes."""

from pathlib import Path

import click

from chatbot.cli.options import FILE, Common, common_options
from kb.core.errors import InputError


@click.command()
@click.argument("word")
@click.argument("scenes", type=FILE)
@click.option("--why", is_flag=True, help="Give the reason beside each verdict.")
@common_options
def check(common: Common, word: str, scenes: Path, why: bool) -> None:
    """Print yes or no for each scene in a file."""
    from kb.files.scenes import read_scenes
    from kb.rules.building import classify, explain

    store = common.store()
    concept = common.concept(store, word)
    domain = common.domain_for(store, [concept])
    given = read_scenes(domain, scenes)
    for scene, fits in zip(given, classify(domain, concept, given), strict=True):
        verdict = "yes" if fits else "no"
        if not why:
            print(verdict)
            continue
        reasons = explain(domain, concept, scene)
        print(f"{verdict}: {' '.join(reasons.lines)}", flush=True)
        # Standard output keeps to one line a scene, for programs.
        if reasons.marked:
            click.echo(domain.as_text(scene, marked=reasons.marked), err=True)


@click.command()
@click.argument("word", required=False)
@click.option("--from", "start", type=FILE, required=True, metavar="FILE", help="The scene to start from.")
@click.option("--to", "goal", type=FILE, metavar="FILE", help="The scene to reach, when no word is given.")
@common_options
def build(common: Common, word: str | None, start: Path, goal: Path | None) -> None:
    """Print the moves to a scene, or to one that fits a word."""
    from kb.core.text import counted
    from kb.domains.vetting import open_domain
    from kb.files.scenes import read_scene
    from kb.rules import building
    from kb.world.physics import Physics
    from kb.world.planning import plan

    if (word is None) == (goal is None):
        raise click.UsageError("Give either a word or --to.")
    store = common.store() if word is not None else None
    concept = common.concept(store, word) if store and word is not None else None
    domain = common.domain_for(store, [concept]) if store and concept else open_domain(common.setup)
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
    if found.shortest and not concept:
        click.echo(f"{moves}, the fewest possible.", err=True)
    else:
        click.echo(f"{moves}, not proven shortest." if found.moves else f"{moves}.", err=True)
