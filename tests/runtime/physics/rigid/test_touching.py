"""Contacts, rays, overlaps and triggers."""

import math

import pytest
from pytest import approx

from support.graphs import through_json
from support.solids import (
    FLOOR,
    G,
    ask,
    ball,
    block,
    character,
    collider,
    crate,
    group,
    joint,
    near,
    playing,
    trigger,
    walk,
    walker,
)
from wirework.runtime import Quat, Vec3

EAST, DOWN = Vec3(1, 0, 0), Vec3(0, -1, 0)


def contacts_over(game, path, seconds):
    return [
        c for _ in range(round(seconds * 60)) for c in game.step() or ask(game, "contacts", path)
    ]


def held(game, path):
    return sorted(each.path for each in ask(game, "inside", path))


def test_a_bounce_enters_and_leaves_with_the_impulse_that_turned_it():
    it = ball((3, 1.5, 4), mass=2, velocity=(0, -6, 0), gravity_scale=0, surface={"bounce": 0.5})
    contacts = contacts_over(playing(floor=FLOOR, it=it), "it", 1)
    first, last = contacts[0], contacts[-1]
    assert (first.phase, first.other, last.phase, last.other) == (
        "enter",
        "floor",
        "leave",
        "floor",
    )
    assert {each.phase for each in contacts[1:-1]} <= {"stay"}
    assert first.point in near(3, 0, 4, within=0.06) and first.normal in near(0, 1, 0)
    assert sum(each.impulse for each in contacts) == approx(2 * 6 * 1.5, rel=0.02)


@pytest.mark.parametrize("speed", [3, 7.3, 40, 300])
def test_a_touch_enters_with_the_impulse_of_the_blow(speed):
    it = ball((0, 1.57, 0), mass=2, velocity=(0, -speed, 0), gravity_scale=0)
    first = contacts_over(playing(floor=FLOOR, it=it), "it", 1)[0]
    assert first.impulse == approx(2 * speed, rel=0.1)


def test_what_rests_stays_and_presses_with_its_weight():
    game = playing(floor=FLOOR, low=crate((0, 0.5, 0), mass=10), high=crate((0, 1.5, 0), mass=5))
    floor, high = contacts_over(game, "low", 3)[-2:]
    assert (floor.phase, floor.other, high.phase, high.other) == ("stay", "floor", "stay", "high")
    assert (floor.impulse, high.impulse) == approx((15 * G / 60, 5 * G / 60), rel=0.02)
    assert floor.point in near(0, 0, 0, within=0.02) and high.normal in near(0, -1, 0)
    game.destroy("high")
    game.step()
    assert [each.phase for each in ask(game, "contacts", "low")] == ["stay", "leave"]


def test_nobody_pays_for_contacts_that_are_not_asked_for(monkeypatch):
    from wirework.runtime.physics.rigid import system

    game, looked = playing(floor=FLOOR, a=crate((0, 0.5, 0)), b=crate((3, 0.5, 0))), []
    monkeypatch.setattr(system, "touches_of", lambda _, thing: looked.append(thing.path) or [])
    game.advance(0.1)
    assert looked == []
    ask(game, "contacts", "b")
    game.step()
    assert looked == ["b", "b"]


def test_a_character_touches_the_floor_a_wall_and_another():
    wall = block((2.5, 1, 0), (1, 2, 9))
    game = playing(floor=FLOOR, wall=wall, it=walker(), other=walker((1.6, 0, 3)))
    walk(game, 1, it=(3, 0, 0))
    assert [each.other for each in ask(game, "contacts", "it")] == ["floor", "wall"]
    assert ask(game, "contacts", "wall")[0].normal in near(1, 0, 0, within=0.01)
    walk(game, 1, it=(0, 0, 3))
    assert "it" in [each.other for each in ask(game, "contacts", "other")]


def test_a_ray_meets_the_first_collider_that_counts():
    game = playing(
        guard=group(legs=character(), eye=group(position=(0, 1.5, 0))),
        glass=block((3, 1, 0), (0.2, 2, 2), layer="glass"),
        house=group(wall=block((6, 1, 0), (1, 2, 2))),
    )
    world, eye = game.world, game.world.find("guard/eye")
    start = world.position(eye)
    assert world.cast_ray(start, EAST, 99).distance == 0
    hit = world.cast_ray(start, EAST, 99, [eye])
    assert (hit.object.path, hit.distance) == ("glass", approx(2.9))
    assert hit.point in near(2.9, 1.5, 0) and hit.normal in near(-1, 0, 0)
    assert world.cast_ray(start, EAST, 2.8, [eye]) is None
    assert world.cast_ray(start, EAST, math.inf, [eye], ["default"]).object.path == "house"
    assert world.cast_ray(start, EAST, 99, [eye], ["nothing"]) is None
    assert world.cast_ray(start, Vec3(0), 99) is None
    world.destroy(world.find("glass"))  # which leaves only when the graph's step is over
    assert world.cast_ray(start, EAST, 99, [eye]).object.path == "house"


