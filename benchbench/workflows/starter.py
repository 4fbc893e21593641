"""`bench init`: a config, a plugin and a test to start from."""

import os
from pathlib import Path

from benchbench.errors import InputError

_TEMPLATES = Path(__file__).with_name("starter_files")


def write_starter(folder: Path) -> list[Path]:
    """Write the starter files, unless any of them is there already. Returns their paths."""
    files = {
        folder / template.relative_to(_TEMPLATES).with_suffix(""): template
        for template in sorted(_TEMPLATES.rglob("*.template"))
    }
    if taken := [file for file in files if os.path.lexists(file)]:
        raise InputError(f"{taken[0]} exists, and nothing was written; choose another folder")
    try:
        for file in files:
            file.parent.mkdir(parents=True, exist_ok=True)
        for file, template in files.items():
            file.write_bytes(template.read_bytes())
    except OSError as error:
        raise InputError(f"{error.filename}: {error.strerror}; choose another folder") from None
    return list(files)
