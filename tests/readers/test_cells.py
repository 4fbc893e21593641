"""The splitter of long text gives what the standard library's parser does, row by row."""

import random

import numpy as np
import pytest

from benchbench import InputError
from benchbench_plugins.readers import _cells
from benchbench_plugins.readers._cells import Cells, split_lines

PLAIN = [
    "a",
    "b",
    "07",
    "7",
    "",
    " a",
    "é",
    "김민준",
    "12345678",
    "123456789",
    "x" * 300,
    "x" * 301,
]
QUOTED = ['"a"', '"a, b"', ' "b"', '"a;""b"" c"', '""', '" a"']
ODD = ['5"', '"a"b', '"a\nb"', '"', "a\u3000b", '  "a"', '"a" ', 'a "b,c"']


def outcome(split):
    try:
        rows = [(line, [cell.strip() for cell in cells]) for line, cells in split()]
    except InputError as error:
        return str(error)
    return [(line, cells) for line, cells in rows if any(cells)]


@pytest.mark.parametrize("delimiter", " ,;\t¦")
@pytest.mark.parametrize("pieces", [PLAIN, PLAIN + QUOTED, 3 * (PLAIN + QUOTED) + ODD])
def test_cells_are_those_of_a_plain_loop(monkeypatch, delimiter, pieces):
    monkeypatch.setattr(_cells, "_BATCH", 5)
    rng = random.Random(0)
    for _ in range(25):
        lines = [delimiter.join(rng.choices(pieces, k=rng.randrange(4))) for _ in range(6)]
        text = "\n".join(lines) + "\n"

        def at_once(text=text):
            cells = Cells.of_text(text, delimiter)
            return [(line, cells.row(at)) for at, line in enumerate(cells.lines)]

        assert outcome(at_once) == outcome(
            lambda text=text: split_lines(text.split("\n"), delimiter, 0)
        )


@pytest.mark.parametrize("mixer", [_cells._MIXER, np.uint64(0)], ids=["hashed", "all colliding"])
def test_texts_are_numbered_by_first_appearance_whatever_their_hashes(monkeypatch, mixer):
    monkeypatch.setattr(_cells, "_MIXER", mixer)
    rng = random.Random(1)
    names = [f"{'n' * rng.choice([0, 6, 7, 14])}{rng.randrange(300)}" for _ in range(40_000)]
    names[77:9000:2000] = ["x" * 40, "x" * 41, "x" * 40, "x" * 24, "x" * 23]
    found = Cells.of_text("\n".join(names) + "\n").coded([0])
    assert found.cells() == names and found.texts == list(dict.fromkeys(names))
    assert found.lines.tolist() == [names.index(text) + 1 for text in found.texts]
