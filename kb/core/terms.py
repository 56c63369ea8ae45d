"""Ground ASP terms, held as their canonical text so that they hash, sort and pickle like any string."""

import re
from collections.abc import Iterable
from functools import lru_cache

from kb.core.errors import InputError
from kb.core.text import fold

Term = str

MAX_DEPTH = 8
STRING = r'"(?:[^"\\\n]|\\["\\n])*"'
_CONSTANT = re.compile(r"(?!not$)[a-z][A-Za-z0-9_]*")
_NUMBER = re.compile(r"0|-?[1-9][0-9]{0,8}")
_TOKEN = re.compile(rf"{STRING}|[^\s(),\"]+|\S")
_SAFE_STRING = re.compile(r'"(?:[^"\\\x00-\x1f\ud800-\udfff]|\\["\\n])*"')


def term(name: str, *arguments: Term | int) -> Term:
    return f"{name}({','.join(map(str, arguments))})" if arguments else name


@lru_cache(maxsize=2**16)
def parts(whole: Term) -> tuple[str, tuple[Term, ...]]:
    """The name and arguments of a term. A tuple has the name ''."""
    if whole.startswith('"') or not whole.endswith(")"):
        return whole, ()
    name, _, inside = whole[:-1].partition("(")
    arguments, current, depth = [], "", 0
    for token in _TOKEN.findall(inside):
        depth += (token == "(") - (token == ")")
        if token == "," and depth == 0:
            arguments.append(current)
            current = ""
        else:
            current += token
    return name, (*arguments, current) if current else tuple(arguments)


def arguments_of(atoms: Iterable[Term], name: str) -> list[tuple[Term, ...]]:
    """The arguments of each atom called `name`, in a fixed order."""
    start = f"{name}("
    return sorted(parts(atom)[1] for atom in atoms if atom.startswith(start))


def firsts(atoms: Iterable[Term], name: str) -> list[Term]:
    return [arguments[0] for arguments in arguments_of(atoms, name)]


def quoted(text: str) -> Term:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n") + '"'


def named(text: str) -> Term:
    """The term for a name that a person gave: a constant or number where it can be one, else a string."""
    name = fold(text)
    return name if _CONSTANT.fullmatch(name) or _NUMBER.fullmatch(name) else quoted(name)


def is_number(value: Term) -> bool:
    return _NUMBER.fullmatch(value) is not None


def unquoted(value: Term) -> str:
    if not value.startswith('"'):
        return value
    return re.sub(r"\\(.)", lambda escape: "\n" if escape[1] == "n" else escape[1], value[1:-1])


def natural_order(value: Term) -> tuple[int, int, str]:
    """Sorts numbers by value, and short names before long ones that look like counters (z before aa)."""
    return (0, int(value), "") if is_number(value) else (1, min(len(value), 2), unquoted(value))


def solver_order(value: Term) -> tuple[int, int, str]:
    """Sorts names as clingo does: numbers, then constants, then strings."""
    return (0, int(value), "") if is_number(value) else (1, value.startswith('"'), unquoted(value))


def checked(text: object) -> Term:
    """Text from outside as a canonical term. Anything more than one ground term is refused."""
    canonical = "".join(tokens := _TOKEN.findall(text)) if isinstance(text, str) else ""
    if not canonical or len(tokens) > 200 or _after_term([*tokens, ""], 0, 0) != len(tokens):
        raise InputError(f"{str(text)[:60]!r} is not a ground ASP term, such as on(a,b).")
    return canonical


def checked_atom(text: object) -> Term:
    """As `checked`, for an atom, which may be written as a fact."""
    atom = checked(text.strip().removesuffix(".") if isinstance(text, str) else text)
    if not parts(atom)[0][:1].isalpha():
        raise InputError(f"{atom} is not an atom, such as on(a,b).")
    return atom


def _after_term(tokens: list[str], at: int, depth: int) -> int:
    """Where the term that starts at `at` ends, or -1."""
    if _SAFE_STRING.fullmatch(tokens[at]) or _NUMBER.fullmatch(tokens[at]):
        return at + 1
    if depth > MAX_DEPTH or not (_CONSTANT.fullmatch(tokens[at]) or tokens[at] == "("):
        return -1
    at += tokens[at] != "("
    if tokens[at] != "(":
        return at
    while (at := _after_term(tokens, at + 1, depth + 1)) > 0 and tokens[at] == ",":
        pass
    return at + 1 if at > 0 and tokens[at] == ")" else -1


def as_facts(atoms: Iterable[Term]) -> str:
    return " ".join(f"{atom}." for atom in sorted(atoms))
