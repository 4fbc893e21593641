"""The leaderboard as LaTeX and as Markdown, ready to paste."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from benchbench import printable, report

if TYPE_CHECKING:
    from benchbench import Results

_LATEX = str.maketrans(
    {char: f"\\{char}" for char in "#$%&_{}"}
    # Braces stop a row's first character from being read as an option of the line break above.
    | {char: f"{{{char}}}" for char in "[]*"}
    | {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}
    | {"–": "--", "µ": r"\textmu{}"}
)
_LIGATURE = re.compile(r"(?<=[-`'!?])(?=[-`'])")
_MARKDOWN = re.compile(r"[\\`*\[\]<>|&~$#@!]|(?<![^\W_])_|_(?![^\W_])|:(?=\S)|(?<=www)\.")


def latex_text(text: str) -> str:
    r"""Text that LaTeX prints as it is.

    >>> print(latex_text("a_b&c 5% -0.25"))
    a\_b\&c 5\% -0.25
    """
    return "{}".join(part.translate(_LATEX) for part in _LIGATURE.split(printable(text)))


def markdown_text(text: str) -> str:
    r"""Text that Markdown shows as it is.

    >>> print(markdown_text("fast_greedy[k=2] <b>_x_|"))
    fast_greedy\[k=2\] \<b\>\_x\_\|
    """
    return _MARKDOWN.sub(r"\\\g<0>", printable(text))


@report(file="leaderboard.tex")
def latex(results: Results) -> Iterator[str]:
    """A booktabs table for each problem, and the ranks across graphs."""
    from benchbench_plugins.reports._board import boards

    yield "% Needs \\usepackage{booktabs}, and XeLaTeX or LuaLaTeX for labels in other scripts.\n"
    for caption, columns in boards(results):
        rows = [list(columns), *zip(*columns.values(), strict=True)]
        header, *body = (" & ".join(map(latex_text, row)) + r" \\" for row in rows)
        lines = [
            r"\begin{table}",
            r"\footnotesize\setlength{\tabcolsep}{3pt}",
            rf"\caption{{{latex_text(caption)}}}",
            r"\makebox[\linewidth]{%",  # A wide table then spills into both margins evenly.
            rf"\begin{{tabular}}{{l{'r' * (len(columns) - 1)}}}",
            *(r"\toprule", header, r"\midrule", *body, r"\bottomrule"),
            r"\end{tabular}}",
            r"\end{table}",
            # LaTeX gives up when too many tables wait for a place.
            *[r"\clearpage"] * (len(results.problems) > 10),
        ]
        yield "\n" + "\n".join(lines) + "\n"


@report(file="leaderboard.md")
def markdown(results: Results) -> Iterator[str]:
    """A table for each problem, and the ranks across graphs."""
    from benchbench_plugins.reports._board import boards

    yield f"# {markdown_text(results.name)}\n"
    for number, (caption, columns) in enumerate(boards(results), 1):
        rows = [list(columns), *zip(*columns.values(), strict=True)]
        header, *body = (f"| {' | '.join(map(markdown_text, row))} |" for row in rows)
        rule = "|:--|" + "--:|" * (len(columns) - 1)
        lines = [f"**Table {number}.** {markdown_text(caption)}", "", header, rule, *body]
        yield "\n" + "\n".join(lines) + "\n"
