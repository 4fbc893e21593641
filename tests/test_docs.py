"""The examples in the manual work, and its links lead somewhere."""

import re
import subprocess
import sys

import pytest

from benchbench.config.schema import check_config
from benchbench.config.strict_yaml import parse_yaml
from support import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
TUTORIAL = "writing-plugins.md"  # Its blocks are files, and tests/authoring follows it.


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)


def pages_with(language):
    found = [page for page in PAGES if blocks(page, language) and page.name != TUTORIAL]
    return pytest.mark.parametrize("page", found, ids=lambda page: page.name)


@pytest.mark.slow
@pages_with("python")
def test_python_examples_run(page, write):
    script = write("example.py", "\n".join(blocks(page, "python")))
    finished = subprocess.run([sys.executable, script], capture_output=True, text=True)
    assert finished.returncode == 0, finished.stderr


@pages_with("yaml")
def test_yaml_examples_are_configs(page):
    for block in blocks(page, "yaml"):
        assert check_config({"graphs": ["karate"], **parse_yaml(block)}).graphs


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []
