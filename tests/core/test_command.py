import sys

import pytest

import benchbench
from support import QUICK, graph_of

HEAVY_EDGES = """
import sys
source = open(sys.argv[1]) if len(sys.argv) > 1 else sys.stdin
target = open(sys.argv[2], "w") if len(sys.argv) > 2 else sys.stdout
labels = list(range(int(source.readline().split()[0])))
for a, b, weight in map(str.split, source):
    if float(weight) > 5:
        labels[int(b)] = labels[int(a)]
print(*labels, file=target)
"""


def run(*arguments, **keys):
    entry = {"name": "command", "argv": [sys.executable, *arguments], **keys}
    graph = graph_of("ab bc:9 cd da:9")
    return benchbench.run(graph, algorithms=[entry], seeds=2, orders=3, **QUICK)


@pytest.mark.parametrize("files", [[], ["{graph}", "{output}"]])
def test_the_exchange_by_streams_and_by_files(write, files):
    write("heavy.py", HEAVY_EDGES)
    results = run("heavy.py", *files, weighted=True)
    assert results.trials.modularity.tolist() == pytest.approx([0.4] * 3)


def test_weights_are_withheld_and_marked_unless_declared(write):
    write("heavy.py", HEAVY_EDGES)
    summary = run("heavy.py").summary
    assert (summary.ignored[0], summary.communities_mean[0]) == ("weights", 4)


def test_arguments_reach_the_program_as_typed(write):
    write("echo.py", "import sys; assert sys.argv[2] == '$(a); {b}'; print(0, 0, 0, sys.argv[1])")
    assert run("echo.py", "{seed}", "$(a); {b}").trials.communities.tolist() == [1, 2] * 3


def test_an_edited_script_runs_again(write):
    for labels, groups in (("0, 0, 0, 0", 1), ("0, 1, 2, 3", 4)):
        write("fixed.py", f"print({labels})")
        assert run("fixed.py").summary.communities_mean[0] == groups


def test_a_failing_program_has_its_complaint_logged(write):
    write("fails.py", "raise SystemExit('out of cheese')")
    results = run("fails.py")
    assert "exited with status 1" in results.trials.message[0]
    assert "out of cheese" in (results.folder / "errors.log").read_text()


def test_a_missing_program_is_refused_before_the_run(workdir):
    with pytest.raises(benchbench.InputError, match="'no-such-program' is not a program"):
        benchbench.run("karate", algorithms=[{"name": "command", "argv": ["no-such-program"]}])