def test_an_overlap_finds_colliders_by_tag_and_layer():
    game = playing(
        floor=FLOOR,
        near=ball((2, 1, 0), tags=["prey"], surface={"layer": "small"}),
        far=ball((2, 1, 2), tags=["prey"]),
    )

    def found(shape, *picks):
        things = game.world.overlapping(shape, Vec3(3.6), Vec3(0, 1, 0), Quat(), *picks)
        return sorted(each.path for each in things)

    assert found("sphere") == ["floor", "near"]
    assert found("box", "prey") == ["far", "near"]
    assert found("box", "", ["small"]) == ["near"]


def test_a_swords_trigger_notices_a_guards_capsule_and_not_its_bearer():
    blade = trigger(shape="box", size=(1, 0.1, 0.1), position=(0.8, 1.3, 0))
    game = playing(
        floor=FLOOR,
        player=group(tags=["player"], legs=character(), blade=blade),
        guard=walker((2, 0, 0), tags=["guard"]),
        coin=group(position=(1, 1.3, 0), tags=["coin"]),
    )
    assert held(game, "player/blade") == ["coin"]
    walk(game, 0.4, player=(1, 0, 0))
    assert held(game, "player/blade") == ["coin", "guard"]


def test_a_collider_under_a_trigger_is_not_solid_and_adds_to_its_volume():
    arm = collider(shape="capsule", radius=0.2, height=6, rotation=(0, 0, 90), ignores=["ghost"])
    game = playing(
        alarm=trigger(radius=0, tag="prey", arm=arm),
        it=ball((2, 1.5, 0), tags=["prey"]),
        ghost=ball((-2, 1.5, 0), tags=["prey"], surface={"layer": "ghost"}),
        other=ball((0, 1.5, 0), tags=["stone"]),
    )
    seen = []
    for _ in range(4):
        game.advance(0.25)
        seen.append(held(game, "alarm"))
    assert seen == [[], ["it"], [], []]


def test_outlines_lie_on_what_they_show():
    rope = {"rope": joint(kind="rope", other_point=(9, 9, 0))}
    game = playing(
        floor=FLOOR,
        zone=trigger(radius=2, position=(0, 5, 0)),
        it=ball((9, 0.5, 0), children=rope, can_sleep=False),
    )
    bodies = game.world._systems["bodies"]
    game.advance(0.2)
    before = game.snapshot()
    lines = {name: each.reshape(-1, 3).tolist() for name, each in bodies.outlines().items()}
    assert game.snapshot() == before
    assert all(math.dist(each, (0, 5, 0)) == approx(2) for each in lines["triggers"])
    on_ball = [each for each in lines["colliders"] if abs(each[0]) != 50]
    assert len(lines["colliders"]) - len(on_ball) == 24
    assert all(math.dist(each, (9, 0.5, 0)) == approx(0.5, abs=0.01) for each in on_ball)
    assert [9, 9, 0] in lines["joints"] and lines["contacts"][0] in near(9, 0, 0, within=0.01)
    assert [len(each) for each in bodies.outlines([]).values()] == [0, 78, 0, 0]


def test_a_body_that_graphs_have_taken_over_still_touches_scenery():
    game = playing(floor=FLOOR, it=crate((0, 0.5, 0)))
    ask(game, "set_kinematic", "it", True)
    game.advance(0.1)
    assert [each.other for each in ask(game, "contacts", "it")] == ["floor"]


def test_a_character_and_the_crate_that_it_shoves_touch_each_other():
    def scene():
        return playing(floor=FLOOR, it=walker(), box=crate((1, 0.5, 0), mass=20))

    game, other, impulses = scene(), scene(), []
    walk(game, 1, it=(2, 0, 0))
    other.restore(through_json(game.snapshot()))
    assert ask(other, "contacts", "box") == ask(game, "contacts", "box")
    for _ in range(30):
        walk(game, 1 / 60, it=(2, 0, 0))
        (felt,) = (each for each in ask(game, "contacts", "box") if each.other == "it")
        (given,) = (each for each in ask(game, "contacts", "it") if each.other == "box")
        assert felt.phase == "stay" and felt.normal == -given.normal in near(1, 0, 0, within=0.1)
        impulses.append(felt.impulse)
    assert sum(impulses) == approx(0.5 * 20 * 9.81 / 2, rel=0.1)  # what friction takes in 0.5 s
