"""Finds the faults of a scene's terrains, which would otherwise show only as the game starts."""

import functools
from pathlib import PurePosixPath

from ....graphs import GraphError
from ....nodes.library import heights
from ....nodes.library.scene_terrain import place_on_ground, place_terrain, place_terrain_layer
from ....runtime.assets.files import Fault
from ....runtime.terrain.layers import MAX_LAYERS
from ...dataflow import Dataflow
from ...dataflow.binding import Bound, setting_of
from ...report import Problem
from .contents import contents_of, prefab_of

_IMAGES = {
    heights.image: ("file",),
    place_terrain: ("image", "sculpt"),
    place_terrain_layer: ("paint",),
}
_RULES = "lowest", "highest", "flattest", "steepest", "mask", "paint_only"


def check_terrains(flow: Dataflow) -> None:
    """Reports to the job."""
    report, contents = flow.job.report, contents_of(flow.job.unit)
    counts: dict[str | None, int] = {}
    for name, inner in contents.nodes.items():
        bound, definition, values = flow.nodes[name], inner.type.definition, inner.values
        is_loose = inner.parent is None and name != contents.root  # a root gets one from its placer
        if definition is place_terrain and "heights" in values and values.get("image"):
            message = "it has `heights` too. To use both, wire a heights.image to a heights.mix."
            report.error(bound.at("image"), message)
        elif definition is place_on_ground and values.get("stands") == "parent" and is_loose:
            report.error(bound.at("stands"), "it has no parent. List it in an object's `children`.")
        elif definition is place_terrain_layer:
            above = contents.nodes[inner.parent].type if inner.parent else None
            count = counts[inner.parent] = counts.get(inner.parent, 0) + 1
            is_terrain = above is not None and above.definition is place_terrain
            if is_loose or (above and not is_terrain and not prefab_of(above)):
                message = "it covers nothing. List it in the `children` of a scene.terrain."
                report.error(bound.node.location, message)
            elif count > MAX_LAYERS:
                report.error(bound.node.location, f"a terrain has {MAX_LAYERS} layers at most.")
            elif count == 1 and is_terrain and (ruled := [e for e in _RULES if e in bound.keys]):
                message = "the first layer lies everywhere, under the others. List another first."
                report.warning(bound.at(ruled[0]), message)
    for bound in flow.nodes.values():
        for port in next((v for k, v in _IMAGES.items() if k is bound.type.definition), ()):
            with report.catching(bound.at(port), f"port {port!r}: "):
                _check_image(flow, bound, port)


def _check_image(flow: Dataflow, bound: Bound, port: str) -> None:
    if not (image := setting_of(bound, port)):
        return
    files, user = flow.job.files, flow.job.graph.path
    try:
        content = files.content(files.find(image, user), user)
    except GraphError:
        return  # a large one is past the compiler's limit for a file, but not the game's
    if content is not None and (fault := _fault_in(content, PurePosixPath(image).suffix.lower())):
        raise Problem(f"{image!r}: {fault}.")


@functools.lru_cache(maxsize=12)  # the studio compiles a scene at each edit
def _fault_in(content: bytes, suffix: str) -> str | None:
    from ....runtime.terrain.images import decode_levels

    try:
        decode_levels(content, suffix)
    except Fault as fault:
        return str(fault)
    return None
