"""Where a soundscape has its sounds and its listener, and how fast."""

import pickle

import numpy as np
import pytest

from support.games import near, thing
from support.graphs import toml
from support.sounding import act, emitter, game_in, names, orders, project, tell
from wirework.compiler import load_game
from wirework.runtime import Vec3
from wirework.runtime.maths import from_euler

CAMERA = {"type": "scene.camera", "position": [0, 0, 10], "target": [0, 0, 0]}
TORCH = {"torch": thing("fire"), "fire": emitter(loop=True, range=9, random_start=True)}
BRAIN = orders(
    light=act("object.spawn", prefab="torch.scene.toml"),
    tick=act("play", file="sfx/a.wav"),
    cut=act("camera.switch", camera="far"),
)


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    nodes = {
        "eye": CAMERA,
        "far": CAMERA | {"position": [40, 0, 0]},
        "horn": emitter(loop=True, position=[0, 0, 2], direction=[1, 0, 0], range=100),
        "head": thing("ears", visible=False, position=[0, 5, 0]),
        "ears": {"type": "scene.listener"},
        "skull": thing("own", visible=False),
        "own": {"type": "scene.listener", "faces_as_camera": False},
    }
    files = {"torch.scene.toml": toml("scene", nodes=TORCH)}
    return project(tmp_path_factory.mktemp("scapes"), BRAIN, nodes, files, ["horn"])


@pytest.fixture
def game(root):
    return load_game(root)


def test_a_sound_goes_with_its_parent(game):
    game.world.find("hero").rotation = from_euler(Vec3(0, 90, 0))
    game.world.find("hero").scale = Vec3(3)
    scape = pickle.loads(pickle.dumps(game.soundscape()))
    assert (*scape.positions[0], *scape.directions[0]) == near(6, 0, 0, 0, 0, -1)


def test_the_listener_is_the_camera_unless_another_shows(game):
    def ears():
        listener = game.soundscape().listener
        return *listener.position, *listener.forward, *listener.right

    assert ears() == near(0, 0, 10, 0, 0, -1, 1, 0, 0)
    game.world.find("skull").visible = True
    assert ears() == near(0, 0, 0, 0, 0, 1, -1, 0, 0)
    game.world.find("head").visible = True
    assert ears() == near(0, 5, 0, 0, 0, -1, 1, 0, 0)


def test_velocities_follow_motion_and_not_leaps_or_cuts(game):
    hero, eye = map(game.world.find, ("hero", "eye"))

    def moved(way, leap=0.0, teleport=0.0):
        game.step()
        hero.position += Vec3(way / 60 + leap, 0, 0)
        eye.position += Vec3(0, 0.1, 0)
        if teleport:
            game.world.teleport(hero, hero.position + Vec3(teleport, 0, 0))
        scape = game.soundscape()
        assert game.soundscape().velocities.tolist() == scape.velocities.tolist()
        return round(float(scape.velocities[0, 0]), 2), round(scape.listener.velocity[1], 2)

    assert [moved(5), moved(5, leap=1), moved(5), moved(5)] == [(5, 6)] * 4
    assert [moved(5, teleport=30)[0], moved(5)[0]] == [0, 5]
    assert [moved(60)[0], moved(60)[0]] == [5, 60]  # a shot is believed once it has lasted
    game.pause()
    game.advance(1)
    assert round(game.soundscape().velocities[0, 0]) == 60  # so it goes on at the same pitch
    game.resume()
    game.send("cut")
    assert moved(60) == (60, 0) and game.soundscape().listener.position == (40, 0, 0)


def test_a_sound_between_two_soundscapes_is_in_the_second(game):
    game.soundscape()
    tell(game, "tick")
    game.advance(0.5)
    step = game.soundscape().spatial[1]
    assert (step.began, step.ends) == near(1 / 60, 7 / 60)
    game.advance(1)
    assert len(game.soundscape().spatial) == 1


def test_just_those_in_range_are_listed_as_objects_come_go_and_move(game):
    random, torches, eye = np.random.default_rng(0), [], game.world.find("eye")
    for _ in range(120):
        if len(torches) > 20 and random.random() < 0.5:
            game.destroy(torches.pop(random.integers(len(torches))).path)
        else:
            torches.append(game.spawn("torch.scene.toml", Vec3(*random.uniform(-14, 14, 3))))
        torches[random.integers(len(torches))].position = Vec3(*random.uniform(-14, 14, 3))
        eye.position = (eye.position + Vec3(*random.uniform(-5, 5, 3))) * 0.95
        game.view()  # which brings the matrices up to date first
        scape = game.soundscape()
        listed = zip(scape.spatial[1:], scape.positions[1:].tolist(), strict=True)
        assert {each.owner: place for each, place in listed if each.owner} == {
            f"{each.path}/fire": list(each.position)
            for each in torches
            if np.linalg.norm(each.position - eye.position) <= 9
        }
    assert len({each.start for each in game.world._systems["sounds"].of(None)}) > len(torches)


def test_a_game_with_no_sound_loads_no_system(tmp_path):
    game = game_in(tmp_path)
    assert names(game) == [] and not game.world._systems.loaded
