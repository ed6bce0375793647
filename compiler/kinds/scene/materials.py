"""Checks each `scene.material`, which would otherwise just change nothing."""

from ....graphs.diagnostics import listing, suggestion
from ....nodes.library.scene_materials import place_material
from ...dataflow import Dataflow
from ...import_settings import material_names
from ...report import Problem
from .contents import contents_of


def check_materials(flow: Dataflow) -> None:
    """Reports to the job."""
    job = flow.job
    for name, inner in contents_of(job.unit).nodes.items():
        if inner.type.definition is not place_material:
            continue
        if inner.parent is None:
            message = "it changes nothing. List it in an object's `children`."
            job.report.error(("nodes", name), message)
        elif wanted := inner.values.get("material"):
            known = _names(flow, inner.parent)
            if known and wanted not in known:
                advice = suggestion(wanted, known, f"They have {listing(sorted(known))}.")
                message = f"no model of {inner.parent!r} has a material {wanted[:80]!r}.{advice}"
                job.report.warning(("nodes", name, "material"), message)


def _names(flow: Dataflow, top: str) -> set[str]:
    """Of the materials at and below an object. It is empty if they can't all be known."""
    job, family, names = flow.job, {top}, set[str]()
    for name, inner in contents_of(job.unit).nodes.items():
        if name == top or inner.parent in family:
            family.add(name)
            if inner.prefab:
                return set()
            if inner.is_object and inner.values.get("model"):
                try:
                    path = job.files.find(flow.nodes[name].keys["model"], job.graph.path)
                except Problem:
                    return set()
                if (own := material_names(job, path)) is None:
                    return set()
                names.update(own)
    return names
