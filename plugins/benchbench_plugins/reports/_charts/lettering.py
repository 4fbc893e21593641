"""Fits users' text into a chart, without a font to measure it by."""

import unicodedata

from benchbench_plugins.reports.wording import words_of

_EMS = {**dict.fromkeys(" fijlrtI.,:;'![]()-", 0.34), **dict.fromkeys("mwMW@%&", 0.95)}


def width_of(text: str, size: float) -> float:
    """The pixels that a line takes in Arial, erring on the wide side."""
    return size * sum(map(_ems, text))


def _ems(char: str) -> float:
    if unicodedata.east_asian_width(char) in "WF":
        return 1.05
    return _EMS.get(char, 0.78 if char.isupper() else 0.58 if char.isascii() else 0.68)


def clipped(text: str, width: int) -> str:
    """Text that loses its middle if it is longer than `width`.

    >>> clipped("Maximiliane", 8)
    'Maxi…ane'
    """
    kept = width - 1
    return text if len(text) <= width else f"{text[: kept - kept // 2]}…{text[-(kept // 2) :]}"


def lines_of(text: str, width: int, most: int) -> list[str]:
    """Text broken between words into lines of `width`. Only the last, or a long word, is cut.

    >>> lines_of("Jean-Baptiste de la Tour", 10, 3), lines_of("walktrap[steps=4]", 10, 2)
    (['Jean-', 'Baptiste', 'de la Tour'], ['walktrap', '[steps=4]'])
    """
    lines = [""]
    for word in words_of(text):
        if lines[-1] and len((lines[-1] + word).rstrip()) > width and len(lines) < most:
            lines.append("")
        lines[-1] += word
    return [clipped(line.strip(), max(width, 22)) for line in lines]
