"""Checks each `scene.material`, which would otherwise just change nothing."""

import contextlib

from ....graphs import GraphError
from ....graphs.diagnostics import listing, suggestion
from ....nodes.library.scene_materials import place_material
from ....nodes.library.sequence import place_mesh_sequence
from ....runtime.assets.settings import SettingsFile, settings_path
from ...dataflow import Dataflow
from ...dataflow.wearing import use_material
from ...import_settings import material_names
from ...report import Problem
from ...units import Job, with_subgraphs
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
        else:
            check_material_name(flow, name, inner.parent, inner.values.get("material"))


def check_material_name(flow: Dataflow, node: str, parent: str, wanted: str | None) -> None:
    """Warns if a node's `material` is none of its parent's."""
    if wanted and (known := _names(flow, parent)) and wanted not in known:
        advice = suggestion(wanted, known, f"They have {listing(sorted(known))}.")
        message = f"no model of {parent!r} has a material {wanted[:80]!r}.{advice}"
        flow.job.report.warning(("nodes", node, "material"), message)


def model_materials(job: Job) -> dict[str, list[tuple[str, str]]]:
    """The graph that import settings give to each material, by model. Each is noted as used."""
    found: dict[str, list[tuple[str, str]]] = {}
    units = with_subgraphs([job.unit])
    for model in sorted({path for unit in units for path, form in unit.assets if form == "model"}):
        # `check_import_settings` reports the faults, in the settings' own file.
        with contextlib.suppress(GraphError, Problem):
            asset = job.files.find(model, job.graph.path)
            content = job.files.content(settings_path(asset), job.graph.path)
            for name, remap in SettingsFile(content or b"").settings.materials.items():
                if remap.graph:
                    unit = use_material(job, job.files.asset(remap.graph, asset))
                    found.setdefault(model, []).append((name, unit.source))
    return found


def _names(flow: Dataflow, top: str) -> set[str]:
    """Of the materials at and below an object. It is empty if they can't all be known."""
    job, family, names = flow.job, {top}, set[str]()
    for name, inner in contents_of(job.unit).nodes.items():
        if name == top or inner.parent in family:
            family.add(name)
            if inner.prefab or inner.type.definition is place_mesh_sequence:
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
