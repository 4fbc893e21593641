"""Turns a file, which may be gzipped, into bytes, text, lines and words."""

import gzip
import json
import re
import unicodedata
import warnings
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from reprlib import repr as brief

from benchbench import InputError, did_you_mean, limits
from benchbench_plugins.readers._foreign import refuse_by_content

MOST_BYTES = 4_000_000_000
ALWAYS_UNPACKED_BYTES = 20_000_000
MOST_EXPANSION = 100
MOST_VALUES = limits.Limit(200_000_000, "attribute values", "save it with fewer attributes")

_GZIP_MARK = b"\x1f\x8b"
_START = 4096


def patterns(*suffixes: str) -> list[str]:
    """The file names that end in one of the suffixes, gzipped or not."""
    return [f"*.{suffix}{packed}" for suffix in suffixes for packed in ("", ".gz")]


def unpacking_limit(path: Path) -> int:
    """How many bytes an archive may expand to."""
    return min(max(ALWAYS_UNPACKED_BYTES, MOST_EXPANSION * path.stat().st_size), MOST_BYTES)


def check_unpacked(path: Path) -> None:
    """Refuse a zip archive, such as a workbook, that expands past the limit."""
    with zipfile.ZipFile(path) as archive:
        unpacked = sum(member.file_size for member in archive.infolist())
    if unpacked > (limit := unpacking_limit(path)):
        raise InputError(f"it unpacks to more than {limit:,} bytes; save it as CSV or unpacked")


@contextmanager
def refusing(damaged: str) -> Iterator[None]:
    """Quiet a library that has no error type for a damaged file, and say this if it fails."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except InputError:
        raise
    except Exception:
        raise InputError(damaged) from None


def read_bytes(path: Path) -> bytes:
    """The file's content, unpacked."""
    if (size := path.stat().st_size) > MOST_BYTES:
        raise InputError(f"{size:,} bytes, but the limit is {MOST_BYTES:,}; use a part of it")
    try:
        with path.open("rb") as file:
            if not file.peek(2).startswith(_GZIP_MARK):
                return file.read()
            limit = unpacking_limit(path)
            content = gzip.GzipFile(fileobj=file).read(limit + 1)
    except (EOFError, zlib.error, gzip.BadGzipFile):
        raise InputError("the gzip archive is cut short or damaged; fetch it again") from None
    except OSError as error:
        raise InputError(f"{error.strerror}; check the file") from None
    if len(content) > limit:
        raise InputError(f"it unpacks to more than {limit:,} bytes; unpack it yourself first")
    return content


def read_text(path: Path, encoding: str | None) -> str:
    """The file as composed Unicode, with every line ended by a line feed."""
    content = read_bytes(path)
    refuse_by_content(start := content[:_START])
    try:
        text = content.decode(encoding or json.detect_encoding(content))
    except LookupError:
        raise InputError(f"encoding: {encoding!r} is unknown; give one such as cp1252") from None
    except UnicodeDecodeError as error:
        raise _not_text(len(content[: error.start + 1].splitlines()), encoding, start) from None
    del content
    text = text.removeprefix("\ufeff").removesuffix("\x1a")
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if "\0" in text:
        raise _not_text(line_at(text, text.index("\0")), encoding, start)
    if not text or text.isspace():
        raise InputError("the file is empty; give one that holds a graph")
    return unicodedata.normalize("NFC", text if text.endswith("\n") else text + "\n")


def _not_text(line: int, encoding: str | None, start: bytes) -> InputError:
    if not encoding and len(re.findall(rb"[\0-\x08]", start)) > 1:
        return InputError("this is a binary file of no format that is read; save it as CSV")
    return InputError(
        f"line {line} is not {encoding or 'UTF-8'} text; save the file as UTF-8, or set "
        "`encoding`, such as cp1252 (Western Excel) or cp949 (Korean Excel)"
    )


def line_at(text: str, offset: int) -> int:
    """The number of the line that holds an offset."""
    return text.count("\n", 0, offset) + 1


def without_comments(text: str, marks: str) -> str:
    """The text, with the lines blank that start with one of the marks."""
    if not any(mark in text for mark in marks):
        return text
    return re.sub(rf"\n[ \t]*[{marks}].*", "\n", f"\n{text}")[1:]


def whole_number(word: str, line: int, what: str) -> int:
    """A count or a node's number."""
    if not (word.isdecimal() and len(word) < 19):
        raise InputError(f"line {line}: {what} is {brief(word)}; give a whole number")
    return int(word)


def node_at(word: str, line: int, n_nodes: int, first: int = 1) -> int:
    """The position of a node that the file numbers from `first`."""
    number = whole_number(word, line, "a node's number")
    if not first <= number < first + n_nodes:
        raise InputError(
            f"line {line}: there is no node {number}; use {first} to {first + n_nodes - 1}"
        )
    return number - first


def choose_matrix(titles: Sequence[str] | range, wanted: str | int | None) -> int:
    """Which of a file's matrices the option `matrix` names, by title or by number from 1."""
    names = list(map(str, titles))
    if wanted is None and len(names) > 1:
        raise InputError(
            f"it holds {len(names):,} matrices, which are never pooled ({', '.join(names[:20])}); "
            f"choose one, as in `matrix: {names[0]}`"
        )
    return choose("matrix", names, 1 if wanted is None else wanted)


def choose(option: str, names: Sequence[str], wanted: str | int) -> int:
    """The position of what an option gives by name, in any case, or by number from 1."""
    choices = {str(at + 1): at for at in range(len(names))}
    choices |= {spell(name): at for spell in (str.casefold, str) for at, name in enumerate(names)}
    if (found := choices.get(str(wanted), choices.get(str(wanted).casefold()))) is None:
        raise InputError(
            f"{option}: there is none called {wanted!r}; {did_you_mean(wanted, names)}"
        )
    return found


def check_count(found: int, stated: int, what: str, line: int) -> None:
    """Refuse a file that holds more or less than it says, as one that was cut short does."""
    if found != stated:
        raise InputError(
            f"line {line}: it has {found:,} {what} by here, but states {stated:,}; "
            "fetch the whole file, or correct the count"
        )
