"""Finds the objects that have both a lightmap and radiance transfer."""

import contextlib

from ....graphs import GraphError
from ....nodes.library.scene import place_object
from ....nodes.library.scene_baked import place_lightmap
from ....nodes.library.scene_harmonics import place_transfer
from ....runtime.assets import AssetError
from ...dataflow import Dataflow
from ...report import Problem
from .placed import Placed, placed_in


def check_lightmaps(flow: Dataflow) -> None:
    """Reports to the job."""
    scene = flow.job.unit
    transfers = _shown(flow, place_transfer)
    for baked in _shown(flow, place_lightmap) if transfers else ():
        from ....runtime.baked.whereabouts import reading_of

        objects = {each.path for each in placed_in(scene, lambda e: e.definition is place_object)}
        mapped = set(reading_of(_paths_in(flow, baked), baked.path, objects.__contains__).paths)
        for each in (each for each in transfers if each.parent in mapped):
            file = baked.values["lightmap"]
            message = (
                f"{each.parent!r} has both radiance transfer and a place in {file!r}, and can take "
                f"only one. Remove {each.path!r}. Or list the object in the bake's `leave_out`, "
                f"delete {file!r}, and bake again."
            )
            flow.job.report.error(flow.nodes[each.node].node.location, message)


def _shown(flow: Dataflow, definition: object) -> list[Placed]:
    every = placed_in(flow.job.unit, lambda each: each.definition is definition)
    return [each for each in every if each.values["visible"]]


def _paths_in(flow: Dataflow, baked: Placed) -> list[str]:
    """None while the file is yet to be baked. A damaged one is reported when it is drawn."""
    from ....runtime.baked.lightmaps import read_lightmap

    files, user = flow.job.files, flow.job.graph.path
    try:
        path = files.find(baked.values["lightmap"] or "", user)
        with contextlib.suppress(GraphError):  # a large one is past the compiler's limit
            files.content(path, user)  # so that the next bake has this checked again
        return [each.path for each in read_lightmap(path).objects]
    except (AssetError, Problem):
        return []
