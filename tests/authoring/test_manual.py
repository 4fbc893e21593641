"""Follows the plugin tutorial, and holds the page on algorithms to the product."""

import re
import shlex
import subprocess
import sys
import zipfile
from importlib.util import find_spec
from pathlib import Path

import pandas as pd
import pytest
from hatchling.builders.wheel import WheelBuilder

from benchbench import Algorithm
from benchbench.plugin.registry import Registry
from benchbench.plugin.sources import installed_sources
from benchbench.testing import check
from benchbench.testing.contract import CHECKS
from support import ROOT

TUTORIAL = (ROOT / "docs" / "writing-plugins.md").read_text(encoding="utf-8")
ALGORITHMS = (ROOT / "docs" / "algorithms.md").read_text(encoding="utf-8")

pytestmark = pytest.mark.slow


def blocks(page):
    return re.findall(r"^```(\w+)\n(.*?)^```", page, re.DOTALL | re.MULTILINE)


def test_the_tutorial(bench, write, workdir, monkeypatch):
    site = workdir / "site"
    site.mkdir()
    monkeypatch.setenv("PYTHONPATH", str(site), prepend=":")

    def run(program, *args):
        if program == "bench":
            done = bench(*args)
            assert done.status == 0, done.out + done.err
            return done.out
        if program == "pip":  # What pip does, but into a folder of our own.
            [wheel] = WheelBuilder(args[1]).build(directory="dist", versions=["standard"])
            with zipfile.ZipFile(wheel) as archive:
                archive.extractall(site)
            return monkeypatch.syspath_prepend(site)
        ours = {"python": [sys.executable], "pytest": [sys.executable, "-m", "pytest"]}
        return subprocess.check_output([*ours.get(program, [program]), *args], text=True)

    said = {}
    for language, text in blocks(TUTORIAL):
        if language != "sh":
            write(text.partition("\n")[0].removeprefix("# "), text)
        elif "cdlib" not in text or find_spec("cdlib"):
            said |= {line: run(*shlex.split(line)) for line in text.splitlines()}

    assert "short_walks[steps=3]" in said["bench run walks.yaml"]
    assert "short_walks" in said["bench list"]
    assert "12 passed" in said["pytest walks"]
    assert "pair S1 with S3 (weight 1)" in said["bench explain classroom8 pairing"]
    assert pd.read_csv("results/awk/summary.csv").trials.tolist() == [3]
    assert pd.read_csv("results/kinds/summary.csv").nodes.tolist() == [15, 20, 4]
    assert Path("results/kinds/largest.csv").read_text().startswith("algorithm,largest\nby_degree,")
    for name, shown in (("pairing", "steps"), ("by_degree", "batch")):
        [checked] = check(name)
        assert (checked.failed, checked.verdicts[shown].outcome) == ([], "ok")


def test_the_tutorial_lists_every_check():
    assert [name for name in CHECKS if f"`{name}`" not in TUTORIAL] == []


def test_the_table_of_algorithms_is_true():
    rows = [line.split("|")[1:-1] for line in ALGORITHMS.splitlines() if line.startswith("| `")]
    listed = {
        row[0].strip(" `"): (*("✓" in cell for cell in row[2:6]), re.findall(r"\w+", row[6]))
        for row in rows
        if len(row) == 7
    }
    assert listed == {
        it.name: (
            it.weighted,
            it.directed,
            it.takes("resolution"),
            it.takes("seed"),
            [*it.parameters],
        )
        for it in Registry(installed_sources()).all(Algorithm)
        if it.name not in ("cdlib", "command")
    }


def test_the_example_of_explain_is_real_output(bench):
    [session] = [text for language, text in blocks(ALGORITHMS) if language == "console"]
    command, _, output = session.partition("\n")
    assert bench(*shlex.split(command)[2:]).out == output
