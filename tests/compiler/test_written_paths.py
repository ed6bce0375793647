import unicodedata

import pytest

from support.graphs import faults, toml
from support.packs import TRIANGLE, project, put
from wirework.compiler import load, load_game
from wirework.compiler.building import compile_path
from wirework.compiler.output import files_of
from wirework.graphs import GraphError

IDLE = toml("statechart", initial="a", nodes={"a": {"type": "chart.state"}})


def game(root, spell, on_disk=str):
    prefab = {
        "it": {"type": "scene.object", "model": spell("assets/café.obj"), "children": ["mind"]},
        "mind": {"type": spell("graphs/rêve.graph.toml")},
    }
    scene = {"row": {"type": spell("scenes/thing.scene.toml"), "table": spell("tables/rows.csv")}}
    cell = spell("assets/other one.obj").replace('"', '""')
    files = {
        "wirework.toml": f"name = 'paths'\nscene = '{spell('scenes/main.scene.toml')}'",
        "scenes/main.scene.toml": toml("scene", nodes=scene),
        "scenes/thing.scene.toml": toml("scene", nodes=prefab),
        "graphs/rêve.graph.toml": IDLE,
        "tables/rows.csv": f'name,it.model\nfirst,"{cell}"\n',
        "assets/café.obj": TRIANGLE,
        "assets/other one.obj": TRIANGLE,
    }
    workspace, units, _ = compile_path(put(root, {on_disk(k): v for k, v in files.items()}))
    assert workspace.diagnostics(units) == []
    return {path.name: content for path, content in files_of(units, root).items()}


def test_a_project_gives_the_same_bytes_however_its_paths_are_written_and_stored(tmp_path):
    def decomposed(path):
        return unicodedata.normalize("NFD", path)

    clean = game(tmp_path / "clean", str)
    assert b'"assets/other one.obj"' in clean["main.py"]
    assert game(tmp_path / "mac", str, decomposed) == clean
    assert game(tmp_path / "loud", lambda path: decomposed(path.upper())) == clean
    assert game(tmp_path / "pasted", lambda p: '"C:\\game\\' + p.replace("/", "\\") + '"') == clean


def scene_of(write, model):
    write("wirework.toml", "")
    return write(
        "a.scene.toml", toml("scene", nodes={"a": {"type": "scene.object", "model": model}})
    )


@pytest.mark.parametrize(
    ("written", "said"),
    [
        (r"D:\art\Ship.obj", r"no file 'D:\art\Ship.obj'. Did you mean 'assets/space/ship.obj'?"),
        ("assets/shipp.obj", "Did you mean 'assets/space/ship.obj'?"),
        ("assets/space/ship.glb", "Did you mean 'assets/space/ship.obj'?"),
        ("assets/Ship.FBX", "Wirework doesn't read FBX files. Export it as glTF"),
        ("ship.blend", "Open it in Blender"),
    ],
)
def test_a_wrong_path_names_the_file_meant_or_says_how_to_export(write, written, said):
    write("assets/space/ship.obj", TRIANGLE)
    (fault,) = faults(scene_of(write, written))
    assert said in fault


def test_a_build_is_stale_when_a_path_leads_elsewhere(write, tmp_path):
    def built():
        load(scene)
        return (tmp_path / "build" / "a.py").read_text("utf-8")

    scene, model = scene_of(write, "SHIP.obj"), write("ship.obj", TRIANGLE)
    assert '"ship.obj"' in built()
    model = model.rename(tmp_path / "Ship.obj")
    assert '"Ship.obj"' in built()
    if not write("ship.obj", TRIANGLE).samefile(model):
        with pytest.raises(GraphError, match=r"'Ship\.obj' or 'ship\.obj'"):
            load(scene)


def test_a_level_or_a_prefab_named_at_run_time_may_be_in_any_case(tmp_path):
    thing = toml("scene", nodes={"it": {"type": "scene.object"}})
    nodes = {"a": {"type": "chart.state"}, "b": {"type": "object.spawn"}}
    nodes["a"]["entry"], nodes["b"]["prefab"] = {"to": "b"}, "scenes/Été.scene.toml"
    files = {
        "scenes/Été.scene.toml": thing,
        "scenes/Cave.scene.toml": thing,
        "mind.graph.toml": toml("statechart", initial="a", nodes=nodes),
    }
    owner = {"type": "scene.object", "children": ["mind"]}
    scene = {"owner": owner, "mind": {"type": "mind.graph.toml"}}
    game = load_game(project(tmp_path, scene, 'levels = ["scenes/Cave.scene.toml"]', files))
    game.spawn(unicodedata.normalize("NFD", r"Scenes\éTÉ.scene.toml"))
    assert set(game.world._spawned.values()) == {"scenes/Été.scene.toml"}
    game.load_level(r".\SCENES\cave.scene.toml")
    for _ in range(2):
        game.step()
    assert game.level == "scenes/Cave.scene.toml"


def test_load_takes_a_path_in_the_wrong_case(write, tmp_path, monkeypatch):
    write("wirework.toml", "")
    write("graphs/idle.graph.toml", IDLE)
    monkeypatch.chdir(tmp_path)
    assert load(r"Graphs\Idle.graph.toml").SOURCE == "graphs/idle.graph.toml"
