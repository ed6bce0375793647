"""Moving many objects, beside Panda3D's nodes, and the tick of a game with many still ones."""

import itertools
import time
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
FEW, MANY, WALKERS = 1_000, 100_000, 5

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
[nodes.walkers]
type = "walker.scene.toml"
table = "walkers.csv"
"""


def moving(card: Scorecard, folder: Path) -> None:
    """Each side gets new positions in the form that suits it, and updates its world matrices."""
    random = np.random.default_rng(0)
    frames = random.uniform(-100, 100, (2, MOVED, 3)).astype(np.float32)
    turns = random.normal(size=(MOVED, 4))
    turns /= np.linalg.norm(turns, axis=1, keepdims=True)

    world, root = World(), core.NodePath("root")
    rows = np.array([world.add(f"o{number}").index for number in range(MOVED)])
    world.set_poses(rows, rotation=turns)
    nodes = [root.attach_new_node(f"o{number}") for number in range(MOVED)]
    for node, (x, y, z, w) in zip(nodes, turns.tolist(), strict=True):
        node.set_quat(core.Quat(w, x, y, z))
    arrays = itertools.cycle(frames)
    points = itertools.cycle([[core.Point3(*each) for each in frame] for frame in frames.tolist()])

    def ours() -> Any:
        world.begin_tick()
        world.set_poses(rows, position=next(arrays))
        return world.matrices()

    def panda() -> list[Any]:
        for node, point in zip(nodes, next(points), strict=True):
            node.set_pos(point)
        # Their parent is at rest, so this is the world matrix, and Panda3D's quickest way to it.
        return [node.get_mat() for node in nodes]

    for _ in frames:
        # Panda3D's matrices act on row vectors.
        theirs = np.array([np.asarray(each) for each in panda()]).transpose(0, 2, 1)
        assert np.allclose(ours(), theirs, atol=1e-4)

    times = Times({"ours": (ours, 50), "panda": (panda, 2)}, rounds=15)
    detail = f"{times.of('ours') * 1e3:.3f} ms against {times.of('panda') * 1e3:.1f} ms"
    what = f"moving {MOVED:,} objects, times as fast as Panda3D"
    card.add(what, times.ratio("panda", "ours"), ">=", 50, detail)


def still(card: Scorecard, folder: Path) -> None:
    """A tick, and then the matrices and visibility that a picture would ask for."""
    few = _field(folder / "few", FEW)
    began = time.process_time()
    many = _field(folder / "many", MANY)
    built = time.process_time()
    many = load_game(folder / "many")
    loaded = time.process_time()

    def tick(game: Game) -> None:
        game.step()
        game.world.matrices(0.5)
        game.world.shown()

    for game in (few, many):
        tick(game)
    for label, run in {"a tick": Game.step, "with its matrices": tick}.items():
        work = {"few": (partial(run, few), 50), "many": (partial(run, many), 50)}
        times = Times(work, rounds=21)
        detail = f"{times.of('many') * 1e3:.3f} ms against {times.of('few') * 1e3:.3f} ms"
        what = f"{label}, {MANY:,} still objects over {FEW:,}"
        card.add(what, times.ratio("many", "few"), "<=", 2, detail)
    ends = [game.world.position(game.world.tagged("last")[0]) for game in (few, many)]
    assert ends[0] == ends[1] and ends[0].x > 1 and len(many.world.objects) > MANY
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
        "walkers.csv": "position.z,walker.tags\n"
        + "".join(f"{number},\n" for number in range(WALKERS - 1))
        + '9,"[""last""]"\n',
    }
    folder.mkdir()
    for name, text in files.items():
        (folder / name).write_text(text, "utf-8")
    return load_game(folder)


PARTS = (moving, still)
