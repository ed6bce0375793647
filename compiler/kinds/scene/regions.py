"""Warns of portals that join nothing, and of sealed regions."""

import numpy as np
from pyglm import glm

from ....nodes.library import scene_regions as library
from ....nodes.library.scene import place_object
from ....runtime.maths import Vec3, from_euler
from ....runtime.visibility import region_layout, regions
from ...dataflow import Dataflow
from ...units import Unit
from .contents import contents_of, prefab_of
from .placed import Placed, all_placed_in

_ZONES = {
    library.place_region: regions.Region,
    library.place_region_part: regions.RegionPart,
    library.place_portal: regions.Portal,
}


def check_regions(flow: Dataflow) -> None:
    """Reports to the job, unless something that only the game knows decides where they are."""
    if not _has_zones(unit := flow.job.unit):
        return
    steps: dict[str, list[Placed]] = {}  # a prefab's placing comes before its outer object
    for each in all_placed_in(unit):
        steps.setdefault(each.path, []).append(each)
    zones = []
    for *_, last in steps.values():
        if kind := _ZONES.get(last.type.definition):
            matrix, size = _matrix_of(last.path, steps), last.values["size"]
            if matrix is None or size is None:
                return
            zone = kind(tuple(Vec3(size)))
            zones.append(region_layout.Placed(zone, np.array(matrix.to_list()).T, last.path))
    for path, message in region_layout.Layout(zones).faults():
        node = steps[path][-1].node
        inside = f"{path}: " if prefab_of(flow.nodes[node].type) else ""
        flow.job.report.warning(flow.nodes[node].node.location, inside + message)


def _has_zones(scene: Unit) -> bool:
    return any(
        _has_zones(each.prefab) if each.prefab else each.type.definition in _ZONES
        for each in contents_of(scene).nodes.values()
    )


def _matrix_of(path: str, steps: dict[str, list[Placed]]) -> glm.mat4 | None:
    above = path.rpartition("/")[0]
    matrix = _matrix_of(above, steps) if above else glm.mat4()
    for each in steps.get(path, ()):
        is_plain = prefab_of(each.type) or each.type.definition in (place_object, *_ZONES)
        pose = [each.values.get(*port) for port in (("position", 0), ("rotation", 0), ("scale", 1))]
        if matrix is None or not is_plain or any(part is None for part in pose):
            return None
        position, angles, scale = map(Vec3, pose)
        matrix *= glm.translate(position) * glm.mat4_cast(from_euler(angles)) * glm.scale(scale)
    return matrix
