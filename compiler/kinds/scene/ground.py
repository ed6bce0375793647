"""Checks a scene's path map, which would otherwise fail only as the game starts."""

from collections.abc import Sequence

from ....graphs import GraphError
from ....nodes.library.scene import place_path_map
from ....runtime.paths.surveys import size_fault
from ...dataflow import Dataflow
from ...dataflow.binding import Bound, setting_of
from ...dataflow.values import is_computed
from ...report import Problem
from .images import fault_in


def check_path_maps(flow: Dataflow, placed: Sequence[str]) -> None:
    """Reports to the job."""
    report = flow.job.report
    maps = [flow.nodes[n] for n in placed if flow.nodes[n].type.definition is place_path_map]
    for bound in maps[1:]:
        message = f"a scene has one path map, and {maps[0].name!r} is that. Remove or bypass one."
        report.error(bound.node.location, message)
    for bound in maps[:1]:
        with report.catching(bound.at("image"), "port 'image': "):
            _check_image(flow, bound)
        with report.catching(bound.at("pixel")):
            _check_survey(bound)


def _check_survey(bound: Bound) -> None:
    ports = "image", "width", "pixel"
    if not any(is_computed(bound.keys.get(each)) for each in ports):
        image, width, pixel = (setting_of(bound, each) for each in ports)
        if not image and (fault := size_fault(width, pixel)):
            raise Problem(f"{fault}.")


def _check_image(flow: Dataflow, bound: Bound) -> None:
    if not (image := setting_of(bound, "image")):
        return
    files, user = flow.job.files, flow.job.graph.path
    try:
        content = files.content(files.find(image, user), user)
    except GraphError:
        return  # a large BMP is past the compiler's limit for a file, but not the game's
    from ....runtime.paths.images import decode_pixels

    if content is not None and (fault := fault_in(content, decode_pixels)):
        raise Problem(f"{image!r}: {fault}.")
