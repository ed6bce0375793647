"""Point masses: their spatial index beside scipy's cKDTree, and their whole tick."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from _measure import Scorecard, Times
from scipy.spatial import cKDTree  # pyright: ignore[reportAttributeAccessIssue]

from wirework.compiler import load_game
from wirework.runtime import Game
from wirework.runtime.physics.masses.grid import touching_pairs

COUNT, RADIUS = 10_000, 0.5
# The sides of the cubes that they are strewn in. They fill 8% of one, and 34% of the other.
SIDES = {"sparse": 40.0, "dense": 25.0}
TANK = 6.0


def pairs(card: Scorecard, folder: Path) -> None:
    """Each side builds its index anew, and gives an array of pairs."""
    for name, side in SIDES.items():
        _pairs(card, name, np.random.default_rng(0).uniform(0, side, (COUNT, 3)))


def _pairs(card: Scorecard, name: str, centres: np.ndarray) -> None:
    radii = np.full(COUNT, RADIUS)

    def tree(**options: Any) -> np.ndarray:
        return cKDTree(centres, **options).query_pairs(2 * RADIUS, output_type="ndarray")

    rivals = {
        "grid": (lambda: touching_pairs(centres, radii), 10),
        "balanced": (tree, 2),
        "unbalanced": (lambda: tree(balanced_tree=False, compact_nodes=False), 2),
        "with small leaves": (lambda: tree(balanced_tree=False, leafsize=8), 2),
    }
    ours, *theirs = (sorted(np.sort(run()).tolist()) for run, _ in rivals.values())
    if not ours or any(each != ours for each in theirs):
        raise AssertionError("the grid and cKDTree find different pairs")
    times = Times(rivals, rounds=31)
    best = min(list(rivals)[1:], key=times.of)
    detail = (
        f"{times.of('grid') * 1e3:.2f} ms, against {times.of(best) * 1e3:.2f} {best}; "
        f"{len(ours):,} pairs"
    )
    what = f"touching pairs of 10,000, {name}: cKDTree / ours"
    card.add(what, times.ratio(best, "grid"), ">=", 4, detail)


def ticks(card: Scorecard, folder: Path) -> None:
    """A game's whole tick, from a scene file."""
    gas = {"size": [8, 8, 8], "velocity_spread": [2, 2, 2], "bounce": 1, "friction": 0}
    game = _game(folder / "gas", {"position": [0, 5, 0], **gas}, has_tank=False)
    _time(card, game, "a tick of 10,000 point masses that fly, in ms", after=0.05)
    pour = {"size": [5, 10, 5], "position": [0, 8, 0], "bounce": 0.3, "radius_spread": 0.1}
    game = _game(folder / "pour", pour, has_tank=True)
    _time(card, game, "likewise, in a heap a dozen deep", after=3)


def _time(card: Scorecard, game: Game, what: str, after: float) -> None:
    game.advance(after)
    times = Times({"tick": (game.step, 2)}, rounds=15)
    card.note(what, times.of("tick") * 1e3, "")


def _game(folder: Path, balls: dict[str, object], *, has_tank: bool) -> Game:
    nodes = {"balls": {"type": "scene.point_masses", "count": COUNT, **balls}}
    if has_tank:
        nodes["floor"] = {"type": "scene.collider", "size": [TANK, 0.1, TANK]}
        for name, x, z in ("north", 0, -1), ("south", 0, 1), ("east", 1, 0), ("west", -1, 0):
            size, place = (
                [0.1 if x else TANK, 9, 0.1 if z else TANK],
                [x * TANK / 2, 4, z * TANK / 2],
            )
            nodes[name] = {"type": "scene.collider", "size": size, "position": place}
    lines = ["format = 1", 'kind = "scene"']
    for name, keys in nodes.items():
        lines += [f"[nodes.{name}]", *(f"{key} = {json.dumps(each)}" for key, each in keys.items())]
    folder.mkdir()
    (folder / "main.scene.toml").write_text("\n".join(lines), "utf-8")
    (folder / "wirework.toml").write_text('scene = "main.scene.toml"', "utf-8")
    return load_game(folder)


PARTS = (pairs, ticks)
