"""Arrays that are slow to compute, kept in the user's cache folder."""

import contextlib
import hashlib
import os
import tempfile
import zipfile
from collections.abc import Callable
from functools import cache
from importlib import resources
from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt
import platformdirs

Arrays = dict[str, npt.NDArray[Any]]

MAX_BYTES = 600 * 2**20


def digest(*texts: str) -> str:
    return hashlib.sha256("\0".join(texts).encode()).hexdigest()[:24]


@cache
def package_digest(package: str = "kb") -> str:
    """Keys a cache by the code that fills it: all of a package, wherever in it that code lives."""
    files = sorted(file for pattern in ("*.py", "*.lp") for file in Path(str(resources.files(package))).rglob(pattern))
    return digest(*(file.read_text(encoding="utf-8") for file in files))


def cached(key: str, compute: Callable[[], Arrays]) -> Arrays:
    """`key` must cover all that the result depends on. A cache that cannot be used only costs time."""
    path = Path(os.environ.get("IRRL_CACHE") or platformdirs.user_cache_dir("irrl-chat")) / f"{key}.irrl.npz"
    with contextlib.suppress(OSError, ValueError, EOFError, zipfile.BadZipFile), np.load(path) as stored:
        return dict(stored)
    arrays = compute()
    with contextlib.suppress(OSError):
        _write(path, arrays)
    return arrays


def _write(path: Path, arrays: Arrays) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        draft = Path(folder) / path.name
        np.savez(draft, allow_pickle=False, **arrays)
        draft.replace(path)
    total = 0
    for file in sorted(path.parent.glob("*.irrl.npz"), key=lambda file: -file.stat().st_mtime):
        total += file.stat().st_size
        if total > MAX_BYTES:
            file.unlink()
