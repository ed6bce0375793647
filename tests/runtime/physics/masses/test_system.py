"""What graphs can ask of point masses, do to them and save."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from support.games import doing, game_of, near, thing
from support.graphs import faults, toml
from support.masses import (
    FLOOR,
    G,
    ball,
    collider,
    in_space,
    on_earth,
    position,
    swarm,
    table,
    velocity,
)
from support.physics_graphs import field, probe, rigged, sent_in
from wirework.compiler import load, load_game
from wirework.nodes import Quat, Vec3
from wirework.runtime import SnapshotError, WireworkError
from wirework.runtime.physics.masses import warming
from wirework.runtime.physics.masses.stepping import PhysicsWarning
from wirework.runtime.reloading import carry_over

RIGHT = Vec3(1, 0, 0)
LEAD = swarm(1, size=[0, 0, 0], position=[-2.2, 9, 0], velocity=[40, 0, 0], bounce=1, tags=["lead"])
HIT = {"phase": {"type": "str"}, "object": {"type": "str"}, "other": {"type": "str"}}
HIT |= {"normal": {"type": "vec3"}, "impulse": {"type": "float"}}


def test_it_answers_for_its_motion(write):
    game = on_earth(write, ball("a", mass=2, velocity=[3, 0, 0]))
    world, it = game.world, game.world.find("a")
    assert world.kinetic_energy(it) == 9
    game.step()
    assert tuple(world.acceleration(it)) == near(0, -G, 0) and world.mass(it) == 2
    assert tuple(world.force(it)) == near(0, -2 * G, 0)
    world.set_velocity(it, RIGHT)
    world.apply_impulse(it, Vec3(0, 0, 4))
    assert tuple(world.velocity(it)) == (1, 0, 2)


def test_a_graph_can_move_it_and_teleport_it(write):
    game = in_space(write, ball("a", velocity=[60, 0, 0]))
    game.step()
    game.world.find("a").position = Vec3(0, 5, 0)
    game.step()
    assert position(game, "a").tolist() == [1, 5, 0]
    game.world.teleport(game.world.find("a"), Vec3(9, 9, 9))
    game.step()
    assert position(game, "a").tolist() == [9, 9, 9]


def test_it_moves_in_the_worlds_space_under_any_parent(write):
    cart = {"cart": thing("a", position=[5, 0, 0], rotation=[0, 90, 0], scale=2)}
    game = on_earth(write, cart | ball("a", velocity=[0, 0, 1]))
    game.advance(1)
    assert tuple(position(game, "cart/a")) == near(6, -G / 2, 0)


def test_a_spawned_one_flies_the_way_that_it_faces(write):
    write("shot.scene.toml", toml("scene", nodes=ball("shot", velocity=[0, 0, 10])))
    write("fire.graph.toml", doing("object.spawn", prefab="shot.scene.toml", rotation=[0, 90, 0]))
    game = in_space(write, {"gun": thing("fire"), "fire": {"type": "fire.graph.toml"}})
    before = game.snapshot()
    game.spawn("shot.scene.toml", Vec3(0, 3, 0), Vec3(0, 180, 0))
    game.destroy("shot.1")
    game.advance(1)
    assert tuple(position(game, "shot.2")) == near(0, 3, -10) and len(table(game)) == 1
    game.restore(before)
    game.advance(1)
    assert tuple(position(game, "shot.1")) == near(10, 0, 0) and len(table(game)) == 1


def test_contacts_enter_stay_and_leave(write):
    game = on_earth(write, FLOOR | ball("a", (0, 0.101, 0), mass=3) | ball("b", (9, 9, 9)))
    world, it = game.world, game.world.find("a")
    phases = []
    for tick in range(6):
        if tick == 4:
            (resting,) = world.contacts(it)
            world.apply_impulse(it, Vec3(0, 9, 0))
        game.step()
        phases += [each.phase for each in world.contacts(it)]
    assert phases == ["enter", "stay", "stay", "stay", "leave"]
    assert (resting.other, tuple(resting.normal)) == ("floor", (0, 1, 0))
    assert tuple(resting.point) == near(0, 0, 0) and resting.impulse == pytest.approx(3 * G / 60)


def test_a_probe_tells_which_of_a_swarm_has_struck(write):
    nodes = {
        "bump": probe("contact"),
        "tell": probe(
            "send", event="hit", by={"from": "bump.other"}, blow={"from": "bump.impulse"}
        ),
        "none": field("gravity", acceleration=[0, 0, 0]),
    }
    scene = {"own": {"type": "scene.point_mass", "radius": 1, "mass": 3}}
    scene["pellet"] = swarm(1, size=[0, 0, 0], position=[-2, 0, 0], velocity=[40, 0, 0])
    events = {"hit": {"fields": {"by": {"type": "str"}, "blow": {"type": "float"}}}}
    game = rigged(write, nodes, scene, {"children": ["own"]}, events=events)
    assert sent_in(game, 5) == [(2, "hit", {"by": "pellet#0", "blow": pytest.approx(30)})]


def test_a_probe_on_a_swarm_tells_which_of_it_another_swarm_has_struck(write, tmp_path):
    nodes = {"bump": probe("contact", object="ducks", tag="lead", phase="any")}
    nodes["tell"] = probe("send", event="hit", **{key: {"from": f"bump.{key}"} for key in HIT})
    nodes["none"] = field("gravity", acceleration=[0, 0, 0])
    scene = {"ducks": swarm(3, size=[0, 0, 9], radius=0.5)}
    game = rigged(write, nodes, scene | {"shot": LEAD}, events={"hit": {"fields": HIT}})
    game.world.teleport(game.world.find("ducks#2"), Vec3(0, 9, 0))
    hit = {"object": "ducks#2", "other": "shot#0", "normal": near(1, 0, 0)}
    assert sent_in(game, 3) == [(3, "hit", hit | {"phase": "enter", "impulse": pytest.approx(40)})]
    twin = load_game(tmp_path)
    twin.restore(json.loads(json.dumps(game.snapshot())))
    left = [(4, "hit", hit | {"phase": "leave", "impulse": 0})]
    assert sent_in(game, 3) == sent_in(twin, 3) == left


def test_a_game_in_real_time_warms_the_kernels_if_it_spawns_point_masses(write, monkeypatch):
    warmed = []
    monkeypatch.setattr(warming, "warm_up_aside", lambda: warmed.append(True))
    game_of(write, ball("a")).threaded = True
    write("shot.scene.toml", toml("scene", nodes=ball("shot")))
    write("fire.graph.toml", doing("object.spawn", prefab="shot.scene.toml"))
    game = game_of(write, {"gun": thing("fire"), "fire": {"type": "fire.graph.toml"}})
    assert not warmed
    game.threaded = True
    assert warmed


def test_rays_and_overlaps_see_them(write):
    scene = ball("a", (2, 0, 0), ["red"], radius=0.5) | ball("ghost", (1, 0, 0), collides="nothing")
    scene["hail"] = swarm(1, size=[0, 0, 0], position=[4, 0, 0], layer="ice", tags=["cold"])
    game = on_earth(write, scene | {"wall": collider((1, 5, 5), (3, 0, 0), layer="wall")})
    world, a = game.world, game.world.find("a")
    assert world.cast_ray(Vec3(), RIGHT, 9) == (a, Vec3(1.5, 0, 0), -RIGHT, 1.5)
    assert world.cast_ray(Vec3(), RIGHT, 1.4) is None and world.cast_ray(Vec3(), -RIGHT, 9) is None
    assert world.cast_ray(Vec3(), RIGHT, 9, [a]).object.path == "wall"
    assert world.cast_ray(Vec3(), RIGHT, 9, [], ["ice"]).object.path == "hail#0"

    def found(shape, size, centre, tag=""):
        things = world.overlapping(shape, Vec3(size), Vec3(centre), Quat(), tag)
        return sorted(each.path for each in things)

    assert found("sphere", 2, (0.6, 0, 0)) == ["a", "ghost"]
    assert found("box", 2, (0.6, 1.4, 0)) == [] and found("box", 2, (0.6, 1.2, 0)) == ["a"]
    assert found("box", 20, (0, 0, 0), "cold") == ["hail#0"]
    world.destroy(world.find("hail"))
    assert found("box", 20, (0, 0, 0), "cold") == []


def test_one_of_a_swarm_has_a_path(write):
    write("kick.graph.toml", doing("physics.impulse", object="hail#3", impulse=[0, 0, 2]))
    scene = {"hail": swarm(5, size=[9, 0, 0], tags=["cold"]), "zone": {"type": "scene.trigger"}}
    game = in_space(write, scene | {"foot": thing("kick"), "kick": {"type": "kick.graph.toml"}})
    world = game.world
    assert [velocity(game, f"hail#{n}")[2] for n in range(5)] == [0, 0, 0, 2, 0]
    assert [world.find(f"hail#{n}") for n in ("5", "03", "-1", "", "9" * 5000)] == [None] * 5
    middle = world.nearest(world.find("foot"), "cold", 9)
    assert abs(middle.position.x) < 0.9 and world.inside(world.find("zone")) == [middle]
    assert world.nearest(middle, "cold", 9) not in (middle, None)
    game.destroy(middle.path)
    assert not middle.exists and world.is_gone(middle.path) and not world.inside(world.find("zone"))
    with pytest.raises(LookupError, match="has been destroyed"):
        world.position(middle)
    other = world.nearest(world.find("foot"), "cold", 9)
    game.destroy("hail")
    game.step()
    assert not other.exists and world.is_gone(other.path) and not len(table(game))


def test_a_force_out_of_range_is_ignored_with_a_warning(write):
    game = in_space(write, ball("a", (1, 0, 0)), coil=field("spring", stiffness=1e9))
    with pytest.warns(PhysicsWarning, match="'a' is too large"):
        game.advance(0.2)


def test_a_scene_of_only_a_point_mass_can_be_a_prefab_but_no_game(write):
    with pytest.raises((ValueError, WireworkError), match="point mass of nothing"):
        game_of(write, {"lone": {"type": "scene.point_mass"}})


@pytest.mark.parametrize(
    ("nodes", "message"),
    [
        (ball("a") | {"a": thing()}, "point mass of nothing"),
        (ball("a") | {"a": thing("a_mass", "b"), "b": {"type": "scene.body"}}, "only one thing"),
        (ball("a") | {"a": thing("b", "a_mass"), "b": {"type": "scene.body"}}, "only one thing"),
        (ball("a") | {"a": swarm(5, children=["a_mass"])}, "many point masses already"),
        ({"s": swarm(5, size=[1, -1, 1])}, "`size` must be 0 or more"),
        ({"s": swarm(100_001)}, "count"),
        (ball("a", mass={"expr": "1 - 1"}), "`mass` must be"),
        ({"s": swarm({"expr": "1000 * 1000"})}, "100,000"),
    ],
)
def test_a_mistake_that_is_typed_is_a_diagnostic(write, nodes, message):
    (fault,) = faults(write("a.scene.toml", toml("scene", nodes=nodes)))
    assert message in fault


def test_a_move_just_before_a_snapshot_is_kept(write, tmp_path):
    game = on_earth(
        write, FLOOR | ball("a", (0, 0.3, 0), velocity=[1, 0, 0]) | ball("b", (0, 0.6, 0))
    )
    game.advance(0.5)
    game.world.find("b").position = Vec3(3, 3, 3)
    twin = load_game(tmp_path)
    twin.restore(json.loads(json.dumps(game.snapshot())))
    assert (
        twin.world.contacts(twin.world.find("a")) == game.world.contacts(game.world.find("a")) != []
    )
    for each in game, twin:
        each.advance(0.5)
    assert twin.snapshot() == game.snapshot() and position(twin, "b")[2] == 3


@pytest.mark.parametrize(
    "damage",
    [{"position": "AAAA"}, {"owed": [0.0]}, {"count": 10**12}, {"velocity": [float("nan")] * 60}],
)
def test_a_damaged_snapshot_is_refused_and_changes_nothing(write, damage):
    game = on_earth(write, {"hail": swarm(20)})
    saved = game.snapshot()
    saved["systems"]["masses"]["groups"]["hail"] |= damage
    game.step()
    before = game.snapshot()
    with pytest.raises(SnapshotError, match="hail"):
        game.restore(saved)
    assert game.snapshot() == before


@pytest.mark.parametrize("count", [3, 8])
def test_a_save_opens_after_its_swarms_count_was_edited(write, count):
    game = on_earth(write, {"hail": swarm(5, collides="nothing")})
    game.destroy("hail#1")
    game.advance(1)
    edited = on_earth(write, {"hail": swarm(count, collides="nothing")})
    edited.restore(game.snapshot())
    assert table(edited).state.number.tolist() == [0, *range(2, count)]
    assert (position(edited, "hail#2") == position(game, "hail#2")).all()
    assert table(edited).state.velocity[:, 1].tolist() == near(*([-G] * 4 + [0] * 3)[: count - 1])


def test_a_hot_reload_restarts_only_what_was_edited(write, tmp_path):
    scene = ball("a", (9, 0, 0)) | {"kept": swarm(2), "edited": swarm(2, position=[-9, 0, 0])}
    game = on_earth(write, scene)
    game.advance(1)
    scene |= ball("a", (9, 0, 0), mass=5) | {"edited": swarm(2, position=[-20, 0, 0])}
    write("main.scene.toml", toml("scene", nodes=scene))
    new, _ = carry_over(game, load(tmp_path / "wirework.toml"))
    new.advance(1)
    speeds = [velocity(new, each)[1] for each in ("a", "kept#1", "edited#1")]
    assert speeds == near(-2 * G, -2 * G, -G) and new.world.mass(new.world.find("a")) == 5
    assert position(new, "a")[1] == pytest.approx(-2 * G)


def test_a_few_need_neither_numba_nor_rapier(write, tmp_path):
    on_earth(write, {"hail": swarm(20, velocity_spread=[5, 5, 5])}, air=field("drag"))
    program = (
        "import sys; from wirework.compiler import load_game\n"
        "game = load_game(sys.argv[1]); game.advance(0.1); game.view(); game.snapshot()\n"
        "assert not {'numba', 'rapier3d'} & sys.modules.keys()"
    )
    subprocess.run([sys.executable, "-P", "-c", program, tmp_path], check=True)


def test_the_manuals_example_runs(write, tmp_path, monkeypatch):
    page = (Path(__file__).parents[4] / "docs/point-masses.md").read_text("utf-8")
    scene, program = re.findall(r"```(?:toml|python)\n(.*?)```", page, re.DOTALL)
    write("main.scene.toml", scene)
    write("wirework.toml", 'scene = "main.scene.toml"')
    monkeypatch.chdir(tmp_path)
    exec(program, {})  # noqa: S102
