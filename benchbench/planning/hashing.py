"""Hashes of files and folders, which tell whether stored work still stands."""

import hashlib
import os
from pathlib import Path

from benchbench import limits


def content_hash(file: Path) -> str:
    """A file's SHA-256; empty if it cannot be read."""
    try:
        if not file.is_file():  # Opening a pipe or a device could wait for ever.
            return ""
        with file.open("rb") as opened:
            return hashlib.file_digest(opened, "sha256").hexdigest()
    except OSError:
        return ""


def path_hash(path: Path) -> str:
    """The hash of a file, or of all in a folder but caches, hidden folders and our own results."""
    if not path.is_dir():
        return content_hash(path)
    files: list[Path] = []
    seen = set()
    for folder, below, names in os.walk(path, followlinks=True):
        real = Path(folder).resolve()
        ours = real.with_name(f"{real.name}.private").is_dir() if real.name else False
        if real in seen or ours or {"store.sqlite", "pyvenv.cfg"}.intersection(names):
            below.clear()
            continue
        seen.add(real)
        below[:] = sorted(name for name in below if not name.startswith((".", "__pycache__")))
        files += [Path(folder, name) for name in sorted(names)]
        limits.FOLDER_FILES.check(len(files))
    listing = [(file.relative_to(path).as_posix(), content_hash(file)) for file in files]
    return hashlib.sha256(repr(listing).encode()).hexdigest()
