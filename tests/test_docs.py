"""The manual's examples work, its links lead somewhere, and it names all that is built in."""

import html
import os
import re
import shlex
import shutil
import subprocess
import sys
import zipfile
from importlib.util import find_spec
from pathlib import Path

import pandas as pd
import pytest
from hatchling.builders.wheel import WheelBuilder

import benchbench
from benchbench.config.schema import Config, OptimumSettings, check_config
from benchbench.config.strict_yaml import parse_yaml
from benchbench.plugin.registry import KINDS, Registry
from benchbench.plugin.sources import installed_sources
from benchbench.testing import check
from benchbench.testing.contract import CHECKS
from support import ROOT

DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(DOCS.glob("*.md"))]
GUIDE = DOCS / "writing-plugins.md"  # Its blocks are files, each named by its first line.


def text_of(page):
    return page.read_text(encoding="utf-8")


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", text_of(page), re.DOTALL | re.MULTILINE)


def pages_with(language):
    found = [page for page in PAGES if blocks(page, language) and page != GUIDE]
    return pytest.mark.parametrize("page", found, ids=lambda page: page.name)


def unnamed(names, page):
    return [name for name in names if f"`{name}`" not in text_of(DOCS / page)]


@pytest.fixture
def follow(bench, workdir, monkeypatch):
    """Type a page's commands, and give what each one printed."""
    site = workdir / "site"
    site.mkdir()
    monkeypatch.setenv("PYTHONPATH", str(site), prepend=os.pathsep)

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
        return {"cd": os.chdir, "mv": shutil.move}[program](*args)

    def type_commands(page):
        lines = "".join(blocks(page, "sh")).splitlines()
        return {line: run(*shlex.split(line, comments=True)) for line in lines}

    return type_commands


@pytest.mark.slow
@pages_with("python")
def test_python_examples_run(page, write):
    script = write("example.py", "\n".join(blocks(page, "python")))
    finished = subprocess.run([sys.executable, script], capture_output=True, text=True)
    assert finished.returncode == 0, finished.stderr


@pytest.mark.slow
def test_a_researcher_gets_the_rows_shown_and_a_table(follow):
    page = DOCS / "compare-my-algorithm.md"
    printed = follow(page)["bench run bench.yaml"]
    [shown] = blocks(page, "text")
    assert [line for line in shown.splitlines() if line not in printed] == []
    assert "0.4198$^{*}$" in text_of(Path("figures/table.tex"))
    assert Path("figures/figures.tex").exists()


@pytest.mark.slow
def test_a_teacher_gets_the_five_answers(follow):
    page = DOCS / "read-my-class.md"
    shutil.copy(ROOT / "configs" / "made-up-class.csv", "class.csv")
    follow(page)
    questions = re.findall(r"^\| ([^|]+\?) \|", text_of(page), re.MULTILINE)
    report = html.unescape(text_of(Path("results/class/report.html")))
    assert len(questions) == 5 and all(question in report for question in questions)


@pytest.mark.slow
@pytest.mark.skipif(not find_spec("cdlib"), reason="needs cdlib")
def test_the_plugin_guide(follow, write):
    for text in blocks(GUIDE, "(?:python|yaml|toml|awk)"):
        write(text.partition("\n")[0].removeprefix("# "), text)
    said = follow(GUIDE)

    assert "short_walks[steps=3]" in said["bench run karate --algorithm 'short_walks[steps=3]'"]
    assert "short_walks" in said["bench list"]
    assert "1 joins its equals" in said["bench explain barbell by_degree"]
    others = pd.read_csv("results/others/summary.csv")
    assert (others.trials.tolist(), others.failed.tolist()) == ([3, 3], [0, 0])
    assert text_of(Path("results/caves/largest.csv")).startswith("algorithm,largest\nby_degree,")
    write("path.pairs", "a b\nb c\nc d\n")
    assert benchbench.optimum("path.pairs").q == pytest.approx(1 / 6)
    [checked] = check("by_degree")
    assert checked.failed == []
    assert [checked.verdicts[name].outcome for name in ("steps", "batch")] == ["ok", "ok"]


@pytest.mark.slow
def test_the_example_of_explain_is_real_output(bench):
    [session] = blocks(DOCS / "algorithms.md", "console")
    command, _, output = session.partition("\n")
    assert bench(*shlex.split(command)[2:]).out.startswith(output)


@pages_with("yaml")
def test_yaml_examples_are_configs(page):
    for block in blocks(page, "yaml"):
        assert check_config({"graphs": ["karate"], **parse_yaml(block)}).graphs


@pytest.mark.parametrize("kind", ["Algorithm", "Objective", "Dataset", "Metric"])
def test_every_built_in_plugin_is_named(kind):
    [plugin_class] = [it for it in KINDS if it.__name__.startswith(kind)]
    names = [plugin.name for plugin in Registry(installed_sources()).all(plugin_class)]
    assert names and unnamed(names, f"{kind.lower()}s.md") == []


def test_every_parameter_key_and_check_is_named():
    algorithms = Registry(installed_sources()).all(benchbench.Algorithm)
    ours = [it for it in algorithms if it.name not in ("cdlib", "command")]
    assert unnamed({name for it in ours for name in it.parameters}, "algorithms.md") == []
    assert unnamed([*Config.model_fields, *OptimumSettings.model_fields], "config.md") == []
    assert unnamed(CHECKS, GUIDE.name) == []


def leads_somewhere(page, link):
    name, _, anchor = link.partition("#")
    target = page.parent / name if name else page
    if not (anchor and target.exists()):
        return target.exists()
    headings = re.findall(r"^#+ (.*)", text_of(target).lower(), re.MULTILINE)
    return anchor in [re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    links = re.findall(r"\]\((?!https?:)([^)]+)\)", text_of(page))
    assert [link for link in links if not leads_somewhere(page, link)] == []
