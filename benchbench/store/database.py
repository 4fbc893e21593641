"""The SQLite file: its format, its lock, and reading and writing rows."""

import json
import sqlite3
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import fields, replace
from pathlib import Path
from typing import Any, Literal

import numpy as np

from benchbench.errors import InputError
from benchbench.graphs.graph import Ints
from benchbench.planning.plan import SeriesPlan
from benchbench.store.blocks import Block, Grid, Places, Status, decode_partitions

FORMAT = 1
FILE = "store.sqlite"
_APPLICATION = int.from_bytes(b"bnch")
_SECONDS_BETWEEN_COMMITS = 0.5
_ARRAYS = {"seeds": "<i8", "orders": "<u8", "partitions": "<i8", "seconds": "<f8"}
_BLOCK_COLUMNS = [field.name for field in fields(Block)]

_SCHEMA = f"""
BEGIN;
CREATE TABLE blocks (
    series TEXT NOT NULL, status INTEGER, seeds BLOB, orders BLOB, partitions BLOB, seconds BLOB,
    timeout REAL, memory INTEGER, message TEXT, log TEXT,
    upper_bound REAL, proven INTEGER, certificate BLOB
);
CREATE INDEX blocks_by_series ON blocks (series);
CREATE TABLE partitions (id INTEGER PRIMARY KEY, labels BLOB NOT NULL);
CREATE TABLE graphs (digest TEXT PRIMARY KEY, sources BLOB, targets BLOB, weights BLOB);
CREATE TABLE notes (key TEXT PRIMARY KEY, json TEXT NOT NULL);
PRAGMA application_id = {_APPLICATION};
PRAGMA user_version = {FORMAT};
COMMIT;
"""

Mode = Literal["create", "write", "read"]


class Store:
    """An open store. A writer holds the file's lock until it closes, or dies."""

    def __init__(self, folder: Path, connection: sqlite3.Connection) -> None:
        self.folder = folder
        self.closed = False
        self._db = connection
        self._committed = time.monotonic()

    def add(self, series: str, blocks: Iterable[Block], partitions: Mapping[int, bytes]) -> None:
        """Keep finished trials. They reach the disk with the next `commit`."""
        self._db.executemany("INSERT OR IGNORE INTO partitions VALUES (?, ?)", partitions.items())
        self._db.executemany(
            f"INSERT INTO blocks VALUES (?{', ?' * len(_BLOCK_COLUMNS)})",
            ([series, *map(_cell, vars(block).items())] for block in blocks),
        )

    def grid(self, plan: SeriesPlan) -> Grid:
        """What is stored of a series."""
        return Grid.fill(plan, (block for _, block in self._blocks(plan.key)))

    def has_failures(self, plan: SeriesPlan) -> bool:
        """Whether any trial under the series' key failed. Quicker than reading its grid."""
        query = "SELECT 1 FROM blocks WHERE series = ? AND status != ?"
        return bool(self._db.execute(query, [plan.key, Status.OK]).fetchone())

    def forget(self, plan: SeriesPlan, failures_only: bool) -> None:
        """Delete the plan's trials, so that they run again. Other seeds and orders stay."""
        places = Places(plan)
        for row, block in list(self._blocks(plan.key)):
            kept = places.of(block) < 0
            if not (kept.all() or (failures_only and block.status is Status.OK)):
                self._db.execute("DELETE FROM blocks WHERE rowid = ?", [row])
                rest = replace(block, **{name: getattr(block, name)[kept] for name in _ARRAYS})
                self.add(plan.key, [rest] if kept.any() else [], {})

    def forget_series(self, key: str) -> None:
        """Delete all that is stored under a series' key."""
        self._db.execute("DELETE FROM blocks WHERE series = ?", [key])
        self._db.execute("DELETE FROM notes WHERE instr(key, ?)", [key])

    def _blocks(self, key: str) -> Iterator[tuple[int, Block]]:
        columns = ", ".join(_BLOCK_COLUMNS)
        query = f"SELECT rowid, {columns} FROM blocks WHERE series = ? ORDER BY proven, rowid"
        return ((row, _block(cells)) for row, *cells in self._db.execute(query, [key]))

    def labels(self, ids: Ints, n_nodes: int) -> Ints:
        """The partitions with these ids. A closed store is opened again for them."""
        if self.closed:
            with open_store(self.folder, "read") as reopened:
                return reopened.labels(ids, n_nodes)
        rows = self._db.execute(
            "SELECT labels FROM json_each(?) CROSS JOIN partitions ON partitions.id = value",
            [json.dumps(ids.tolist())],
        )
        stored = [labels for (labels,) in rows]
        if len(stored) != len(ids):
            raise InputError(f"{self.folder / FILE}: a partition is missing; run with --fresh")
        return decode_partitions(stored, n_nodes)

    def put_edges(self, digest: str, columns: Iterable[bytes]) -> None:
        """Keep a graph's sources, targets and weights."""
        self._db.execute("INSERT OR REPLACE INTO graphs VALUES (?, ?, ?, ?)", [digest, *columns])

    def edges(self, digest: str) -> tuple[bytes, bytes, bytes] | None:
        """What `put_edges` kept."""
        query = "SELECT sources, targets, weights FROM graphs WHERE digest = ?"
        row: tuple[bytes, bytes, bytes] | None = self._db.execute(query, [digest]).fetchone()
        return row

    def put_note(self, key: str, value: Any) -> None:
        """Keep any JSON value."""
        self._db.execute("INSERT OR REPLACE INTO notes VALUES (?, ?)", [key, json.dumps(value)])

    def note(self, key: str) -> Any:
        """What `put_note` kept, or None."""
        row = self._db.execute("SELECT json FROM notes WHERE key = ?", [key]).fetchone()
        return json.loads(row[0]) if row else None

    def cached(self, key: str, compute: Callable[[], Any]) -> Any:
        """The note of this key, computed and kept if there is none."""
        if self.note(key) is None:
            self.put_note(key, compute())
        return self.note(key)

    def forget_notes(self, prefix: str) -> None:
        """Delete the notes whose keys start so."""
        self._db.execute("DELETE FROM notes WHERE instr(key, ?) = 1", [prefix])

    def commit(self, when_due: bool = False) -> None:
        """Write what was added to the disk: now, or only if the last time was a while ago."""
        if not when_due or time.monotonic() - self._committed > _SECONDS_BETWEEN_COMMITS:
            self._db.commit()
            self._committed = time.monotonic()


