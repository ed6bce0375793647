"""The short ways through a tick do what the long ones do, and keep nothing that a save lacks."""

import itertools

import numpy as np
import pytest

from support.games import doing, game_of, thing
from support.graphs import through_json
from support.maps import drawn, save
from support.solids import where
from wirework.nodes.library import move
from wirework.runtime import Game, Vec3
from wirework.runtime.maths import distance, from_euler
from wirework.runtime.modifiers import batches
from wirework.runtime.paths import PathMap, cruising
from wirework.runtime.paths.trips import Trip

YARD = drawn("""
    ...........
    ....#......
    ....#......
    ....#......
    ...........
    ...........
    ...........
""")
ROUND = [[8, 1, 1], [8, 0, 5], [1, 0, 2]]


def yard(write, tmp_path, hounds=0, legs=True):
    """A hare goes its round. Hounds chase it through crates, each with a sign that faces it."""
    save(tmp_path / "yard.png", YARD)
    write("round.graph.toml", doing("move.patrol", points=ROUND, speed=2.5, pause=0.2))
    write("hunt.graph.toml", doing("move.to", target="hare", speed=2.2, approach=True))
    nodes = {
        "map": {"type": "scene.path_map", "image": "yard.png", "position": [5, 0, 3], "width": 11},
        "floor": {"type": "scene.collider", "size": [30, 1, 30], "position": [0, -0.5, 0]},
        "hare": thing("round", *["legs"] * legs, position=[2, 0, 2]),
        "round": {"type": "round.graph.toml"},
        "pack": thing(*(f"hound{n}" for n in range(hounds))),
    } | ({"legs": {"type": "scene.character"}} if legs else {})
    for n in range(hounds):
        nodes |= {
            f"hound{n}": thing(f"hunt{n}", f"paws{n}", f"sign{n}", position=[n, 0, 6]),
            f"hunt{n}": {"type": "hunt.graph.toml"},
            f"paws{n}": {"type": "scene.character"},
            f"sign{n}": thing(f"facing{n}", position=[0, 2, 0.3]),
            f"facing{n}": {"type": "scene.look_at", "target": "hare", "offset": [0, 1, 0]},
            f"crate{n}": thing(f"body{n}", f"box{n}", position=[1.5 * n, 0.3, 4.8]),
            f"body{n}": {"type": "scene.body", "mass": 5},
            f"box{n}": {"type": "scene.collider", "size": [0.6, 0.6, 0.6]},
        }
    return game_of(write, nodes)


def trail(game, ticks, path):
    thing, world = game.world.find(path), game.world
    return np.array(
        [game.step() or [*world.position(thing), *world.forward(thing)] for _ in range(ticks)]
    )


@pytest.mark.parametrize("legs", [True, False])
def test_cruising_walks_and_turns_as_the_long_way_does(write, tmp_path, monkeypatch, legs):
    game, cruised, cruise = yard(write, tmp_path, legs=legs), [], move.cruises
    monkeypatch.setattr(move, "cruises", lambda *all: cruised.append(cruise(*all)) or cruised[-1])
    quick = trail(game, 600, "hare")
    assert sum(cruised) > 500 and np.ptp(quick[:, 0]) == pytest.approx(7)
    monkeypatch.setattr(move, "cruises", lambda *_: False)
    assert quick == pytest.approx(trail(Game(game.settings, game.folder), 600, "hare"), abs=1e-3)


@pytest.mark.parametrize("legs", [True, False])
def test_what_a_walker_remembers_changes_no_bit_however_it_is_disturbed(
    write, tmp_path, monkeypatch, legs
):
    def disturbed(game):
        hare, ground, trails = game.world.find("hare"), game.world.path_map(), []
        for disturb in (
            lambda: setattr(hare, "position", hare.position + Vec3(0.05, 0, 0)),
            lambda: setattr(hare, "rotation", from_euler(Vec3(0, 100, 0))),
            lambda: ground.paint_circle(hare.position + game.world.forward(hare) * 1.5, 0.2, 255),
            lambda: game.destroy("hare/legs" if legs else "pack"),
            lambda: setattr(hare, "scale", Vec3(1, 1, -1)),
        ):
            trails.append(trail(game, 50, "hare"))
            disturb()
        return np.vstack([*trails, trail(game, 20, "hare")]).tolist(), game.snapshot()

    game, kept, keeps_on = yard(write, tmp_path, legs=legs), [], cruising.Walker.keeps_on
    monkeypatch.setattr(
        cruising.Walker, "keeps_on", lambda *all: kept.append(keeps_on(*all)) or kept[-1]
    )
    warm = disturbed(game)
    assert sum(kept) > 120
    monkeypatch.setattr(cruising.Walker, "keeps_on", lambda *_: False)
    assert warm == disturbed(Game(game.settings, game.folder))


