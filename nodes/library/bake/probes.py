"""Nodes that bake the light at points in the air. See docs/baked-probes.md."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import numpy as np

from ....runtime.baked.probes import ProbeGrid, grid_bytes
from ....runtime.baked.probes_reflections import ProbeMaps, Reflections, reflections_bytes
from ... import Range, Unit, Vec3
from ...baking import BakeError, Result, Work, bake_node
from ...baking.harmonics.grids import cells_in, probe_grid
from ...baking.harmonics.reflections import prefiltered, traced_panorama
from ...baking.stage import Stage
from ...baking.stage.stages import ASIDE
from ...baking.tracing import Lighting, Tracer

Bounces = Annotated[int, Range(0, 64), "How many surfaces light may meet on its way."]
Corner = Annotated[Vec3 | None, Unit("m"), "A corner of its box. By default, the stage's."]

_ANCHORS = 64  # at most
_DARK = "nothing lights the stage, so the result is black. Add a light, or a bake.environment"


@bake_node("bake.light_probes", revision=2, ignores=ASIDE)
def light_probes(
    work: Work,
    stage: Stage,
    low: Corner = None,
    high: Corner = None,
    spacing: Annotated[
        float | None, Range(1e-6), Unit("m"), "At most. By default, 1/12 of the longest side."
    ] = None,
    samples: Annotated[int, Range(16, 1 << 20), "Rays from each probe."] = 1024,
    bounces: Bounces = 4,
) -> ProbeGrid:
    """The light from all round in each cell of a box, for things that move through it."""
    corners = stage.corners()
    if not len(corners) and (low is None or high is None):
        raise BakeError("the stage has no models to fit the box to. Give `low` and `high`")
    ends = (
        corners.min(axis=0) if low is None else low,
        corners.max(axis=0) if high is None else high,
    )
    box = np.array([tuple(each) for each in ends], np.float32)
    counts = cells_in(box, spacing)
    if stage.is_dark:
        work.warn(_DARK)
    grid = probe_grid(work, Tracer(stage), box, counts, samples, bounces)
    named = [each for each in stage.props if each.source]
    anchors = named[:: len(named) // _ANCHORS + 1]
    return replace(grid, anchors={each.path: each.matrix for each in anchors})


@bake_node("bake.save_light_probes")
def save_light_probes(probes: ProbeGrid, file: Annotated[str, Result(".probes")]) -> None:
    """Writes a file for `scene.light_probes`."""
    Path(file).write_bytes(grid_bytes(probes))


@bake_node("bake.reflections", revision=2, ignores=ASIDE - {"probes"})
def reflections(
    work: Work,
    stage: Stage,
    samples: Annotated[int, Range(1, 1 << 16), "Rays through each pixel."] = 32,
    bounces: Bounces = 4,
) -> Reflections:
    """What each `scene.probe` sees, with bounced light, blurred for every roughness."""
    if not (count := len(stage.probes)):
        raise BakeError("the stage has no scene.probe that stays still. Add one to its scene")
    if stage.is_dark:
        work.warn(_DARK)
    lighting, maps = Lighting(Tracer(stage)), {}
    for number, spot in enumerate(stage.probes):
        own, position = (
            work.part(number / count, (number + 1) / count, spot.path),
            spot.matrix[:3, 3],
        )
        lens = position, spot.near, 4 * spot.resolution
        panorama = traced_panorama(own, lighting, *lens, samples, bounces)
        maps[spot.path] = ProbeMaps(spot.matrix, prefiltered(panorama))
    return Reflections(maps)


@bake_node("bake.save_reflections")
def save_reflections(
    reflections: Reflections, file: Annotated[str, Result(".reflections")]
) -> None:
    """Writes a file for the `baked` port of `scene.probe`."""
    Path(file).write_bytes(reflections_bytes(reflections))
