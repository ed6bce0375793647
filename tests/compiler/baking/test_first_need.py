import os

import pytest

from support.graphs import toml, wire
from wirework.compiler import GraphError, load_game
from wirework.compiler.baking import reminding, stale_results
from wirework.compiler.packing.packer import pack_project

TRIANGLE = "v 0 0 0\nv {} 0 0\nv 0 1 0\nf 1 2 3\n"
SURVEY = """
    from typing import Annotated

    from wirework.nodes import Asset
    from wirework.nodes.baking import Work, bake_node


    @bake_node("my.width")
    def width(work: Work, scene: Annotated[str, Asset(".scene.toml")]) -> int:
        return work.load(scene).SOURCE.count("e")
"""


def scene(kitchen, **more):
    rock = {"type": "scene.object", "model": "baked/rock.glb"}
    kitchen.write("scenes/main.scene.toml", toml("scene", nodes={"rock": rock | more}))


@pytest.fixture
def game(kitchen):
    settings = 'name = "kitchen"\nscene = "scenes/main.scene.toml"\n'
    kitchen.write("wirework.toml", settings + '[pack]\ninclude = ["graphs", "baked", "assets"]\n')
    kitchen.write("graphs/note.txt", "")
    kitchen.write("assets/rock.obj", TRIANGLE.format(1))
    nodes = {
        "load": {"type": "bake.load_model", "file": "assets/rock.obj"},
        "save": {"type": "bake.save_model", "model": wire("load"), "file": "baked/rock.glb"},
    }
    kitchen.graph("rock", nodes)
    kitchen.chain()
    scene(kitchen)
    return kitchen


def test_a_game_bakes_what_it_lacks_and_nothing_else(game, cli):
    assert cli("check", game.root).out.endswith("0 errors, 0 warnings.\n")
    assert cli("compile", game.root).code == 0
    assert not (game.root / "baked").exists()
    load_game(game.root)
    assert sorted(os.listdir(game.root / "baked")) == ["rock.glb", "rock.glb.baked"]
    first = (game.root / "baked/rock.glb").read_bytes()
    game.write("assets/rock.obj", TRIANGLE.format(2))
    load_game(game.root)
    assert (game.root / "baked/rock.glb").read_bytes() == first
    code, _, err = cli("check", game.root / "scenes/main.scene.toml")
    assert code == 0
    assert "warning: 'baked/rock.glb' is stale" in err


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("[nodes.save]", "[nodes.save"),
        ("save_model", "save_modle"),
        ('file = "baked', 'fiel = "baked'),
    ],
)
def test_a_missing_result_points_to_its_faulty_graph(game, cli, right, wrong):
    graph = game.root / "graphs/rock.graph.toml"
    graph.write_text(graph.read_text().replace(right, wrong))
    code, _, err = cli("check", game.root / "scenes/main.scene.toml")
    assert code == 1
    assert "isn't baked yet, and 'graphs/rock.graph.toml', which names it, has a fault" in err
    scene(game, model="assets/rock.glb")
    assert "Did you mean 'assets/rock.obj'?" in cli("check", game.root).err


def test_run_warns_of_a_stale_result_until_it_is_baked(game, cli, monkeypatch):
    game.bake()
    game.write("assets/rock.obj", TRIANGLE.format(2.5))
    run = "run", game.root, "--headless", "--frames", "1"
    assert "warning: 'baked/rock.glb' is stale" in cli(*run).err
    with monkeypatch.context() as patch:
        patch.delattr(reminding, "_warnings")
        assert len(reminding.reminders(game.root)) == 1
    game.bake()
    assert reminding.reminders(game.root) == []


def test_a_scene_that_shows_its_own_picture_is_fresh_in_a_clone(game, monkeypatch):
    pytest.importorskip("embreex")
    nodes = {
        "scene": {"type": "bake.scene", "file": "scenes/main.scene.toml"},
        "trace": {"type": "bake.ray_trace", "stage": wire("scene"), "width": 4, "height": 4},
        "save": {"type": "bake.save_image", "image": wire("trace"), "file": "baked/own.png"},
    }
    nodes["trace"] |= {"samples": 1, "photons": 0}
    game.graph("own", nodes)
    paint = {"type": "scene.material", "texture": "baked/own.png"}
    rock = {"type": "scene.object", "model": "baked/rock.glb", "children": ["paint"]}
    game.write("scenes/main.scene.toml", toml("scene", nodes={"rock": rock, "paint": paint}))
    game.bake()
    monkeypatch.setenv("WIREWORK_CACHE", "off")
    assert stale_results(game.root) == {}


def test_a_rig_is_checked_only_once_it_is_baked(game, cli):
    rock = {"type": "scene.object", "model": "baked/rock.glb", "children": ["play"]}
    nodes = {"rock": rock, "play": {"type": "scene.animation"}}
    game.write("scenes/main.scene.toml", toml("scene", nodes=nodes))
    assert cli("check", game.root).code == 0
    with pytest.raises(GraphError, match="has no joints"):
        load_game(game.root)


def test_a_pack_has_the_result_but_no_bake_graph_or_record(game):
    paths = [each.path for each in pack_project(game.root, game.root / "a.pack").manifest.files]
    assert [each for each in paths if "rock" in each] == ["assets/rock.obj", "baked/rock.glb"]
    assert "baked/b.txt" in paths  # which only `include` names
    (game.root / "assets/rock.obj").unlink()
    [warning] = pack_project(game.root, game.root / "a.pack").warnings
    assert "no file 'assets/rock.obj'" in warning.message


def test_sources_and_results_are_followed_and_stay_fresh_when_they_move(game, cli):
    users = cli("uses", game.root / "baked/rock.glb").out
    assert "rock.graph.toml" in users
    assert "main.scene.toml" in users
    game.bake()
    assert (
        cli("rename", "file", game.root / "baked/rock.glb", game.root / "graphs/stone.glb").code
        == 0
    )
    assert cli("rename", "file", game.root / "assets/rock.obj", "stone.obj").code == 0
    assert '"graphs/stone.glb"' in (game.root / "graphs/rock.graph.toml").read_text()
    assert '"graphs/stone.glb"' in (game.root / "scenes/main.scene.toml").read_text()
    assert stale_results(game.root) == {}


def test_a_scene_is_baked_after_its_models_and_counts_only_by_what_is_seen_of_it(game):
    game.write("nodes/survey.py", SURVEY)
    nodes = {
        "width": {"type": "my.width", "scene": "scenes/main.scene.toml"},
        "fill": {"type": "bake.fill", "width": wire("width")},
        "save": {"type": "bake.save_image", "image": wire("fill"), "file": "baked/glow.png"},
    }
    game.graph("glow", nodes)
    paint = {"type": "scene.material", "texture": "baked/glow.png"}
    rock = {"type": "scene.object", "model": "baked/rock.glb", "children": ["paint"]}
    game.write("scenes/main.scene.toml", toml("scene", nodes={"rock": rock, "paint": paint}))
    assert game.bake("baked/glow.png")["load"] == "finished"
    assert game.bake("baked/glow.png") == {"save": "fresh"}
    scene(game, position=[1, 2, 3])
    assert game.bake("baked/glow.png") == {"width": "finished", "save": "fresh"}
