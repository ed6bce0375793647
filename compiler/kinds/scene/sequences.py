"""Checks each sequence, whose faults would otherwise show only in the game."""

from ....nodes.library.sequence import place_mesh_sequence, place_texture_sequence
from ....runtime.assets.frames import Frames
from ....runtime.materials.graph import FROM_PIPELINE
from ...dataflow import Dataflow
from ...dataflow.frame_ports import check_frames
from ...report import Problem
from .contents import Inner, contents_of
from .crowds import is_crowd
from .materials import check_material_name

_OF_A_SHEET = "columns", "rows", "cells"


def check_sequences(flow: Dataflow) -> None:
    """Reports to the job."""
    job, swapped, nodes = flow.job, set[str](), contents_of(flow.job.unit).nodes
    for name, inner in nodes.items():
        if inner.type.definition not in (place_texture_sequence, place_mesh_sequence):
            continue
        values, sheet = inner.values, inner.values.get("sheet")
        with job.report.catching(("nodes", name)):
            if inner.parent is None or is_crowd(flow, inner.parent):
                raise Problem("it shows on nothing. List it in the `children` of a scene.object.")
            if bool(values.get("frames")) == bool(sheet):
                other = ", or else a `sheet`" * ("sheet" in inner.type.inputs)
                raise Problem(f"it needs `frames`, which names numbered files{other}.")
            if inner.type.definition is place_mesh_sequence:
                if inner.parent in swapped:
                    raise Problem(f"{inner.parent!r} has a mesh sequence already. Remove one.")
                swapped.add(inner.parent)
            elif _is_bare(nodes, inner.parent):
                message = f"{inner.parent!r} has no model to show it on. Give it one with UVs."
                job.report.warning(("nodes", name), message)
            else:
                check_material_name(flow, name, inner.parent, values.get("material"))
            grid = {port: values[port] for port in _OF_A_SHEET if port in values}
            if grid and not sheet:
                raise Problem(f"`{min(grid)}` is for a `sheet`, and it has `frames`. Change one.")
            if sheet and sheet.startswith(FROM_PIPELINE):
                raise Problem("a sheet is a file, and can't be a pipeline's image.")
            if sheet and not grid.keys() & _OF_A_SHEET[:2]:
                raise Problem("say how many `columns` and `rows` its sheet has.")
            if sheet:
                check_frames(job, Frames(sheet, **grid))


def _is_bare(nodes: dict[str, Inner], name: str) -> bool:
    """Whether an object has no model, nor anything that might hold one or give it one."""
    if nodes[name].prefab or "model" in nodes[name].values:
        return False
    children = (each for each in nodes.values() if each.parent == name)
    return all(each.type.definition is place_texture_sequence for each in children)
