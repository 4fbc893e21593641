"""No change to what a plugin runs or reads may leave an old answer in a report."""

import importlib
import shutil
import subprocess
import sys
import threading
from pathlib import Path

import pytest

import benchbench
from benchbench.planning.shipment import Shipment, pack
from benchbench.workflows.discovery import find_plugins
from support import QUICK, wait_until

STRIPES = """
from pathlib import Path
from benchbench import algorithm
{top}

@algorithm
def {name}(graph{parameters}):
    {inside}
    return [node % {groups} for node in range(graph.n_nodes)]
"""


def stripes(groups, name="stripes", top="", parameters="", inside=""):
    return STRIPES.format(**locals())


def groups_found(*algorithms, target="karate", **keys):
    listed = {"algorithms": list(algorithms)} if algorithms else {}
    results = benchbench.run(target, orders=1, **QUICK | listed | keys)
    assert not results.failed, results.trials.message[0]
    return results.summary.communities_mean.tolist()


@pytest.mark.parametrize(
    ("helper", "plugin"),
    [
        ("plugins/_size.py", stripes("N", top="from _size import N")),
        ("plugins/_size.py", stripes("N", inside="from _size import N")),
        ("plugins/pack/size.py", stripes("N", inside="from pack.size import N")),
        ("plugins/_size.py", stripes("__import__('_size').N")),
        ("lib/size.py", stripes("N", inside="import sys; sys.path += ['lib']; from size import N")),
        (
            "plugins/_size.py",
            stripes(
                "size()",
                top="from benchbench import kernel\nfrom _size import N\n"
                "@kernel()\ndef size(): return N",
            ),
        ),
    ],
    ids=["at the top", "inside", "package", "by name", "own path", "compiled in"],
)
def test_an_edited_helper(write, helper, plugin):
    write("plugins/stripes.py", plugin)
    for groups in (2, 11):
        write(helper, f"N = {groups}")
        assert groups_found("stripes") == [groups]


@pytest.mark.parametrize(
    ("call", "decorator"),
    [("size", ""), ("globals()['size']", ""), ("SIZES[0]", "@listed")],
    ids=["by name", "by text", "through a decorator"],
)
def test_an_edit_to_another_plugin_that_it_calls_changes_its_fingerprint(write, call, decorator):
    fingerprints = []
    for groups, unused in ((2, 0), (3, 0), (3, 1)):
        top = (
            "SIZES = []\ndef listed(f): SIZES.append(f); return f\n"
            f"{decorator}\n@algorithm\ndef size(graph): return {groups}\n"
            f"@algorithm\ndef unused(graph): return {unused}"
        )
        write("plugins/stripes.py", stripes(f"{call}(graph)", top=top))
        fingerprints.append(pack(benchbench.Algorithm, "stripes", find_plugins()).fingerprint)
    assert fingerprints[0] != fingerprints[1]
    assert (fingerprints[1] == fingerprints[2]) == ("globals" not in call)


def test_a_helper_that_a_function_from_python_imports(write, workdir):
    @benchbench.algorithm
    def from_python(graph):
        from sizes import few

        return [node % few.N for node in range(graph.n_nodes)]

    sys.path.append(str(workdir))
    write("sizes/__init__.py", "")
    write("sizes/few.py", "N = 2")
    shipment = pack(benchbench.Algorithm, "from_python", find_plugins([from_python]))
    assert shipment.modules["sizes.few"][1] == b"N = 2"


def test_helpers_of_one_name_in_two_folders(write):
    for name, groups in (("old", 2), ("new", 4)):
        write(f"{name}/plugin.py", stripes("N", name, top="from size import N"))
        write(f"{name}/size.py", f"N = {groups}")
    assert groups_found("old", "new", plugins=["old/plugin.py", "new/plugin.py"]) == [2, 4]


def test_a_path_parameter_is_beside_the_config_and_keyed_by_content(write):
    write("plugins/stripes.py", stripes("int(size.read_text())", parameters=", size: Path"))
    config = write("study/c.yaml", "{graphs: karate, algorithms: [{name: stripes, size: n.txt}]}")
    for groups in (2, 5):
        write("study/n.txt", str(groups))
        assert groups_found(target=config) == [groups]


