"""The SQLite file: its format, its lock, and reading and writing rows."""

import json
import sqlite3
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

import numpy as np

from benchbench.errors import InputError
from benchbench.graphs.graph import Ints
from benchbench.planning.plan import SeriesPlan
from benchbench.store.location import FILE, private_folder, store_path
from benchbench.store.migrations import migrate
from benchbench.store.records import Grid, Places, Record, Status, decode_partitions

FORMAT = 2
_APPLICATION = int.from_bytes(b"bnch")
_SECONDS_BETWEEN_COMMITS = 0.5
_ARRAYS = {"seeds": "<i8", "orders": "<u8", "partitions": "<i8", "seconds": "<f8"}
_ARRAYS |= {"cpu_seconds": "<f8", "values": "<f8"}
_COLUMNS = (
    *("status", "seeds", "orders", "partitions", "seconds", "timeout", "memory", "message", "log"),
    *("upper_bound", "proven", "certificate", "cpu_seconds", "values", "machine", "run"),
    *("patient", "peak_bytes", "found"),
)
_NAMED = ", ".join(f'"{column}"' for column in _COLUMNS)

_SCHEMA = f"""
CREATE TABLE blocks (
    series TEXT NOT NULL, status INTEGER, seeds BLOB, orders BLOB, partitions BLOB, seconds BLOB,
    timeout REAL, memory INTEGER, message TEXT, log TEXT,
    upper_bound REAL, proven INTEGER, certificate BLOB,
    cpu_seconds BLOB, "values" BLOB, machine TEXT, run INTEGER, patient INTEGER,
    peak_bytes INTEGER, found TEXT
);
CREATE INDEX blocks_by_series ON blocks (series);
CREATE TABLE partitions (id INTEGER PRIMARY KEY, labels BLOB NOT NULL);
CREATE TABLE graphs (digest TEXT PRIMARY KEY, sources BLOB, targets BLOB, weights BLOB);
CREATE TABLE notes (key TEXT PRIMARY KEY, json TEXT NOT NULL);
PRAGMA application_id = {_APPLICATION};
PRAGMA user_version = {FORMAT}
"""

_LOCK = "PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE"
_LOCK_ERRORS = (
    sqlite3.SQLITE_IOERR_LOCK,
    sqlite3.SQLITE_IOERR_RDLOCK,
    sqlite3.SQLITE_IOERR_UNLOCK,
    sqlite3.SQLITE_IOERR_CHECKRESERVEDLOCK,
)

Mode = Literal["create", "write", "read"]


class Store:
    """An open store. A writer holds the file's lock until it closes, or dies."""

    def __init__(self, folder: Path, path: Path, connection: sqlite3.Connection) -> None:
        self.folder, self.path = folder, path
        """The folder of the outputs, and the file, which an anonymized run keeps outside it."""
        self.closed = False
        self._db = connection
        self._committed = time.monotonic()

    @property
    def run(self) -> int:
        """The number of the last run, which marks the trials that it stored."""
        return int(self.note("run") or 0)

    def begin_run(self) -> None:
        """Tell the trials that are stored from now on from those before."""
        self.put_note("run", self.run + 1)

    def add(self, series: str, records: Iterable[Record], partitions: Mapping[int, bytes]) -> None:
        """Keep finished trials. They reach the disk with the next `commit`."""
        self._db.executemany("INSERT OR IGNORE INTO partitions VALUES (?, ?)", partitions.items())
        marked = (each if each.run else replace(each, run=self.run) for each in records)
        self._db.executemany(
            f"INSERT INTO blocks (series, {_NAMED}) VALUES (?{', ?' * len(_COLUMNS)})",
            [[series, *(_cell(record, column) for column in _COLUMNS)] for record in marked],
        )

    def grid(self, plan: SeriesPlan) -> Grid:
        """What is stored of a series."""
        return Grid.fill(plan, (record for _, record in self._records(plan.key)))

    def has_failures(self, plan: SeriesPlan) -> bool:
        """Whether any trial under the series' key failed. Quicker than reading its grid."""
        query = "SELECT 1 FROM blocks WHERE series = ? AND status != ?"
        return bool(self._db.execute(query, [plan.key, Status.OK]).fetchone())

    def last_partition(self, plan: SeriesPlan) -> Ints | None:
        """What a solver last handed in under this key, whatever its limit was."""
        answered = [record for _, record in self._records(plan.key) if record.status is Status.OK]
        return self.labels(answered[-1].partitions, plan.orders.n_nodes)[0] if answered else None

    def forget(self, plan: SeriesPlan, failures_only: bool) -> None:
        """Delete the plan's trials, so that they run again. Other seeds and orders stay."""
        places = Places(plan)
        for row, record in list(self._records(plan.key)):
            kept = places.of(record) < 0
            if not (kept.all() or (failures_only and record.status is Status.OK)):
                self._db.execute("DELETE FROM blocks WHERE rowid = ?", [row])
                arrays = {name: getattr(record, name) for name in _ARRAYS}
                rest = replace(record, **{k: v[kept] for k, v in arrays.items() if v is not None})
                self.add(plan.key, [rest] if kept.any() else [], {})

    def forget_skips(self, key: str) -> None:
        """Delete the trials that a series' algorithm declined, so that it is asked again."""
        self._db.execute(
            "DELETE FROM blocks WHERE series = ? AND status = ?", [key, Status.SKIPPED]
        )

    def forget_series(self, key: str) -> None:
        """Delete all that is stored under a series' key."""
        self._db.execute("DELETE FROM blocks WHERE series = ?", [key])
        self._db.execute("DELETE FROM notes WHERE instr(key, ?)", [key])

    def _records(self, key: str) -> Iterator[tuple[int, Record]]:
        query = f"SELECT rowid, {_NAMED} FROM blocks WHERE series = ? ORDER BY proven, rowid"
        return ((row, _record(cells)) for row, *cells in self._db.execute(query, [key]))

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
            raise InputError(f"{self.path}: a partition is missing; run with --fresh")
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
    path = store_path(folder)
    if mode == "create":
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"{folder}: {error.strerror}; choose another --output") from None
    elif not (folder.is_dir() and path.is_file()):
        raise InputError(
            f"{folder} has no {FILE}; name a folder that `bench run` wrote. An anonymized run "
            f"keeps its store beside the folder, in {private_folder(folder).name}"
        )
    try:
        with ExitStack() as stack:
            new = not path.exists()
            connection = stack.enter_context(closing(sqlite3.connect(path, timeout=0.2)))
            if new:  # It has nothing to lose yet, and waiting for the disk outlasts a small solve.
                connection.execute("PRAGMA synchronous = OFF")
            if (version := _checked_format(connection, path, mode)) < FORMAT:
                if mode == "read":  # Reading changes nothing, so a temporary copy is migrated.
                    copy = stack.enter_context(closing(sqlite3.connect("")))
                    connection.backup(copy)
                    connection = copy
                connection.commit()
                migrate(connection, version)
            store = Store(folder.resolve(), path.resolve(), connection)
            try:
                yield store
            finally:
                store.closed = True
                connection.commit()
    except sqlite3.DatabaseError as error:
        if isinstance(error, sqlite3.ProgrammingError):
            raise
        raise InputError(f"{path}: {_advice(error, path.parent)}") from None


