import shutil

import pytest

from support.charts import to
from support.games import game_of, near, thing
from support.graphs import code_of, faults, ruff, through_json, toml
from support.prefabs import GUARD, SWORD, all_faults, barracks
from wirework.compiler import load_game
from wirework.compiler.refactoring.exposing import expose
from wirework.compiler.refactoring.renaming import rename_declaration, rename_file, rename_node
from wirework.compiler.refactoring.writing import carry_out
from wirework.compiler.workspace import Workspace
from wirework.runtime import SnapshotError, Vec3
from wirework.runtime.reloading import carry_over

MAIN = """
    kind = "scene"

    [nodes.north]
    type = "guard.scene.toml"
    children = ["hat"]
    position = [10, 0, 0]
    rotation = [0, 90, 0]
    scale = 2
    tint = [1, 0.5, 0.5]
    glow = 4
    "brain.speed" = 5
    "brain.hit-points" = 30
    "weapon.blade.model" = "other.gltf"

    [nodes.hat]
    type = "scene.object"

    [nodes.south]
    type = "guard.scene.toml"
    torch.bypass = true
    weapon.position = [2, 0, 0]
    weapon.blade.model = "other.gltf"
    weapon.blade.scale = { from = "size" }
    brain.speed = 7

    [nodes.size]
    type = "math.add"
    a = [1, 1, 1]
    b = [4, 4, 4]

    [nodes.west]
    type = "guard.scene.toml"
    "weapon.bypass" = true
"""


@pytest.fixture
def folder(write):
    write("main.scene.toml", MAIN)
    return barracks(write)


def test_each_copy_has_its_own_name_pose_children_and_overrides(folder):
    game = load_game(folder)
    world, brains = game.world, game.graphs
    assert sorted(world._by_path) == [
        *("north", "north/hat", "north/torch", "north/weapon", "north/weapon/blade"),
        *("south", "south/weapon", "south/weapon/blade", "west", "west/torch"),
    ]
    assert [(name, each.speed, each.hit_points) for name, each in brains.items()] == [
        ("north/brain", 5, 30),
        ("south/brain", 7, 10),
        ("west/brain", 2, 10),
    ]
    # The prefab's origin is placed, and its guard stands at (0, 1, 1) from there.
    assert tuple(world.position(world.find("north"))) == near(12, 2, 0)
    assert tuple(world.position(world.find("north/weapon/blade"))) == near(14, 2, -2)
    assert tuple(world.position(world.find("south/weapon/blade"))) == near(2, 1, 2)
    assert [world.find(f"{n}/weapon/blade").scale.x for n in ("north", "south")] == [3, 5]
    assert sorted(light.intensity for light in world.lights.values()) == [2, 8]
    assert [each.path for each in world.tagged("foe")] == ["north", "south", "west"]
    assert sorted(game.view().tints["other.gltf"][:, 1]) == [0.5, 1]
    assert all_faults(folder) == []


def test_the_generated_code_names_each_override_and_passes_ruff(folder):
    load_game(folder)
    code = (folder / "build/main.py").read_text()
    assert 'place.at("west").prefab(Guard, {"weapon.bypass": True})' in code
    assert ruff("check", folder / "build") + ruff("format", "--check", folder / "build") == ""
    debug = code_of(folder / "main.scene.toml", debug=True).splitlines()
    assert [line for line in debug if "trace" not in line][-20:] == code.splitlines()[-20:]


def test_several_outer_objects_are_grouped_and_graphs_run_in_the_order_of_the_tree(write):
    barracks(write)
    write("pair.scene.toml", toml("scene", nodes={"a": {"type": GUARD}, "b": {"type": SWORD}}))
    mind = {"type": "brain.graph.toml"}
    pair = {"type": "pair.scene.toml", "position": [0, 5, 0], "a.brain.speed": 9}
    game = game_of(
        write, {"camp": thing("first", "p", "last"), "first": mind, "last": mind, "p": pair}
    )
    assert list(game.graphs) == ["camp/first", "camp/p/a/brain", "camp/last"]
    assert game.graphs["camp/p/a/brain"].speed == 9
    assert tuple(game.world.position(game.world.find("camp/p/b/blade"))) == near(0, 5, 1)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('"brian.speed" = 1', "has no node 'brian'. Did you mean 'brain'?"),
        ("brain.sped = 1", "'brain' in guard.scene.toml has no port 'sped'. Did you mean 'speed'?"),
        ('"weapon.edge.scale" = 1', "sword.scene.toml has no node 'edge'"),
        ('brain.speed = "fast"', "port 'brain.speed': expected float"),
        ('"torch.intensity" = -1', "out of range"),
        ('"twice.b" = 3', "only computes a value"),
        ('"guard.bypass" = true', "Bypass the node that places it"),
        ('"weapon.blade.model" = "none.glb"', "there is no file 'none.glb'"),
        ('"weapon.table" = "a.csv"', "decides what 'weapon' is made of"),
        ('children = ["torch"]\n[nodes.torch]\ntype = "scene.object"', "a child 'torch' already"),
    ],
)
def test_a_faulty_override_is_reported_on_its_line(write, line, cause):
    barracks(write)
    [fault] = faults(
        write("main.scene.toml", f'kind = "scene"\n[nodes.a]\ntype = "{GUARD}"\n{line}')
    )
    assert fault.startswith("main.scene.toml:4: node 'a'") and cause in fault


