"""`render`: the passes of a frame, ordered by the resources that they hand on.

flow checks the nodes and flattens subgraphs into an outline. For each tier, tasks resolves it into
statements, sequence and ordering sort and cull them, and effects merges objects' effects in.
"""

import dataclasses

from ....nodes.port_types import type_of
from ....runtime.render import Objects, ShadowMap, Texture
from ....runtime.world.looks import SHADOW
from ...emit.callable_graph import read_outputs
from ...expressions.conversions import fits
from ...expressions.form import Expr, reads
from ...report import Problem
from ...units import Job, Unit
from .. import CALLED, Kind
from .effects import fault_of
from .emitter import write
from .flow import RenderFlow
from .frames import SortedFrame, frames_of
from .ordering import LAYERS
from .outline import holds

MAX_NODES = 1_000  # sorting takes the square of this


def _compile(job: Job, kind: Kind) -> None:
    flow = RenderFlow(job, kind)
    results = read_outputs(flow)
    _check_screen(job, results)
    if job.report.failed:
        return
    # It is no part of what a pipeline gives, so that one in another graph has a single output.
    objects = results.pop("objects", None) if "screen" in results else None
    job.unit.outline = flow.outline(results)
    if objects:
        del job.unit.interface.outputs["objects"]
        job.unit.outline.narrowings.append(objects)
    if len(job.unit.outline.parts) > MAX_NODES:
        raise Problem(f"with its subgraphs it is over the limit of {MAX_NODES:,} nodes a frame.")
    frames = frames_of(job, job.unit.outline, _effects(job))
    if job.report.failed:
        return
    job.unit.schedules = [frame.schedule for frame in frames]
    _mark_drawn_inputs(job.unit, frames)
    job.unit.effect_fault = fault_of(job.unit)
    _check_objects(job, frames)
    write(flow, frames)


def _check_screen(job: Job, results: dict[str, Expr]) -> None:
    objects = results.get("objects") if "screen" in results else None
    if objects and not fits(objects.type, type_of(Objects)):
        message = f"output 'objects': it narrows every pass, so it can't be {objects.type}."
        job.report.error(("outputs", "objects"), f"{message} Wire Objects to it.")
    if (screen := results.get("screen")) and not fits(screen.type, type_of(Texture)):
        is_optional = holds(screen.type, Texture)
        advice = "Give each render.quality node a `low`." if is_optional else "Wire a colour to it."
        message = f"output 'screen': it must be a Texture, but is {screen.type}. {advice}"
        job.report.error(("outputs", "screen"), message)


def _check_objects(job: Job, frames: list[SortedFrame]) -> None:
    """An effect that forgets to wire its query would draw the whole scene."""
    tasks = (frame.tasks.tasks[name] for frame in frames for name in frame.sequence.tasks)
    values = [task.step.value for task in tasks if task.step]
    values += [value for frame in frames for value in (*frame.results.values(), *frame.narrowings)]
    used = {read.name for value in values for read in reads(value) if read.scope == "input"}
    for name, port in job.unit.interface.inputs.items():
        if holds(port.type, Objects) and name not in used and not job.unit.effect_fault:
            message = f"input {name!r} is wired to no pass, so passes draw every object."
            job.report.warning(("inputs", name), message)


def _effects(job: Job) -> list[Unit]:
    """A whole pipeline has those of its scene, and always the one that objects have by default."""
    effects = dict(job.unit.effects)
    parts = job.unit.outline.parts.values() if job.unit.outline else ()
    outputs = (port for part in parts for port in part.bound.type.outputs.values())
    if "screen" in job.graph.outputs and any(holds(port.type, ShadowMap) for port in outputs):
        effects[SHADOW] = job.files.subgraph(SHADOW, job.graph.path)
    job.unit.subgraphs |= {effect.path: effect for effect in effects.values()}
    if broken := [source for source, effect in effects.items() if not effect.code]:
        raise Problem(f"the effect {broken[0]!r} has errors. Mend those first.")
    return [effects[source] for source in sorted(effects)]


def _mark_drawn_inputs(unit: Unit, frames: list[SortedFrame]) -> None:
    """Such an input is in the first layer that draws on it."""
    for name, port in unit.interface.inputs.items():
        layers = [
            frame.tasks.parts[each].layer
            for frame in frames
            for each in frame.sequence.drawing_on(frame.tasks, f"inputs.{name}")
        ]
        if layers:
            layer = min(layers, key=LAYERS.index)
            unit.interface.inputs[name] = dataclasses.replace(port, in_place=layer)


KIND = Kind(
    "render",
    _compile,
    subgraphs=(*CALLED, "render"),
    supplies=("Frame",),
    sections=("inputs", "variables", "outputs"),
    has_children=True,
)
