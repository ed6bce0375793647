"""Portals in a building of 100 furnished offices, through the stock forward pipeline."""

import time
from pathlib import Path

import _scenes_building as building
import numpy as np
from _measure import Scorecard

from wirework.compiler import load_game
from wirework.runtime.maths import Vec3, from_euler
from wirework.runtime.render import Quality, Renderer

SIZE, CAMERAS = (640, 360), 8
NODE = "visibility/portals"
SKIPPED = {"portals": (), "frustum": (NODE,), "nothing": (NODE, "visibility/frustum")}


def offices(card: Scorecard, folder: Path) -> None:
    """At the default tier, and at the lowest."""
    _compare(card, folder, ("high", "low"), is_fine=False)


def finer_offices(card: Scorecard, folder: Path) -> None:
    """What portals save grows with the furniture's triangles, and what is left hardly does."""
    _compare(card, folder, ("high",), is_fine=True)


def _compare(card: Scorecard, folder: Path, tiers: tuple[Quality, ...], *, is_fine: bool) -> None:
    """Each camera is new to the portals, and all three ways must give it the same picture."""
    floor, game = building.write(folder, is_fine=is_fine), load_game(folder)
    camera, random = game.world.find("camera"), np.random.default_rng(0)
    assert camera is not None
    stands = random.choice(floor.stands, CAMERAS, replace=False).tolist()
    yaws = random.uniform(0, 360, CAMERAS).tolist()
    for tier in tiers:
        frames: dict[str, list[tuple[float, float, int]]] = {way: [] for way in SKIPPED}
        with Renderer(game.settings.pipeline(), folder, SIZE, quality=tier) as renderer:
            renderer.skips_unchanged = False
            renderer.draw(game.view())  # which compiles shaders, and finds each object's regions
            renderer.read()
            for (x, z), yaw in zip(stands, yaws, strict=True):
                camera.position, camera.rotation = Vec3(x, 1.6, z), from_euler(Vec3(-8, yaw, 0))
                pictures = []
                for way, renderer.skipped in SKIPPED.items():
                    began = time.process_time()
                    renderer.draw(game.view())
                    pictures.append(renderer.read())
                    spent, costs = time.process_time() - began, renderer.costs
                    triangles = sum(each.triangles for each in costs.values())
                    frames[way].append((spent, costs[NODE].seconds, triangles))
                assert all(np.array_equal(pictures[0], each) for each in pictures), (x, z, yaw)
            assert renderer.fault is None
        means = {way: np.mean(each, axis=0).tolist() for way, each in frames.items()}
        ours, own, drawn = means["portals"]
        for way in ("nothing", "frustum"):
            theirs, _, triangles = means[way]
            what = f"portals' efficiency over {way}, at {tier}" + ", finer" * is_fine
            detail = (
                f"{1e3 * theirs:.0f} ms to {1e3 * ours:.0f}, of which the node's own is "
                f"{1e3 * own:.1f}; {triangles / 1e6:.1f} M triangles to {drawn / 1e6:.2f}"
            )
            if (way, tier) == ("nothing", "high") and not is_fine:
                card.add(what, theirs / ours, ">=", 5, detail)
            else:
                card.note(what, theirs / ours, detail)


PARTS = [offices, finer_offices]
