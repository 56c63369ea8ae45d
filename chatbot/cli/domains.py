"""Commands for writing a domain."""

import shutil
from dataclasses import replace
from pathlib import Path

import click

from chatbot.cli.options import FILE, Common, common_options
from kb.core.errors import InputError


@click.group()
def domain() -> None:
    """Write and check your own world."""


@domain.command()
@click.argument("folder", type=FILE)
def new(folder: Path) -> None:
    """Write a small working domain into a new folder."""
    from kb.domains.setup import SHIPPED

    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} already exists. Choose a new folder.")
    shutil.copytree(SHIPPED / "template", folder, dirs_exist_ok=True, copy_function=shutil.copyfile)
    print(f"Wrote {folder / 'domain.lp'}. Try: irrl-chat --domain {folder} --simulate")


@domain.command()
@click.argument("path", required=False)
@common_options
def check(common: Common, path: str | None) -> None:
    """Report a domain's faults, with file and line."""
    from kb.domains.vetting import vet

    if not (path or common.domain or common.rules):
        raise click.UsageError("Name the domain to check.")
    setup = replace(common.setup, domain=path) if path else common.setup
    for warning in (warnings := vet(setup)):
        print(f"Warning: {warning}")
    print(f"{setup.name} works{', but see above' if warnings else ''}.")
