"""The short way of characters on level ground, against the casts, and whatever is remembered."""

import random

import pytest
from pyglm import glm

from support.solids import (
    FLOOR,
    ask,
    ball,
    block,
    body,
    character,
    collider,
    crate,
    group,
    near,
    playing,
    walk,
    walker,
    where,
)
from wirework.runtime import Vec3
from wirework.runtime.crowds import uncompiled
from wirework.runtime.physics.rigid import stepping, strollers
from wirework.runtime.physics.rigid.characters import Character


@pytest.fixture
def long_ways(monkeypatch):
    """Gathers a path for each tick that a character takes by itself."""
    taken, advance = [], Character.advance

    def counted(self, *arguments):
        taken.append(self.owner.path)
        return advance(self, *arguments)

    monkeypatch.setattr(Character, "advance", counted)
    return taken


def by_casts(monkeypatch, play):
    with monkeypatch.context() as patch:
        patch.setattr(stepping, "is_plain", lambda character: False)
        return play()


def gait(game, path):
    return game.world._rigid().character_of(game.world.find(path)).gait


def test_a_scrum_goes_as_it_does_by_casts(monkeypatch, long_ways):
    draw = random.Random(1).uniform
    crowd = {
        f"w{n}": walker((n % 3 - 1, 0, n // 3 - 1), radius=draw(0.3, 0.45), height=draw(1.4, 2))
        for n in range(9)
    }
    short, long = (playing(floor=block((0, -0.5, 0), (30, 1, 30)), **crowd) for _ in range(2))
    short.advance(0.1)
    long_ways.clear()
    meetings = strays = left = 0
    for _ in range(40):
        goal = Vec3(draw(-1, 1), 0, draw(-1, 1))
        wishes = {each: glm.normalize(goal - where(short, each)) * 4 for each in crowd}
        long.restore(short.snapshot())
        walk(short, 1 / 60, **wishes)
        left += len(long_ways)
        by_casts(monkeypatch, lambda: walk(long, 1 / 60, **wishes))  # noqa: B023
        long_ways.clear()
        for each in crowd:
            mine, theirs = gait(short, each), gait(long, each)
            assert where(short, each) in near(*where(long, each), within=0.005)
            assert mine.velocity in near(*theirs.velocity, within=0.3)
            meetings += bool(mine.met)
            strays += (mine.met[:1], mine.held_up) != (theirs.met[:1], theirs.held_up)
    assert meetings > 200 and left == 0
    assert strays < 8  # a cast is exact only to a fraction of a millimetre


def test_two_that_meet_head_on_take_the_sides_that_they_do_by_casts(monkeypatch):
    def play():
        game = playing(floor=FLOOR, a=walker((-1, 0, 0)), b=walker((1, 0, 0.002)))
        return walk(game, 1, a=(3, 0, 0), b=(-3, 0, 0))[-1]

    assert play() in near(*by_casts(monkeypatch, play), within=0.03)


OBSTACLES = {
    "turned box": block((3, 1, 0.6), (1, 2, 1), (0, 30, 0)),
    "tipped beam": block((3, 1, 2), (0.2, 0.2, 7), (20, 10, 40)),
    "kerb": block((3, 0, 0), (1, 0.02, 9)),
    "lintel": block((3, 1.8, 0), (1, 0.2, 9)),
    "ball": collider(shape="sphere", radius=0.5, position=(3, 0.4, 0.7)),
    "log": collider(
        shape="capsule", radius=0.3, height=6, position=(3, 0.5, 2), rotation=(90, 20, 0)
    ),
    "egg": group(position=(3, 1, 0.8), scale=(1, 3, 2), shape=collider(shape="sphere")),
    "crate": crate((3, 0.5, 0.3), mass=10),
    "rolling ball": ball((9, 0.5, 0.2), velocity=(-6, 0, 0)),
    "crate that comes to rest": crate((3.7, 0.5, 10.3), velocity=(0, 0, -150), damping=20),
    "sliding door": crate((3, 1, 4), (0.2, 2, 3), motion="kinematic", velocity=(0, 0, -2)),
    "one on a ledge": group(
        ledge=block((3, 0.6, 0.6), (0.05, 1.2, 0.05)), up=walker((3, 1.2, 0.6))
    ),
    "one that lies": group(position=(3, 0.4, 1.5), rotation=(-90, 0, 0), legs=character()),
    "one with a shield": group(
        position=(3, 0, 2), legs=character(), shield=block((0, 1, -2), (0.1, 1, 1))
    ),
}


@pytest.mark.parametrize("name", OBSTACLES)
def test_what_is_no_upright_character_is_met_as_it_is_by_casts(name, monkeypatch, long_ways):
    def play():
        game = playing(floor=FLOOR, it=walker((0.1, 0, 0)), thing=OBSTACLES[name])
        return walk(game, 3, it=(2, 0, 0))

    trail, count = play(), long_ways.count("it")
    assert max(map(glm.distance, trail, by_casts(monkeypatch, play))) < 0.002
    assert any(abs(each.y) + abs(each.z) > 0.005 for each in trail) or trail[-1].x < 6
    assert count < 140


def test_it_needs_no_cast_past_what_it_ignores_or_what_is_off(long_ways):
    ghosts = {"mist": block((2, 1, 0), (1, 2, 9), layer="mist"), "off": walker((4, 0, 0))}
    game = playing(floor=FLOOR, it=walker(ignores=["mist"]), **ghosts)
    ask(game, "set_solid", "off", False)
    game.advance(0.1)
    long_ways.clear()
    assert walk(game, 2, it=(3, 1, 0))[-1] in near(6, 0, 0) and not long_ways
    game.step()
    assert ask(game, "velocity", "it") == Vec3(0)


def test_it_meets_a_body_that_has_come_from_afar_and_gone_to_sleep():
    game = playing(floor=FLOOR, it=walker(), box=crate((2, 0.5, 30), mass=900, damping=20))
    walk(game, 0.1, it=(1, 0, 0))
    ask(game, "set_velocity", "box", Vec3(0, 0, -455))
    game.advance(2)
    assert where(game, "box") in near(2, 0.5, 0, within=0.4)
    assert max(each.x for each in walk(game, 0.3, it=(14, 0, 0))) == pytest.approx(1.1, abs=0.01)


def test_a_wish_outlasts_a_change_of_scale_elsewhere_in_its_tick():
    game = playing(floor=FLOOR, it=walker(), box=crate((9, 0.5, 0)))
    game.advance(0.1)
    game.world.find("box").scale = Vec3(2)
    walk(game, 1 / 60, it=(6, 0, 0))
    assert ask(game, "velocity", "it") in near(6, 0, 0)


DISTURBANCES = {
    "moved": lambda game: setattr(game.world.find("it/wall"), "position", Vec3(0, 1, -30)),
    "scaled": lambda game: setattr(game.world.find("it/wall"), "scale", Vec3(1, 1, 70)),
    "teleported": lambda game: ask(game, "teleport", "it", Vec3(2, 0, 0)),
    "switched on": lambda game: ask(game, "set_solid", "ghost", True),
}


@pytest.mark.parametrize("name", DISTURBANCES)
def test_it_keeps_its_surroundings_and_meets_what_has_been_put_in_its_way(name):
    fixed = group(position=(2, 0, 30), body=body(motion="fixed"), wall=block((0, 1, 0), (1, 2, 1)))
    game = playing(floor=FLOOR, me=walker(), it=fixed, ghost=block((2, 1, 0), (1, 2, 1)))
    ask(game, "set_solid", "ghost", False)
    walk(game, 0.1, me=(1, 0, 0))
    known = game.world._rigid()._stepper.strollers._surroundings
    DISTURBANCES[name](game)
    assert max(each.x for each in walk(game, 1, me=(3, 0, 0))) == pytest.approx(1.1, abs=0.01)
    assert known and game.world._rigid()._stepper.strollers._surroundings is known


def _yard():
    draw = random.Random(2).uniform
    nodes = {f"w{n}": walker((n % 4 * 2 - 3, 0, n // 4 * 2 - 3)) for n in range(14)}
    nodes |= {f"c{n}": crate((n * 2 - 4, 0.3, 4.2), (0.6, 0.6, 0.6), mass=5) for n in range(5)}
    nodes |= {
        f"p{n}": block((n * 4 - 4, 1, 0), (0.3, 2, 0.3), (0, draw(0, 90), 0)) for n in range(3)
    }
    halves = {f"f{x}": block((x, -0.5, 0), (20, 1, 40)) for x in (-10, 10)}
    return playing(**nodes, **halves)


def _mill_about(game, ticks):
    for _ in range(ticks):
        tick = game.clock.tick
        draw = random.Random(tick // 30).uniform
        for n in range(14):
            thing = game.world.find(f"w{n}")
            way = glm.normalize(Vec3(draw(-3, 3), 0, draw(0, 6)) - thing.position)
            if (n + tick // 30) % 5:
                game.world.move(thing, thing.position + way / 15)
                game.world.face(thing, way * Vec3(1, 0, 1))
        if tick % 25 == 0:
            ask(game, "set_velocity", f"w{tick % 14}", Vec3(tick % 2 * 3, 0, 0))
        game.step()


def test_compiled_or_not_and_whatever_is_remembered_the_game_is_the_same(monkeypatch, long_ways):
    warm, cold = _yard(), _yard()
    _mill_about(warm, 240)
    assert 100 < len(long_ways) < 14 * 240 / 3
    assert strollers._compiled()[1].signatures
    with uncompiled():
        for _ in range(240 // 12):
            _mill_about(cold, 12)
            cold.restore(cold.snapshot())
    assert cold.snapshot() == warm.snapshot()
    monkeypatch.setattr(strollers, "_MOST_LISTED", -1)  # so it forgets on every tick
    _mill_about(cold, 60)
    monkeypatch.undo()
    _mill_about(warm, 60)
    assert cold.snapshot() == warm.snapshot()
