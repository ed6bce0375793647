"""The physics nodes, and the moving nodes on characters, in games that are compiled from files."""

import numpy as np
import pytest
from pytest import approx

from support.games import doing, game_of, thing
from support.graphs import faults, toml
from support.solids import (
    FLOOR,
    G,
    ask,
    ball,
    block,
    character,
    group,
    near,
    playing,
    walker,
    where,
)
from wirework.compiler import load_game
from wirework.nodes.library import move, physics_actions, physics_queries
from wirework.runtime import Context, Vec3
from wirework.runtime.reloading import carry_over

WALL = block((3.5, 1, 0), (1, 2, 9))


def context_of(game, path):
    return Context(clock=game.clock, world=game.world, object=game.world.find(path))


def run(game, action, seconds=10, /, **ports):
    """Ticks an action on `it`. Gives its exit, and how long that took."""
    context = context_of(game, "it")
    for tick in range(seconds * 60):
        end = action.tick(context, **ports)
        game.step()
        if end:
            return end, tick / 60
    return None, seconds


def test_move_to_takes_a_character_up_stairs_to_a_point_at_any_height():
    stairs = {f"s{n}": block((6 + 0.4 * n, 0.1 + 0.2 * n, 0), (10, 0.2, 2)) for n in range(5)}
    game = playing(floor=FLOOR, it=walker(), **stairs)
    assert run(game, move.MoveTo(), point=Vec3(6, 30, 0)) == ("arrived", approx(3, abs=0.1))
    assert where(game, "it") in near(6, 1, 0, within=0.005)


def test_move_to_is_blocked_after_a_second_against_a_wall_and_can_start_again():
    game = playing(floor=FLOOR, wall=WALL, it=walker())
    assert run(game, move.MoveTo(), point=Vec3(9, 0, 0)) == ("blocked", approx(2.3, abs=0.1))
    assert run(game, move.MoveTo(), point=Vec3(0, 0, 1))[0] == "arrived"


def test_move_to_has_arrived_when_it_walks_into_its_target():
    game = playing(floor=FLOOR, it=walker(), other=walker((4, 0, 0)))
    assert run(game, move.MoveTo(), target="other") == ("arrived", approx(1.6, abs=0.1))
    assert where(game, "it") in near(3.2, 0, 0, within=0.01)


def test_a_patrol_gives_up_a_point_that_it_cannot_reach_and_a_path_fails():
    points = [Vec3(9, 0, 0), Vec3(0, 5, 2)]
    game = playing(floor=FLOOR, wall=WALL, it=walker())
    assert run(game, move.Patrol(), points=points, mode="once")[0] == "done"
    assert where(game, "it") in near(0, 0, 2)
    assert run(game, move.FollowPath(), points=points)[0] == "failed"


def test_a_character_walks_jumps_once_and_is_teleported():
    game = playing(floor=FLOOR, it=walker())
    context = context_of(game, "it")
    run(game, physics_actions.Walk(), 1, velocity=Vec3(3, 0, 0))
    assert physics_queries.velocity_of(context) in near(3, 0, 0)
    assert physics_queries.momentum_of(context) in near(210, 0, 0, within=0.1)
    assert ask(game, "forward", "it") in near(1, 0, 0)
    assert physics_actions.jump(context) == "then"
    game.step()
    assert physics_actions.jump(context) == "airborne" and not physics_queries.grounded(context)
    physics_actions.teleport(context, Vec3(9, 0, 9))
    game.step()
    assert where(game, "it") in near(9, 0, 9) and physics_queries.grounded(context)


def test_a_push_for_a_time_gives_its_impulse():
    game = playing(it=ball((0, 0, 0), mass=4, gravity_scale=0, angular_damping=0))
    ports = {"force": Vec3(8, 0, 0), "torque": Vec3(0, 0.4, 0), "seconds": 1.5}
    assert run(game, physics_actions.Push(), **ports)[0] == "done"
    context = context_of(game, "it")
    assert physics_queries.velocity_of(context) in near(3, 0, 0)
    assert physics_queries.force_on(context) in near(8, 0, 0)
    assert physics_queries.angular_velocity_of(context) in near(0, np.degrees(1.5), 0, within=0.01)


