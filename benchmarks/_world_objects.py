"""Moving many objects, beside Panda3D's nodes, and the tick of a game with many still ones."""

import itertools
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import panda3d.core
from _measure import Scorecard, Times

from wirework.compiler import load_game
from wirework.runtime import Game, World

core: Any = panda3d.core  # a compiled module, with no types

MOVED = 10_000
FEW, MANY = 1_000, 100_000

ROCK = 'kind = "scene"\n[nodes.rock]\ntype = "scene.object"\nmodel = "rock.obj"\n'
PATROL = """kind = "activity"
[nodes.go]
type = "on.start"
then = { to = "walk" }
[nodes.walk]
type = "move.patrol"
points = [[0, 0, 0], [40, 0, 0], [40, 0, 40]]
"""
WALKER = """kind = "scene"
[nodes.walker]
type = "scene.object"
tags = ["walker"]
children = ["legs", "load"]
[nodes.legs]
type = "patrol.graph.toml"
[nodes.load]
type = "rock.scene.toml"
"""
FIELD = """kind = "scene"
[nodes.rocks]
type = "rock.scene.toml"
table = "rocks.csv"
[nodes.walker]
type = "walker.scene.toml"
"""


def moving(card: Scorecard, folder: Path) -> None:
    """The goal is for objects with no parent that keep their rotation. Two harder cases follow."""
    what = f"moving {MOVED:,} objects, times as fast as Panda3D"
    ratio, detail = _race(is_grouped=False, turns=False)
    card.add(what, ratio, ">=", 50, detail)
    card.note("the same, under a parent that is turned", *_race(is_grouped=True, turns=False))
    card.note("the same, and turning each too", *_race(is_grouped=True, turns=True))


def _race(*, is_grouped: bool, turns: bool) -> tuple[float, str]:
    """Each side gets new poses in the form that suits it, and updates its world matrices."""
    random = np.random.default_rng(0)
    places = random.uniform(-100, 100, (2, MOVED, 3)).astype(np.float32)
    spins = random.normal(size=(2, MOVED, 4)).astype(np.float32)
    spins /= np.linalg.norm(spins, axis=2, keepdims=True)
    quats = [[core.Quat(w, x, y, z) for x, y, z, w in frame] for frame in spins.tolist()]
    points = [[core.Point3(*each) for each in frame] for frame in places.tolist()]

    world, root = World(), core.NodePath("root")
    group, holder = None, root
    if is_grouped:
        group, holder = world.add("group"), root.attach_new_node("group")
        world.set_poses([group.index], position=places[0, 0], rotation=spins[0, 0])
        holder.set_pos_quat(points[0][0], quats[0][0])
    rows = np.array([world.add(f"o{number}", group).index for number in range(MOVED)])
    world.set_poses(rows, rotation=spins[0])
    nodes = [holder.attach_new_node(f"o{number}") for number in range(MOVED)]
    for node, quat in zip(nodes, quats[0], strict=True):
        node.set_quat(quat)
    our_frames, their_frames = itertools.cycle(range(2)), itertools.cycle(range(2))

    def ours() -> Any:
        frame = next(our_frames)
        world.begin_tick()
        world.set_poses(rows, position=places[frame], rotation=spins[frame] if turns else None)
        return world.matrices()

    def panda() -> list[Any]:
        frame = next(their_frames)
        if turns:
            for node, point, quat in zip(nodes, points[frame], quats[frame], strict=True):
                node.set_pos_quat(point, quat)
        else:
            for node, point in zip(nodes, points[frame], strict=True):
                node.set_pos(point)
        # Asking each for its net transform takes Panda3D longer than this.
        if is_grouped:
            above = holder.get_mat()
            return [node.get_mat() * above for node in nodes]
        return [node.get_mat() for node in nodes]

    for _ in places:
        # Panda3D's matrices act on row vectors.
        theirs = np.array([np.asarray(each) for each in panda()]).transpose(0, 2, 1)
        assert np.allclose(ours()[rows], theirs, atol=1e-3)

    times = Times({"ours": (ours, 50), "panda": (panda, 2)}, rounds=15)
    detail = f"{times.of('ours') * 1e3:.3f} ms against {times.of('panda') * 1e3:.1f} ms"
    return times.ratio("panda", "ours"), detail


def still(card: Scorecard, folder: Path) -> None:
    """One walker has the world's arrays change in each tick. More would hide a pass over them."""
    few = _field(folder / "few", FEW)
    began = time.process_time()
    many = _field(folder / "many", MANY)
    built = time.process_time()
    many = load_game(folder / "many")
    loaded = time.process_time()

    def with_matrices(game: Game) -> None:
        game.step()
        game.world.matrices(0.5)
        game.world.shown()

    def with_a_copy(game: Game) -> None:
        game.step()
        game.world.poses[: len(game.world.objects)].copy()

    def race(run: Callable[[Game], None]) -> tuple[float, str]:
        times = Times({"few": (partial(run, few), 50), "many": (partial(run, many), 50)}, rounds=21)
        detail = f"{times.of('many') * 1e3:.3f} ms against {times.of('few') * 1e3:.3f} ms"
        return times.ratio("many", "few"), detail

    def goal(label: str, run: Callable[[Game], None]) -> None:
        ratio, detail = race(run)
        card.add(f"{label}, {MANY:,} still objects over {FEW:,}", ratio, "<=", 2, detail)

    for game in (few, many):
        with_matrices(game)
    goal("a tick with a walker", Game.step)
    goal("with its matrices", with_matrices)
    card.note("a control, in which the tick copies each pose", *race(with_a_copy))
    ends = [game.world.position(game.world.tagged("walker")[0]) for game in (few, many)]
    assert ends[0] == ends[1] and ends[0].x > 1 and len(many.world.objects) > MANY
    for game in (few, many):
        game.destroy("walker")
    goal("a tick with no walker", Game.step)
    card.note("seconds to compile that scene and start it", built - began, "")
    card.note("seconds to start it again", loaded - built, "")


def _field(folder: Path, rocks: int) -> Game:
    places = np.random.default_rng(0).uniform(-500, 500, (rocks, 2)).tolist()
    files = {
        "wirework.toml": 'scene = "field.scene.toml"',
        "field.scene.toml": FIELD,
        "rock.scene.toml": ROCK,
        "walker.scene.toml": WALKER,
        "patrol.graph.toml": PATROL,
        "rock.obj": "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n",
        "rocks.csv": "position.x,position.z\n" + "".join(f"{x:.2f},{z:.2f}\n" for x, z in places),
    }
    folder.mkdir()
    for name, text in files.items():
        (folder / name).write_text(text, "utf-8")
    return load_game(folder)


PARTS = (moving, still)
