"""Writes a run's files, and never over a file that a run did not write or that has been edited."""

import hashlib
import os
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

from benchbench.errors import InputError
from benchbench.planning.hashing import content_hash
from benchbench.store.database import Store
from benchbench.store.location import FILE

Content = str | bytes | Iterable[str]
_PARTIAL = ".benchbench-partial"


class Outputs:
    """The files in a store's folder. The store remembers the hash of each one written."""

    def __init__(self, store: Store, elsewhere: Path | None = None) -> None:
        """`elsewhere` is a resolved folder outside the store's own, to write to in its place."""
        self.folder, self._note = elsewhere or store.folder, "outputs"
        if elsewhere:
            self._note += f" in {hashlib.sha256(os.fsencode(elsewhere)).hexdigest()}"
        self.written: list[str] = []
        self._store = store
        self._hashes: dict[str, list[str]] = store.note(self._note) or {}

    def check(self, name: str) -> None:
        """Raise `InputError` if writing this file would destroy someone's work."""
        path = self.folder / name
        if not path.resolve().is_relative_to(self.folder) or name.startswith(FILE):
            raise InputError(f"a report cannot write {name!r}; keep to a new file in the folder")
        if os.path.lexists(path) and not self._is_ours(name):
            fault = "was edited after a run wrote it" if name in self._hashes else "already exists"
            raise InputError(f"{path} {fault}; move or delete it, or choose another --output")

    def write(self, name: str, content: Content) -> None:
        """Replace a file in one step, so that it is never seen half written."""
        self.check(name)
        if name in self.written:
            raise InputError(f"two reports write {name!r}; give yours another file name")
        path, partial = self.folder / name, self.folder / _PARTIAL
        digest = hashlib.sha256()
        try:
            partial.unlink(missing_ok=True)
            with partial.open("xb") as file:
                for piece in [content] if isinstance(content, str | bytes) else content:
                    data = piece.encode(errors="replace") if isinstance(piece, str) else piece
                    digest.update(data)
                    file.write(data)
            # Both hashes count until the new file is in place, in case the run dies between.
            self._hashes.setdefault(name, []).append(digest.hexdigest())
            self._store.put_note(self._note, self._hashes)
            self._store.commit()
            path.parent.mkdir(parents=True, exist_ok=True)
            partial.replace(path)
        except OSError as error:
            raise InputError(
                f"{path}: {error.strerror}; fix that, and the same command will resume"
            ) from None
        finally:
            partial.unlink(missing_ok=True)
        self._hashes[name] = [digest.hexdigest()]
        self.written.append(name)

    def remove_stale(self) -> list[str]:
        """Delete what earlier runs wrote and this one did not, since it describes other trials.

        Returns the names of those that have been edited, which stay.
        """
        for name in self._hashes.keys() - set(self.written):
            if self._is_ours(name):
                (self.folder / name).unlink()
            if not os.path.lexists(self.folder / name):
                del self._hashes[name]
        self._store.put_note(self._note, self._hashes)
        return self.left_over()

    def left_over(self) -> list[str]:
        """The files that earlier runs wrote and this one has not."""
        names = self._hashes.keys() - set(self.written)
        return sorted(name for name in names if os.path.lexists(self.folder / name))

    def _is_ours(self, name: str) -> bool:
        path: Path = self.folder / name
        inside = path.resolve().is_relative_to(self.folder)
        if name not in self._hashes or path.is_symlink() or not (inside and path.is_file()):
            return False
        status = path.stat()
        # On Windows, ctime is the time of creation.
        version = status.st_size, status.st_mtime_ns, status.st_ctime_ns
        return _hash_of(path, *version) in self._hashes[name]


@lru_cache
def _hash_of(path: Path, *_version: int) -> str:
    """A run checks each file twice, and trials.csv can be large."""
    return content_hash(path)