@pytest.mark.parametrize(
    ("place", "ports", "is_clear", "is_seen"),
    [
        ((0, 0, 9), {}, True, True),
        ((0, 0, 16), {}, True, False),
        ((-5, 0, 3), {}, True, True),  # 59° from ahead
        ((-5, 0, 2.8), {}, True, False),
        ((6, 0, 5), {}, False, False),
        ((6, 0, 5), {"eye_height": 3.5, "target_height": 1.7}, True, True),
        ((6, 0, 5), {"layers": ["glass"]}, True, True),
    ],
)
def test_sight_needs_a_clear_line_within_a_cone(place, ports, is_clear, is_seen):
    game = playing(floor=FLOOR, wall=WALL, it=walker(), player=walker(place))
    context = context_of(game, "it")
    assert physics_queries.line_of_sight(context, "player", **ports) == is_clear
    assert physics_queries.can_see(context, "player", **ports) == is_seen
    game.destroy("player")
    assert not physics_queries.can_see(context, "player", **ports)


def test_a_ray_and_an_overlap_start_from_the_object_and_leave_it_out():
    it = group(rotation=(0, 90, 0), legs=character())
    game = playing(
        wall=WALL, it=it, b=ball((2, 0, 0)), a=ball((2.5, 0, 1)), behind=ball((-2, 0, 0))
    )
    context = context_of(game, "it")
    hit = physics_queries.ray(context)
    assert (hit.object, hit.distance) == ("wall", approx(3)) and hit.point in near(3, 0.9, 0)
    miss = physics_queries.ray(context, direction=Vec3(0, 5, 0), reach=2)
    assert not miss.hit and miss.point in near(0, 2.9, 0)
    assert physics_queries.overlap(context, radius=1.5, offset=Vec3(0, 0, 1.2)) == (
        True,
        "b",
        ["b", "a"],
    )


def solid(kind, /, **ports):
    return {"type": f"scene.{kind}", **ports}


GROUND = {"floor": solid("collider", size=[40, 1, 40], position=[0, -0.5, 0])}


def test_a_chart_takes_a_character_round_a_wall_on_a_map_made_from_colliders(write):
    write("go.graph.toml", doing("move.to", point=[6, 0, 0], speed=4))
    nodes = {
        "paths": solid("path_map", width=16),
        "wall": solid("collider", size=[0.2, 2, 6], position=[3, 1, 0]),
        "guard": thing("legs", "go"),
        "legs": solid("character"),
        "go": {"type": "go.graph.toml"},
    }
    game = game_of(write, nodes | GROUND)
    for _ in range(180):
        game.step()
        assert "wall" not in [each.other for each in ask(game, "contacts", "guard")]
    assert "arrived" in game.graphs["guard/go"].states
    assert where(game, "guard") in near(6, 0, 0)


def test_fields_act_on_bodies_and_characters_and_end_with_their_graph(write):
    fields = {
        "moon": {"type": "field.gravity", "acceleration": [0, -2, 0]},
        "air": {"type": "field.drag", "linear": 4, "tag": "light"},
    }
    write("air.graph.toml", toml("physics", nodes=fields))
    nodes = {
        "sky": thing("air"),
        "air": {"type": "air.graph.toml"},
        "leaf": thing("body", tags=["light"]),
        "body": solid("body", mass=2),
        "guard": thing("legs", position=[9, 0, 0]),
        "legs": solid("character"),
    }
    game = game_of(write, nodes)
    game.advance(2)
    saved = game.snapshot()
    game.advance(3)
    assert ask(game, "velocity", "leaf").y == approx(-2 * 2 / 4, rel=0.01)
    assert where(game, "guard").y == approx(-2 * 5**2 / 2, rel=0.01)
    later, other = game.snapshot(), game_of(write, nodes)
    other.restore(saved)
    other.advance(3)
    assert other.snapshot() == later
    game.destroy("sky")
    game.advance(0.5)
    assert ask(game, "acceleration", "leaf") in near(0, -G, 0, within=0.01)


