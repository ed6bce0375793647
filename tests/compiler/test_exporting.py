"""`wirework compile -o`: a package that stands alone in someone's program, with its types."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from support.graphs import in_new_process, toml, wire
from wirework.cli import main
from wirework.compiler import load

ROOT = Path(__file__).parents[2]

NODES = '''
from typing import Annotated

from wirework.nodes import Asset, Context, node

from game.tuning import BONUS


@node("game.boost")
def boost(context: Context, x: float, more: Annotated[str, Asset(".txt")]) -> float:
    """Adds the bonuses."""
    return x + BONUS + int(context.path(more).read_text())
'''
BAT = {
    "initial": "roost",
    "inputs": {"speed": 2.0, "route": {"type": "list[vec2]", "default": [[0, 0]]}},
    "variables": {"health": 9.0},
    "events": {"hurt": {"fields": {"damage": 1.0, "at": [0, 0]}}, "hurt.fire": {}},
    "nodes": {
        "roost": {"type": "chart.state", "transitions": [{"on": "hurt", "to": "hunt"}]},
        "hunt": {"type": "chart.state", "entry": {"to": "bleed"}},
        "power": {"type": "graphs/power.graph.toml", "x": {"expr": "hurt.damage + hurt.at.y"}},
        "bleed": {
            "type": "variable.set",
            "variable": "health",
            "value": wire("power"),
            "then": {"to": "listen"},
        },
        "listen": {"type": "event.wait", "event": "dawn"},
    },
}
FILES = {
    "wirework.toml": 'name = "game"',
    "tuning.py": "BONUS = 3",
    "assets/more.txt": "7",
    "nodes/boosts.py": NODES,
    "graphs/bat.graph.toml": toml("statechart", **BAT),
    "graphs/power.graph.toml": toml(
        inputs={"x": 1.0},
        nodes={"more": {"type": "game.boost", "x": wire("inputs.x"), "more": "assets/more.txt"}},
        outputs={"power": wire("more")},
    ),
    "graphs/eyes.graph.toml": toml("physics", nodes={"cone": {"type": "probe.view_cone"}}),
}


def make_project(folder):
    for name, text in FILES.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    """Someone's program, into which the folder was copied under another name."""
    project, program = make_project(tmp_path_factory.mktemp("a")), tmp_path_factory.mktemp("b")
    assert main(["compile", str(project), "-o", str(project / "out")]) == 0
    shutil.copytree(project / "out", program / "mine" / "ai")
    shutil.rmtree(project)
    (program / "game.py").write_text("raise SystemExit('a script with the name of the project')")
    return program


def test_the_folder_runs_with_its_project_gone_and_imports_only_the_runtime_and_nodes(program):
    code = """
import sys
from mine.ai.bat import Bat

bat = Bat(route=[(1, 2)])
bat.send("hurt.fire", damage=5, at=(0, 100))
print(bat.health, bat.states, bat.route[0].y)
print(sorted({name.split(".")[1] for name in sys.modules if name.startswith("wirework.")}))
print([name for name in ("networkx", "numpy", "numba", "PySide6") if name in sys.modules])
"""
    lines = in_new_process(code, cwd=program).splitlines()
    assert lines == ["115.0 ['hunt'] 2.0", "['nodes', 'runtime']", "[]"]


def test_a_loaded_graph_finds_its_assets_from_any_working_folder(tmp_path):
    assert load(make_project(tmp_path) / "graphs/power.graph.toml")()(x=1).power == 11


HOST = """
from typing import Literal, assert_type

from mine.ai.bat import Bat
from mine.ai.eyes import Eyes
from mine.ai.power import Power
from wirework.runtime.hosting import Runner, World2D

bat = Runner(World2D()).add(Bat, object(), speed=3, route=[(1, 2)])
bat.send("hurt", damage=2, at=(3, 4))
bat.send("hurt.fire", damage=2)
bat.send("dawn")
bat.health = 5
bat.route = [(1, 2)]
assert_type(bat.route[0].x, float)
assert_type(bat.is_in("hunt"), bool)
assert_type(bat.states[0], Literal["hunt", "roost"])
assert_type(Power()(x=1).power, float)
assert_type(Eyes().readings.cone.seen, bool)

Bat(sped=3)  # wrong
Runner().add(Bat, speed="fast")  # wrong
bat.helth = 5  # wrong
bat.health = "full"  # wrong
bat.route = [1, 2]  # wrong
bat.send("hrut")  # wrong
bat.send("hurt", damge=2)  # wrong
bat.send("hurt", damage="much")  # wrong
bat.send("dawn", damage=2)  # wrong
bat.is_in("hunting")  # wrong
Power()(y=1)  # wrong
Power()(x=1).powr  # wrong
Eyes().readings.cone.sen  # wrong
"""


def test_an_editor_knows_inputs_variables_outputs_events_payloads_and_states(program, tmp_path):
    for folder in ("runtime", "nodes"):  # as an install has them, for pyright reads no import hook
        ignored = shutil.ignore_patterns("__pycache__", "*.glsl", "*.toml")
        shutil.copytree(ROOT / folder, tmp_path / "wirework" / folder, ignore=ignored)
    (program / "host.py").write_text(HOST)
    settings = {"include": ["host.py", "mine/ai/*.pyi"], "extraPaths": [str(tmp_path)]}
    (program / "pyrightconfig.json").write_text(json.dumps(settings))
    call = [sys.executable, "-m", "pyright", "--outputjson", "--pythonpath", sys.executable]
    report = json.loads(subprocess.run(call, cwd=program, capture_output=True, check=False).stdout)
    found = report["generalDiagnostics"]
    flagged = {(Path(each["file"]).name, each["range"]["start"]["line"]) for each in found}
    lines = enumerate(HOST.split("\n"))
    assert flagged == {("host.py", n) for n, line in lines if line.endswith("# wrong")}, found
    assert report["summary"]["filesAnalyzed"] >= 3


def test_the_folder_follows_its_project_and_spares_what_is_not_the_compilers(cli, tmp_path):
    project, out = make_project(tmp_path / "game"), tmp_path / "out"
    (project / "nodes/old.py").write_text("")
    assert cli("compile", project, "-o", out).code == 0
    assert cli("compile", project, "-o", out, "--check").code == 0
    (project / "tuning.py").write_text("BONUS = 11")
    assert re.search(r"tuning.py:1: stale", cli("compile", project, "-o", out, "--check").err)

    (project / "nodes/old.py").unlink()
    (project / "graphs/eyes.graph.toml").write_text(toml())
    (out / "__init__.py").write_text("# mine")
    refused = cli("compile", project, "-o", out)
    assert refused.code == 1 and "find_nodes(__file__)" in refused.err
    (out / "__init__.py").write_text(mine := "# mine, and it calls find_nodes")
    assert cli("compile", project, "-o", out).code == 0
    assert (out / "__init__.py").read_text() == mine
    assert not (out / "eyes.pyi").exists() and not list(out.rglob("old.py"))
