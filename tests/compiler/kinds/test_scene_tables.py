import pytest

from support.games import game_of, near, thing
from support.graphs import faults, ruff, toml
from support.prefabs import GUARD, all_faults, barracks, brain
from wirework.compiler import load_game
from wirework.compiler.refactoring.renaming import rename_declaration, rename_node
from wirework.compiler.refactoring.writing import carry_out
from wirework.compiler.workspace import Workspace

POSTS = {
    "stats": {"type": "scene.table", "file": "stats.csv"},
    "cook": thing("mind"),
    "mind": {"type": "cook.graph.toml"},
    "north": {"type": GUARD},
    "south": {"type": GUARD},
}
CAMP = {"camp": {"type": GUARD, "table": "camp.csv", "position": [0, 0, 5], "brain.speed": 3}}
SAVED = "\ufeffGuards;;;\r\nName;Speed;post.x;Notes\r\nnorth;1,5;4;tall\r\n\r\ncook;0,5;;\r\n"


@pytest.fixture
def folder(write):
    write("cook.graph.toml", brain(speed={"type": "float"}))
    return barracks(write)


def test_a_table_sets_the_inputs_of_objects_and_prefabs_and_is_read_again(folder, write):
    write("stats.csv", SAVED)
    graphs = game_of(write, POSTS).graphs
    assert [each.speed for each in graphs.values()] == [0.5, 1.5, 2]
    assert tuple(graphs["north/brain"].post) == (4, 1, 0)
    write("stats.csv", "name,speed,brain.hit-points,glow\ncook,9,,\nsouth,,77,3")
    game = load_game(folder)
    assert (game.graphs["cook/mind"].speed, game.graphs["south/brain"].hit_points) == (9, 77)
    assert [light.intensity for light in game.world.lights.values()] == [2, 6]


def test_a_value_typed_on_the_node_wins_with_a_warning(folder, write):
    write("stats.csv", "name,speed\ncook,9")
    game = game_of(write, POSTS | {"mind": {"type": "cook.graph.toml", "speed": 4}})
    assert game.graphs["cook/mind"].speed == 4
    [warning] = all_faults(folder)
    assert "hides the one at stats.csv:2" in warning


def test_a_misspelt_path_in_a_table_is_reported_once(write):
    aim = {"type": "scene.look_at"}
    write("owl.scene.toml", toml("scene", nodes={"owl": thing("aim"), "aim": aim}))
    write("stats.csv", "name,aim.target\nold,mose")
    write("owls.csv", "aim.target\nmouse\nmous\nmous")
    owl, stats = {"type": "owl.scene.toml"}, POSTS["stats"]
    nodes = {"mouse": thing(), "old": owl, "owls": owl | {"table": "owls.csv"}, "stats": stats}
    game = game_of(write, nodes | {"young": owl | {"aim": {"target": "muse"}}})
    assert [each.split("'")[3] for each in all_faults(game.folder)] == ["mose", "mous", "muse"]


def test_a_table_places_a_prefab_for_each_row(folder, write):
    rows = "name,position.x,rotation.y,speed,weapon.blade.model,torch.bypass,guard.tags\n"
    write("camp.csv", rows + 'ann,4,90,8,other.gltf,yes,"[""boss""]"\n,-4,,,,,\n')
    game = game_of(write, CAMP)
    world = game.world
    assert {name: each.speed for name, each in game.graphs.items()} == {
        "camp/ann/brain": 8,
        "camp/2/brain": 3,
    }
    assert tuple(world.position(world.find("camp/ann"))) == near(5, 1, 5)
    assert world.find("camp/2/torch") and not world.find("camp/ann/torch")
    assert [each.path for each in world.tagged("boss")] == ["camp/ann"]
    assert sorted(game.view().models) == ["other.gltf", "square.gltf"]
    assert ruff("check", folder / "build") + ruff("format", "--check", folder / "build") == ""


@pytest.mark.parametrize(
    ("file", "text", "cause"),
    [
        ("stats", "name,speed\ncook,fast", "stats.csv:2: column 'speed': 'fast' is not a number"),
        ("stats", "name,speed\ncook,1\nnorht,1", "stats.csv:3: column 'name': this scene has no"),
        ("stats", "name,speed\ncook,1\ncook,2", "stats.csv:3: column 'name': 'cook' has a row"),
        ("stats", "name,speed,glow\ncook,1,2", "stats.csv:2: column 'glow': no graph of 'cook'"),
        ("camp", "position.x\n1\ninf", "camp.csv:3: column 'position': it must be finite"),
        ("stats", "name,sped\ncook,1", "stats.csv:1: column 'sped' is not an input"),
        ("stats", "speed\n1", "stats.csv:1: no row names an input"),
        ("camp", "name,weapon.blade.model\na,no.glb", "camp.csv:2: column 'weapon.blade.model'"),
        ("camp", "name,glow\na/b,1", "camp.csv:2: column 'name'"),
        ("camp", "name,torch.range\na,-1", "camp.csv:2: column 'torch.range': '-1' is out of"),
    ],
)
def test_a_fault_names_the_line_and_the_column(folder, write, file, text, cause):
    write(f"{file}.csv", text)
    found = faults(write("main.scene.toml", toml("scene", nodes=CAMP if file == "camp" else POSTS)))
    assert any(cause in each for each in found), found


def test_renaming_follows_into_tables_and_keeps_how_they_were_saved(folder, write):
    stats, camp = write("stats.csv", SAVED), write("camp.csv", "torch.range,speed\n3,4\n")
    main = write("main.scene.toml", toml("scene", nodes=POSTS | CAMP))
    carry_out(rename_node(Workspace(folder), main, "north", "east"))
    carry_out(rename_node(Workspace(folder), folder / GUARD, "torch", "lamp"))
    chart = folder / "brain.graph.toml"
    carry_out(rename_declaration(Workspace(folder), chart, "inputs", "post", "home"))
    assert stats.read_bytes() == SAVED.replace("north", "east").replace("post", "home").encode()
    assert all_faults(folder) == []
    plan = rename_declaration(Workspace(folder), chart, "inputs", "speed", "pace")
    carry_out(plan)
    assert camp.read_text() == "lamp.range,pace\n3,4\n"
    assert [each.path for each in plan.leftovers] == [stats]  # the cook's graph has a speed too