@pytest.mark.parametrize("limit", [{"tag": "light"}, {"within": {"from": "crater"}}])
def test_a_jump_rises_to_its_height_under_a_limited_gravity(write, limit):
    fields = {"moon": {"type": "field.gravity", "acceleration": [0, -4, 0], **limit}}
    if "within" in limit:
        fields["crater"] = {"type": "field.sphere", "radius": 5}
    write("air.graph.toml", toml("physics", nodes=fields))
    nodes = {
        "sky": thing("air"),
        "air": {"type": "air.graph.toml"},
        "it": thing("legs", tags=["light"]),
        "legs": solid("character"),
    }
    game = game_of(write, nodes | GROUND)
    ask(game, "jump", "it", 0.5)
    assert max(game.step() or where(game, "it").y for _ in range(40)) == approx(0.5, abs=0.005)


def test_a_hot_reload_keeps_velocities_and_takes_up_edits(write):
    nodes = {"it": thing("body", position=[0, 50, 0]), "body": solid("body", velocity=[2, 0, 0])}
    game = game_of(write, nodes | GROUND)
    game.advance(1)
    same, _ = carry_over(game, load_game(game.folder).settings)
    nodes["body"]["gravity_scale"] = 0
    edited, notes = carry_over(game, game_of(write, nodes | GROUND).settings)
    for each in (game, same, edited):
        each.advance(1)
    assert same.snapshot() == game.snapshot() and notes == []
    assert where(edited, "it") in near(4, 50 - 1.5 * G, 0, within=0.03)


def test_a_hinge_goes_with_a_door_that_is_moved_in_a_hot_reload(write):
    hinge = solid("joint", kind="hinge", position=[-1, 0, 0])
    nodes = {"door": thing("body", "hinge"), "body": solid("body"), "hinge": hinge}
    game = game_of(write, nodes)
    game.advance(0.5)
    nodes["door"]["position"] = [5, 0, 0]
    edited, _ = carry_over(game, game_of(write, nodes).settings)
    edited.advance(1)
    assert where(edited, "door") in near(5, 0, 0, within=0.01)


def test_faults_are_found_as_a_scene_is_compiled(write):
    write("notes.png", "no picture")
    nodes = {
        "it": thing("a", "b", "ball", "hills", "hinge", "short"),
        "a": solid("body"),
        "b": solid("character"),
        "ball": solid("collider", shape="sphere", size=[1, 1, 1]),
        "hills": solid("collider", shape="height_field", image="notes.png"),
        "hinge": solid("joint", kind="hinge", limits=[9, 0]),
        "short": solid("collider", shape="capsule", radius=1, height=1),
        "lone": solid("body"),
        "post": thing("tie", "hull", "land"),
        "tie": solid("joint"),
        "hull": solid("collider", shape="hull"),
        "land": solid("collider", shape="height_field", image="notes.png"),
        "paths": solid("path_map", width=900),
    }
    found = faults(write("main.scene.toml", toml("scene", nodes=nodes)))
    expected = {
        "b": "one body or character, and 'a' is that",
        "ball": "a sphere has no `size`",
        "hills": "no dynamic body can have a height field",
        "hinge": "the lower one first",
        "short": "at least twice `radius`",
        "lone": "belongs to no object",
        "tie": "it is on no body",
        "hull": "a hull needs a model",
        "land": "the image is damaged",
        "paths": "1,024 pixels a side at most",
    }
    assert len(found) == len(expected)
    for name, words in expected.items():
        assert any(f"node {name!r}" in each and words in each for each in found), name
