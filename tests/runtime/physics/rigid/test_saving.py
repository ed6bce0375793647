"""Snapshots: exact with rapier's cache, and close without it."""

import pickle

import pytest

from support.games import game_of, thing
from support.graphs import through_json, toml
from support.solids import FLOOR, ask, ball, crate, group, joint, near, playing, walk, walker, where
from wirework.runtime import SnapshotError, Vec3
from wirework.runtime.physics.rigid import saving, threads


def heap(size=1):
    crates = {
        f"c{n}": crate((n % 3 * 0.7, 1 + n, n % 2 * 0.4), (size, 1, 1), rotation=(n * 9, n * 20, 0))
        for n in range(16)
    }
    hinge = {"hinge": joint(kind="hinge", position=(-1, 0, 0), speed=90)}
    return playing(
        floor=FLOOR,
        heap=group(rotation=(0, 30, 0), **crates),
        door=crate((3, 1.1, 0), (2, 2, 0.1), children=hinge),
        lift=crate((-9, 0, 0), motion="kinematic", velocity=(0, 0.3, 0)),
        rider=walker((-9, 0.5, 0)),
        it=walker((-4, 0, 0)),
    )


def story(game):
    """It has destroys, a teleport, contacts, and moves that physics has yet to see."""
    walk(game, 0.5, it=(3, 0, 0.2))
    game.destroy("heap/c2")
    ask(game, "set_kinematic", "heap/c4", False)
    ask(game, "teleport", "heap/c9", Vec3(0, 4, 0))
    walk(game, 0.5, it=(3, 0, 0))
    asked = ask(game, "contacts", "heap/c0"), ask(game, "acceleration", "heap/c15")
    return asked, game.snapshot()


@pytest.mark.parametrize("ticks", [0, 1, 70])
def test_a_restored_run_is_identical_here_and_in_a_new_game(ticks):
    game = heap()
    with game.world._asked_by("graph"):  # so that its contacts are saved
        ask(game, "contacts", "heap/c0")
    walk(game, ticks / 60, it=(1, 0, 0))
    game.destroy("heap/c1")
    ask(game, "teleport", "heap/c5", Vec3(1, 3, 0), True)
    ask(game, "set_solid", "heap/c3", False)
    ask(game, "set_kinematic", "heap/c4", True)
    ask(game, "drive_joint", "door/hinge", -40, None)
    ask(game, "move", "it", where(game, "it") + Vec3(0, 0, 0.1))
    ask(game, "move", "heap/c7", Vec3(0, 5, 1))
    saved = through_json(game.snapshot())
    expected = story(game)
    for other in (game, heap()):
        other.restore(saved)
        assert through_json(other.snapshot()) == saved
        assert story(other) == expected


def test_a_joint_that_lost_its_body_stays_cut():
    game = heap()
    game.destroy("door/body")
    saved, other = through_json(game.snapshot()), heap()
    other.restore(saved)
    assert story(other) == story(game)


def test_taking_snapshots_changes_nothing():
    plain, watched = heap(), heap()
    for _ in range(5):
        plain.advance(0.2)
        watched.advance(0.2)
        watched.snapshot()
    assert plain.snapshot() == watched.snapshot()


def test_the_threads_that_step_it_change_nothing(monkeypatch):
    ends = {}
    for many in (0, 1000):
        monkeypatch.setattr(threads, "_FEW", many)
        monkeypatch.setattr(threads, "_MANY", many)
        game = heap()
        game.advance(1)
        ends[many] = game.snapshot()["objects"]
        assert game.world._rigid()._assembly.threads._has_pool == (many == 0)
    assert ends[0] == ends[1000]


def test_it_is_identical_across_spawns(write):
    parts = {"body": {"type": "scene.body"}, "shape": {"type": "scene.collider"}}
    write("box.scene.toml", toml("scene", nodes={"box": thing(*parts), **parts}))
    rain = {
        "often": {"type": "on.every", "seconds": 0.1, "then": {"to": "drop"}},
        "drop": {"type": "object.spawn", "prefab": "box.scene.toml", "position": [0.1, 2, 0]},
    }
    write("rain.graph.toml", toml("activity", nodes=rain))
    floor = {"type": "scene.collider", "size": [50, 1, 50]}
    nodes = {"sky": thing("rain"), "rain": {"type": "rain.graph.toml"}, "floor": floor}
    game = game_of(write, nodes)
    game.advance(1)
    game.destroy("box.2")
    game.spawn("box.scene.toml", Vec3(0, 3, 0.2))
    saved = through_json(game.snapshot())

    def rest(game):
        game.advance(0.5)
        game.destroy("box.4")
        game.advance(0.5)
        return game.snapshot()

    expected = rest(game)
    assert len(expected["systems"]["bodies"]["bodies"]) > 15
    for other in (game, game_of(write, nodes)):
        other.restore(saved)
        assert rest(other) == expected


class _Trap:
    def __reduce__(self):
        return pytest.fail, ("it was unpickled",)


def test_rapier_does_not_unpickle():
    with pytest.raises(saving.rapier.SerializationError):
        saving.rapier.PhysicsWorld.restore(pickle.dumps(_Trap()))


@pytest.mark.parametrize("fault", ["missing", "cut", "odd", "handles", "version", "scene"])
def test_a_cache_that_does_not_fit_is_ignored(fault, monkeypatch):
    game = heap()
    game.advance(0.4)
    saved = through_json(game.snapshot())
    game.advance(0.3)
    bodies, other = saved["systems"]["bodies"], heap(1.01 if fault == "scene" else 1)
    if fault == "missing":
        del bodies["cache"]
    elif fault == "cut":
        bodies["cache"]["world"] = bodies["cache"]["world"][:999]
    elif fault == "odd":
        bodies["cache"] = [1, "é"]
    elif fault == "handles":
        bodies["cache"]["handles"].reverse()
    elif fault == "version":
        monkeypatch.setattr(saving.rapier, "__version__", "9.9")
    monkeypatch.setattr(saving.zlib, "decompress", lambda _: pytest.fail("it was read"))
    other.restore(saved)
    other.advance(0.3)
    for path in ("heap/c15", "door", "lift", "rider"):
        assert where(other, path) in near(*where(game, path), within=0.02)


def test_an_edited_save_wins_over_its_cache():
    game = playing(it=ball((0, 0, 0), gravity_scale=0))
    saved = through_json(game.snapshot())
    saved["systems"]["bodies"]["bodies"]["it"]["velocity"] = [2, 0, 0]
    game.restore(saved)
    game.advance(1)
    assert where(game, "it") in near(2, 0, 0)


@pytest.mark.parametrize(
    "edit", [{"format": 2}, {"bodies": {"it": {"velocity": [1e39, 0, 0]}}}, {"bodies": []}]
)
def test_a_damaged_save_is_refused_and_changes_nothing(edit):
    game = playing(it=ball((0, 0, 0)))
    saved = through_json(game.snapshot())
    saved["systems"]["bodies"] |= edit
    game.advance(0.5)
    before = game.snapshot()
    with pytest.raises(SnapshotError, match="the bodies"):
        game.restore(saved)
    assert game.snapshot() == before
