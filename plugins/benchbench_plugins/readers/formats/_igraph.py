"""Hands text to one of igraph's parsers."""

import re
import warnings
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchbench import InputError


def parsed(method: str, text: str, **options: Any) -> Any:
    """The graph that a method such as `Read_GML` finds in the text."""
    import igraph

    with TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        copy = Path(folder, "graph")
        copy.write_text(text, "utf-8")
        try:
            return getattr(igraph.Graph, method)(str(copy), **options)
        except (igraph.InternalError, UnicodeDecodeError) as error:
            # igraph may quote half a character, and then fails to decode its own message.
            said = error.object if isinstance(error, UnicodeDecodeError) else str(error).encode()
            reason = re.sub(r"^Error at \S+ |\.? -- .*", "", said.decode(errors="replace"))
            raise InputError(f"{reason}; fix it, or fetch the whole file") from None
