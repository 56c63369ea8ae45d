"""Reading .lp files, so that clingo only ever sees text that it can report on safely."""

import re
from pathlib import Path

from kb.core.errors import RuleError
from kb.core.terms import STRING, unquoted
from kb.core.text import read_text

MAX_PROGRAM_BYTES = 2**20

_PIECE = re.compile(rf"{STRING}|%\*.*?\*%|%[^\n]*|#include\s*({STRING})\s*\.|#include|#script|[^\x00-\x7f]", re.DOTALL)

Sources = dict[str, str]  # file name -> text without comments or #include


def read_sources(files: list[Path], folder: Path) -> Sources:
    """The files and all that they include, which must lie within `folder`."""
    sources: Sources = {}
    seen: set[Path] = set()
    waiting = list(files)
    for file in waiting:
        if file.resolve() not in seen:
            seen.add(file.resolve())
            sources[str(file)] = _without_directives(file, folder, waiting)
    return sources


def _without_directives(file: Path, folder: Path, included: list[Path]) -> str:
    text = read_text(file, MAX_PROGRAM_BYTES)

    def replace(found: re.Match[str]) -> str:
        piece = found[0]
        if piece.startswith('"'):
            return re.sub(r"[\x00-\x1f]", " ", piece)
        if piece.isspace() or piece.startswith("%"):
            return " " + "\n" * piece.count("\n")
        line = text.count("\n", 0, found.start()) + 1
        where = f"{file}:{line}"
        if piece == "#script":
            raise RuleError(f"{where}: #script is not allowed; write the rule in ASP.")
        if not piece.startswith("#"):
            raise RuleError(f'{where}: {piece!r} is only allowed inside "straight quotes" or a comment.')
        target = file.parent / unquoted(found[1]) if found[1] else None
        if target is None:
            raise RuleError(
                f'{where}: #include needs a file name in double quotes, and a full stop: #include "extra.lp".'
            )
        if not target.resolve().is_relative_to(folder.resolve()):
            raise RuleError(f"{where}: #include may only name a file inside {folder.resolve()}.")
        if not target.is_file():
            raise RuleError(f"{where}: there is no file {target} to #include.")
        included.append(target)
        return "\n" * piece.count("\n")

    return _PIECE.sub(replace, text)
