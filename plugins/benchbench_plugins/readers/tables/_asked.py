"""What the user has said about a table."""

from dataclasses import dataclass


@dataclass
class Asked:
    """The options that bear on how a table is read. None leaves it to the table."""

    kind: str
    """edges, survey, matrix, or table for whichever it is."""
    header: bool | int | None = None
    columns: list[str | int] | None = None
    weight: bool | int | str | None = None
    directed: bool | None = None
    two_mode: bool | None = None
    decimal: str | None = None


def listed_columns(columns: list[str | int] | str | None) -> list[str | int] | None:
    """The option `columns` as a list. On the command line it is `a,b` or `[a, b]`."""
    if not isinstance(columns, str):
        return columns
    inner = columns[1:-1] if columns.startswith("[") and columns.endswith("]") else columns
    return [each.strip() for each in inner.split(",")]
