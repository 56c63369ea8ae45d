"""The command that reproduces the paper."""

from pathlib import Path
from typing import Literal

import click

from chatbot.cli.options import FILE


@click.command()
@click.option("--out", type=FILE, required=True, metavar="DIR", help="Where the plots, CSV and report go.")
@click.option("--only", multiple=True, metavar="NAMES", help="Experiments or figure numbers, such as profiles,14.")
@click.option("--quick", is_flag=True, help="2 trials of 120 episodes, not 10 of 500.")
@click.option("--reading", type=click.Choice(["ours", "literal"]), default="ours", show_default=True)
@click.option("--trials", type=click.IntRange(1, 1000), metavar="N")
@click.option("--episodes", type=click.IntRange(2, 10**6), metavar="N")
@click.option("--seed", type=click.IntRange(0), default=0, metavar="N")
@click.option("--jobs", type=click.IntRange(1, 256), metavar="N", help="Processes. Default: one a core.")
@click.option("--scheduler", metavar="ADDRESS", help="Run the trials on this Dask cluster.")
def paper(
    out: Path,
    only: tuple[str, ...],
    quick: bool,
    reading: Literal["ours", "literal"],
    trials: int | None,
    episodes: int | None,
    seed: int,
    jobs: int | None,
    scheduler: str | None,
) -> None:
    """Run the paper's section 6, and judge its claims. Run it again to resume."""
    from chatbot.paper.catalogue import Design
    from chatbot.paper.reproduce import reproduce
    from chatbot.ui.meter import Meter

    design = Design(reading, trials or (2 if quick else 10), episodes or (120 if quick else 500), seed)
    meter = Meter()
    try:
        verdicts = reproduce(design, out, [name for names in only for name in names.split(",")], jobs, scheduler, meter)
    except KeyboardInterrupt:
        click.echo("\nStopped. The same command resumes from here.", err=True)
        raise
    meter.clear()
    for verdict in verdicts:
        print(f"{verdict.claim}: {verdict.outcome}")
    print(f"The report is {out / 'report.md'}")
