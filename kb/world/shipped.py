"""The ASP that every domain shares."""

from functools import cache
from pathlib import Path

from kb.solver.parser import parse
from kb.solver.program import Program
from kb.solver.source import read_sources

RULES = Path(__file__).parent / "lp"


@cache
def shipped(*names: str) -> Program:
    """Files from lp/, parsed."""
    return parse(read_sources([RULES / f"{name}.lp" for name in names], RULES))