def test_chasers_review_their_routes_ten_times_a_second_and_keep_out_of_the_wall(
    write, tmp_path, monkeypatch
):
    game, looks = yard(write, tmp_path, hounds=3), []
    for name in "route", "is_clear":
        ask = getattr(PathMap, name)
        monkeypatch.setattr(PathMap, name, lambda *a, ask=ask, **k: looks.append(1) or ask(*a, **k))
    ground = game.world.path_map()
    for _ in range(120):
        game.step()
        assert all(ground.weight(where(game, f"pack/hound{n}")) == 1 for n in range(3))
    assert 20 < len(looks) < 3 * 120 / 3


@pytest.mark.parametrize("ticks", range(1, 8))
def test_a_goal_that_steps_aside_and_back_is_reached_where_it_is(ticks):
    ground, trip, here = PathMap(np.zeros((20, 20), np.uint8)), Trip(), Vec3(0)
    goal, end = Vec3(5, 0, 0), None
    for tick in range(60):
        now = goal + Vec3(0, 0, 0.3) * (0 < tick <= ticks)
        if (there := trip.carry_on(ground, here, now, 0.1, 0.0, False, 6)) is None:
            there, end = trip.walk(ground, here, now, 0.1, 0.0, False)
        here = there
        if end:
            break
    assert (here, end) == (goal, "arrived")


def test_a_sign_is_aimed_as_the_general_motion_would(write, tmp_path, monkeypatch):
    def aimed(game):
        pack = game.world.find("pack")
        pack.rotation, pack.scale = from_euler(Vec3(0, 20, 0)), Vec3(1.1, 1.1, 1.1)
        upright = trail(game, 90, "pack/hound0/sign0")
        pack.rotation = from_euler(Vec3(5, 20, 0))
        return np.vstack([upright, trail(game, 5, "pack/hound0/sign0")])

    quick = aimed(game := yard(write, tmp_path, hounds=1))
    monkeypatch.setattr(batches, "aim_all", lambda _, sights, *__: range(len(sights)))
    assert quick == pytest.approx(aimed(Game(game.settings, game.folder)), abs=1e-4)
    assert np.ptp(quick[:, 3]) > 0.2


def test_a_scrum_stays_apart_and_goes_on_from_any_save_with_cold_caches(write, tmp_path):
    game, saves = yard(write, tmp_path, hounds=6), []
    walkers, gaps = ["hare", *(f"pack/hound{n}" for n in range(6))], []
    for _ in range(12):
        saves.append(through_json(game.snapshot()))
        for _ in range(19):
            game.step()
            places = [where(game, each) for each in walkers]
            gaps.append(min(itertools.starmap(distance, itertools.combinations(places, 2))))
    radius = game.world.find("hare/legs").part.radius
    assert min(gaps) == pytest.approx(2 * radius, rel=0.1)
    assert distance(where(game, "crate2"), Vec3(3, 0.3, 4.8)) > 0.2
    for saved, later in itertools.pairwise(saves):
        cold = Game(game.settings, game.folder)
        cold.restore(saved)
        for _ in range(19):
            cold.step()
        assert through_json(cold.snapshot()) == later


def test_a_modifier_at_rest_does_no_work_until_what_it_reads_changes(write, monkeypatch):
    tie = {"type": "scene.follow", "target": "b", "offset": [0, 1, 0], "smoothing": 0.05}
    game = game_of(write, {"a": thing("tie"), "tie": tie, "b": thing(position=[3, 0, 0])})
    game.advance(0.1)
    with monkeypatch.context() as patch:
        patch.setattr(batches, "Move", None)
        game.advance(0.1)
    for moved in "ab":
        game.world.find(moved).position = Vec3(9, 0, 0)
        game.advance(1)
        assert distance(where(game, "a"), where(game, "b") + Vec3(0, 1, 0)) < 1e-4