def test_a_prefab_cannot_hold_itself_and_its_inputs_need_defaults_and_free_names(write):
    write("b.scene.toml", toml("scene", nodes={"a": {"type": "a.scene.toml"}}))
    found = faults(write("a.scene.toml", toml("scene", nodes={"b": {"type": "b.scene.toml"}})))
    assert any("a.scene.toml -> b.scene.toml -> a.scene.toml" in each for each in found)
    inputs = {"size": {"type": "float"}, "position": 1.0}
    first, second = faults(write("c.scene.toml", toml("scene", inputs=inputs)))
    assert "Rename it" in first + second and "Add a `default`" in first + second


def test_an_exposed_position_gets_a_name_that_a_placed_copy_can_set(write):
    folder = barracks(write)
    carry_out(expose(Workspace(folder), folder / SWORD, "blade", "position"))
    world = game_of(write, {"a": {"type": SWORD, "blade_position": [0, 7, 0]}}).world
    assert world.find("a/blade").position.y == 7


def watcher(*paths):
    nodes = {f"n{i}": {"type": "object.destroy", "object": each} for i, each in enumerate(paths)}
    nodes = {name: each | {"then": to(f"n{i + 1}")} for i, (name, each) in enumerate(nodes.items())}
    nodes[f"n{len(paths)}"] = {"type": "flow.wait"}
    return toml("activity", nodes={"go": {"type": "on.start", "then": to("n0")}, **nodes})


WATCHED = '\n[nodes.eye]\ntype = "scene.object"\nchildren = ["watch"]\n'
WATCHED += '[nodes.watch]\ntype = "watch.graph.toml"\n'


def test_paths_are_checked_inside_prefabs(folder, write):
    write("watch.graph.toml", watcher("north/weapon/blade", "north/weapon/blad"))
    [fault] = all_faults(folder)
    assert "Did you mean 'north/weapon/blade'?" in fault


def test_renaming_follows_into_overrides_and_paths(folder, write):
    write("watch.graph.toml", watcher("north/weapon/blade", "../west/torch"))
    main = folder / "main.scene.toml"
    main.write_text(main.read_text() + WATCHED)
    for rename, file, *names in [
        (rename_node, SWORD, "blade", "edge"),
        (rename_node, GUARD, "weapon", "arm"),
        (rename_node, GUARD, "torch", "lamp"),
        (rename_node, GUARD, "guard", "man"),
        (rename_declaration, "brain.graph.toml", "inputs", "speed", "pace"),
        (rename_declaration, GUARD, "inputs", "glow", "shine"),
        (rename_file, SWORD, folder / "axe.scene.toml"),
    ]:
        carry_out(rename(Workspace(folder), folder / file, *names))
    assert all_faults(folder) == []
    text = main.read_text()
    assert '"arm.edge.model" =' in text and "\narm.edge.scale =" in text and "shine = 4" in text
    game = load_game(folder)
    assert [game.graphs[f"{name}/brain"].pace for name in ("north", "south")] == [5, 7]
    assert game.world.find("north/arm") and not game.world.find("north/arm/edge")
    assert game.world.find("west") and not game.world.find("west/lamp")


def test_an_edit_of_an_inner_prefab_reaches_a_running_game(folder, write):
    game = load_game(folder)
    game.world.find("north").position = Vec3(7)
    game.world.find("south").tint = (0, 1, 0, 1)
    sword = {"sword": thing("blade"), "blade": thing(position=[0, 0, 6], tint=[1, 0, 0])}
    write(SWORD, toml("scene", nodes=sword))
    new, _ = carry_over(game, load_game(folder).settings)
    blade = new.world.find("north/weapon/blade")
    assert (blade.position.z, blade.tint.y, new.world.find("north").position.x) == (6, 0, 7)
    assert new.world.find("south").tint.x == 0


def test_a_spawn_sets_inputs_which_survive_a_restore_a_reload_and_a_rename(write):
    folder = barracks(write)
    spawn = {"type": "object.spawn", "prefab": GUARD, "glow": {"expr": "1 + 2"}}
    write(
        "nest.graph.toml",
        toml("activity", nodes={"go": {"type": "on.start", "then": to("it")}, "it": spawn}),
    )
    game = game_of(write, {"nest": thing("mind"), "mind": {"type": "nest.graph.toml"}})

    def glow(game, path):
        return game.world.lights[game.world.find(f"{path}/torch").index].intensity

    early = through_json(game.snapshot())
    second = game.spawn(GUARD, glow=5)
    assert (glow(game, "guard.1"), glow(game, "guard.2")) == (6, 10)
    late = through_json(game.snapshot())
    game.restore(early)
    other = game.spawn(GUARD, glow=7)
    assert other.path == second.path and other.exists and not second.exists
    game.restore(late)
    assert glow(game, "guard.2") == 10 and not other.exists and not second.exists
    with pytest.raises(LookupError, match="destroyed"):
        other.tint = (1, 0, 0, 1)
    assert through_json(game.snapshot()) == late
    assert glow(carry_over(game, game.settings)[0], "guard.2") == 10
    with pytest.raises(SnapshotError, match="has no input 'glo'"):
        game.spawn(GUARD, glo=1)

    folder = shutil.copytree(folder, folder.with_name(f"{folder.name}_renamed"))
    carry_out(rename_declaration(Workspace(folder), folder / GUARD, "inputs", "glow", "shine"))
    renamed = load_game(folder)
    assert glow(renamed, "guard.1") == 6
    assert glow(carry_over(game, renamed.settings)[0], "guard.2") == 2