def test_a_function_as_a_parameter(write, workdir):
    write("plugins/stripes.py", stripes("rule()", parameters=", rule"))
    sys.path.append(str(workdir))
    for groups in (2, 11):
        write("rules.py", f"def size(): return {groups}")
        rule = importlib.import_module("rules").size
        assert groups_found({"name": "stripes", "rule": rule}) == [groups]


def test_a_script_edited_during_a_run_stops_it(write):
    def edit():
        wait_until(Path("started").exists)
        write("next", "echo 0 1 2 3 4 5").replace("labels.sh")

    original = "touch started; sleep 0.2; echo 0 0 0 1 1 1"
    write("labels.sh", original)
    threading.Thread(target=edit).start()
    entry = {"name": "command", "argv": ["sh", "labels.sh", "{seed}"]}
    with pytest.raises(benchbench.InputError, match=r"labels\.sh changed"):
        groups_found(entry, target="barbell", seeds=4)
    write("labels.sh", original)
    assert groups_found(entry, target="barbell", seeds=4) == [2]


def test_a_module_that_seeds_on_import_changes_no_trial(write):
    write("plugins/_paper.py", "import random; random.seed(42)")
    for name, inside in (("plain", "import random"), ("seeding", "import random, _paper")):
        write(f"plugins/{name}.py", stripes("random.randrange(1, 30)", name, "", ", seed", inside))
    plain, seeding = groups_found("plain", "seeding", seeds=3)
    assert plain == seeding


@pytest.mark.parametrize(
    ("parameters", "groups"),
    [
        (', size=Path("data/n.txt")', "int(size.read_text())"),
        (', size: Path = "data/n.txt"', "int(Path(size).read_text())"),
        (', data: Path = Path("data")', 'int((data / "n.txt").read_text())'),
    ],
    ids=["default", "text for a path", "folder"],
)
def test_data_behind_a_parameter_left_at_its_default(write, parameters, groups):
    write("plugins/stripes.py", stripes(groups, parameters=parameters))
    for count in (2, 5):
        write("data/n.txt", str(count))
        assert groups_found("stripes") == [count]


@pytest.mark.skipif(not shutil.which("cc"), reason="no C compiler")
@pytest.mark.parametrize("library", ["plugins/libsize.so", "build/libsize.so"])
def test_a_rebuilt_shared_library(write, library):
    call = f"ctypes.CDLL(str(Path({library!r}).resolve())).size()"
    write("plugins/stripes.py", stripes(call, top="import ctypes"))
    Path("build").mkdir()
    for groups in (2, 5):
        source = write("size.c", f"int size(void) {{ return {groups}; }}")
        subprocess.run(["cc", "-shared", "-o", library, source], check=True)
        assert groups_found("stripes") == [groups]


def test_an_algorithm_that_skipped_is_asked_again(write):
    skip = "if not Path('there').exists(): raise Skip('needs a package')"
    write("plugins/stripes.py", stripes(2, top="from benchbench import Skip", inside=skip))
    first = benchbench.run("karate", algorithms=["stripes"], orders=1, **QUICK)
    assert first.summary.skipped[0] == "needs a package"
    write("there", "")
    assert groups_found("stripes") == [2]


def install(write, workdir, plugin):
    """As `pip install -e` does: an entry point, to a package that stays where it is edited."""
    write("site/striping/__init__.py", "")
    write("site/striping/methods.py", plugin)
    write("site/striping-1.0.dist-info/METADATA", "Name: striping\nVersion: 1.0")
    write("site/striping-1.0.dist-info/entry_points.txt", "[benchbench]\nstriping = striping")
    sys.path.append(str(workdir / "site"))


def test_a_built_in_plugin_edited_between_two_calls(write, workdir, monkeypatch):
    monkeypatch.setattr(Shipment, "built_in", True)
    install(write, workdir, stripes(2))
    for groups in (2, 11):
        write("site/striping/methods.py", stripes(groups))
        assert groups_found("stripes", workers=1) == [groups]


def test_an_edited_function_as_a_parameter_of_an_installed_algorithm(write, workdir):
    install(write, workdir, stripes("rule()", parameters=", rule"))
    sys.path.append(str(workdir))
    for groups in (2, 11):
        write("rules.py", f"def size(): return {groups}")
        rule = importlib.import_module("rules").size
        assert groups_found({"name": "stripes", "rule": rule}, workers=1) == [groups]
