"""Portals in a building of 100 furnished offices, through the stock forward pipeline."""

from pathlib import Path

import _scenes_building as building
import numpy as np
from _measure import Scorecard

from wirework.compiler import load_game
from wirework.runtime.maths import Vec3, from_euler
from wirework.runtime.render import Quality, Renderer
from wirework.runtime.render.meter import measure

SIZE, CAMERAS = (640, 360), 8
TIERS: tuple[Quality, ...] = "high", "low"
NODE = "visibility/portals"
OVER = {"nothing": (NODE, "visibility/frustum"), "frustum": (NODE,)}


def offices(card: Scorecard, folder: Path) -> None:
    """Each camera is new to the portals, and must get the same picture with them as without."""
    floor, game = building.write(folder), load_game(folder)
    camera, random, views = game.world.find("camera"), np.random.default_rng(0), []
    assert camera is not None
    stands = random.choice(floor.stands, CAMERAS, replace=False).tolist()
    for (x, z), yaw in zip(stands, random.uniform(0, 360, CAMERAS).tolist(), strict=True):
        camera.position, camera.rotation = Vec3(x, 1.6, z), from_euler(Vec3(-8, yaw, 0))
        views.append(game.view())
    for tier in TIERS:
        with Renderer(game.settings.pipeline(), folder, SIZE, quality=tier) as renderer:
            readings = measure(renderer, views, *OVER.values(), moving=True)
            assert renderer.fault is None
        for way, each in zip(OVER, readings, strict=True):
            assert each.worst_loss == each.unsteady == 0, each
            what = f"portals' efficiency over {way}, at {tier}"
            detail = (
                f"{1e3 * each.plain_seconds:.0f} ms to {1e3 * each.own_seconds:.1f} + "
                f"{1e3 * each.simplified_seconds:.0f}; {each.plain_triangles / 1e6:.1f} M "
                f"triangles to {each.triangles / 1e6:.2f}"
            )
            if (way, tier) == ("nothing", "high"):
                card.add(what, each.efficiency, ">=", 5, detail)
            else:
                card.note(what, each.efficiency, detail)


PARTS = [offices]