def _checked_format(connection: sqlite3.Connection, path: Path, mode: Mode) -> int:
    if mode != "read":
        connection.executescript(_LOCK)
    application, version, tables = connection.execute(
        "SELECT *, (SELECT count(*) FROM sqlite_master) "
        "FROM pragma_application_id, pragma_user_version"
    ).fetchone()
    if mode == "create" and not (application or tables):
        for statement in _SCHEMA.split(";"):
            connection.execute(statement)
        return FORMAT
    if application != _APPLICATION:
        raise InputError(f"{path} is not a benchbench store; move it, or choose another folder")
    if not 1 <= version <= FORMAT:
        raise InputError(
            f"{path} has format {version}, and this benchbench reads formats up to {FORMAT}; "
            "upgrade benchbench"
        )
    return int(version)


def _advice(error: sqlite3.DatabaseError, folder: Path) -> str:
    code = getattr(error, "sqlite_errorcode", 0)
    # SQLite reports a lock that cannot be had at all as one that someone else holds.
    if code in _LOCK_ERRORS or (code & 0xFF == sqlite3.SQLITE_BUSY and not _has_locks(folder)):
        return "this file system cannot lock files; choose an --output on a local disk"
    match code & 0xFF:
        case sqlite3.SQLITE_BUSY:
            return "another run is using this folder; wait for it, or choose another --output"
        case sqlite3.SQLITE_FULL | sqlite3.SQLITE_IOERR:
            return f"{error}; free some space or mend the disk, and the same command will resume"
        case sqlite3.SQLITE_READONLY | sqlite3.SQLITE_CANTOPEN:
            return f"{error}; make the folder writable, or choose another"
    return f"{error}; move it, or choose another folder"


def _has_locks(folder: Path) -> bool:
    """Whether a file that nobody else knows of can be locked there."""
    try:
        with (
            tempfile.TemporaryDirectory(dir=folder) as scratch,
            closing(sqlite3.connect(Path(scratch, FILE), timeout=0)) as connection,
        ):
            connection.executescript(_LOCK)
    except sqlite3.DatabaseError:
        return False
    except OSError:  # A folder that cannot be written tells nothing.
        pass
    return True


def _cell(record: Record, column: str) -> Any:
    value = getattr(record, column)
    if isinstance(value, str):  # A plugin's message may hold lone surrogates.
        return value.encode(errors="backslashreplace").decode()
    return value.astype(_ARRAYS[column]).tobytes() if isinstance(value, np.ndarray) else value


def _record(row: list[Any]) -> Record:
    cells = dict(zip(_COLUMNS, row, strict=True))
    for name, kind in _ARRAYS.items():
        cells[name] = None if cells[name] is None else np.frombuffer(cells[name], kind)
    cells |= {"status": Status(cells["status"]), "proven": bool(cells["proven"])}
    return Record(**cells)
