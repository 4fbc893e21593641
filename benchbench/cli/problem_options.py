"""The options that pose one problem."""

from typing import Annotated

from typer import Option

ObjectiveName = Annotated[
    str | None, Option(metavar="NAME", help="Such as cpm. Default: modularity.")
]
Resolution = Annotated[float | None, Option(metavar="R", help="Higher gives smaller groups.")]
