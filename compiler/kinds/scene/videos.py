"""Checks that each video has something to show on."""

from ....nodes.library.scene_video import place_video
from ...dataflow import Dataflow
from .contents import contents_of
from .crowds import is_crowd
from .materials import check_material_name


def check_videos(flow: Dataflow) -> None:
    """Reports to the job."""
    report, nodes = flow.job.report, contents_of(flow.job.unit).nodes
    for name, inner in nodes.items():
        if inner.type.definition is not place_video or inner.values.get("shows") is False:
            continue
        parent = nodes[inner.parent] if inner.parent and not is_crowd(flow, inner.parent) else None
        family = [each for each in nodes.values() if each.parent == inner.parent]
        if inner.parent and parent and (parent.prefab or "model" in parent.values or family[1:]):
            with report.catching(("nodes", name)):
                check_material_name(flow, name, inner.parent, inner.values.get("material"))
        else:
            advice = "List it in the `children` of an object with a model, or set `shows = false`."
            report.warning(("nodes", name), f"it shows on nothing. {advice}")