@contextmanager
def open_store(folder: Path, mode: Mode) -> Iterator[Store]:
    """Open a folder's store. Whatever was added is kept when the block ends, however it ends."""
    path = folder / FILE
    if mode == "create":
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"{folder}: {error.strerror}; choose another --output") from None
    elif not path.is_file():
        raise InputError(f"{folder} has no {FILE}; name a folder that `bench run` wrote")
    try:
        with closing(sqlite3.connect(path, timeout=0.2)) as connection:
            _check_format(connection, path, mode)
            store = Store(folder.resolve(), connection)
            try:
                yield store
            finally:
                store.closed = True
                connection.commit()
    except sqlite3.DatabaseError as error:
        if isinstance(error, sqlite3.ProgrammingError):
            raise
        raise InputError(f"{path}: {_advice(error)}") from None


def _check_format(connection: sqlite3.Connection, path: Path, mode: Mode) -> None:
    if mode != "read":
        connection.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT")
    application, version, tables = connection.execute(
        "SELECT *, (SELECT count(*) FROM sqlite_master) "
        "FROM pragma_application_id, pragma_user_version"
    ).fetchone()
    if mode == "create" and not (application or tables):
        connection.executescript(_SCHEMA)
    elif application != _APPLICATION:
        raise InputError(f"{path} is not a benchbench store; move it, or choose another folder")
    elif version != FORMAT:
        raise InputError(
            f"{path} has format {version}, and this benchbench reads format {FORMAT}; "
            "upgrade benchbench"
        )


def _advice(error: sqlite3.DatabaseError) -> str:
    match getattr(error, "sqlite_errorcode", 0) & 0xFF:
        case sqlite3.SQLITE_BUSY:
            return "another run is using this folder; wait for it, or choose another --output"
        case sqlite3.SQLITE_FULL | sqlite3.SQLITE_IOERR:
            return f"{error}; free some space, and the same command will resume"
        case sqlite3.SQLITE_READONLY | sqlite3.SQLITE_CANTOPEN:
            return f"{error}; make the folder writable, or choose another"
    return f"{error}; move it, or choose another folder"


def _cell(item: tuple[str, Any]) -> Any:
    name, value = item
    if isinstance(value, str):  # A plugin's message may hold lone surrogates.
        return value.encode(errors="backslashreplace").decode()
    return value.astype(_ARRAYS[name]).tobytes() if name in _ARRAYS else value


def _block(row: list[Any]) -> Block:
    cells = dict(zip(_BLOCK_COLUMNS, row, strict=True))
    cells |= {name: np.frombuffer(cells[name], kind) for name, kind in _ARRAYS.items()}
    cells |= {"status": Status(cells["status"]), "proven": bool(cells["proven"])}
    return Block(**cells)
