import sys
import textwrap
from dataclasses import dataclass
from pathlib import Path

import pytest

from benchbench.cli import main


@dataclass
class Finished:
    status: int
    out: str
    err: str


@pytest.fixture
def workdir(tmp_path, monkeypatch):
    """An empty working folder. Modules imported from it are forgotten afterwards."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    yield tmp_path
    for name, module in list(sys.modules.items()):
        if str(tmp_path) in str(getattr(module, "__dict__", {}).get("__file__")):
            del sys.modules[name]


@pytest.fixture
def write(workdir):
    """Write an indented text to a file in the working folder."""

    def write_file(name, text):
        path = Path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
        return path

    return write_file


@pytest.fixture
def bench(workdir, monkeypatch, capsys):
    """Run the `bench` command in this process, in the working folder."""

    def run_command(*args):
        capsys.readouterr()
        monkeypatch.setattr(sys, "argv", ["bench", *map(str, args)])
        with pytest.raises(SystemExit) as exit_:
            main()
        return Finished(exit_.value.code or 0, *capsys.readouterr())

    return run_command
