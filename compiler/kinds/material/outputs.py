"""A material's own settings, and the outputs that each kind of shading takes."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal, NamedTuple

from ....graphs.diagnostics import listing, suggestion
from ....nodes.port_types import COLOR, FLOAT, VEC3, PortType
from ....nodes.ports import Port, Range, fields_of
from ...dataflow import Dataflow
from ...dataflow.declarations import PORT_KEYS, read_port
from ...emit.callable_graph import read_outputs
from ...expressions.folding import value_of
from ...expressions.form import Expr
from ...expressions.literals import checked, literal
from ...report import Problem
from ...units import Job


@dataclass(frozen=True)
class Settings:
    """The top-level keys."""

    shading: Annotated[Literal["lit", "unlit", "toon"], "How light falls on it."] = "lit"
    blend: Annotated[Literal["opaque", "mask", "blend", "add", "model"], "What its alpha does."] = (
        "opaque"
    )
    cutoff: Annotated[float, Range(0, 1), "With `mask`, less alpha than this is a hole."] = 0.5
    double_sided: Annotated[bool | None, "Left out, it is as the model says."] = None
    reach: Annotated[float, Range(0), "How far, in metres, a vertex may be moved."] = 0.0
    fragment: Annotated[bool, "It is a node for other materials, with any outputs."] = False


class Output(NamedTuple):
    """One thing that a material can say of its surface."""

    type: PortType
    shadings: tuple[str, ...]
    doc: str
    default: float | None = None  # where the renderer's own would not do


SETTINGS = tuple(fields_of(Settings))
_ALL, _SHADED, _TOON = ("lit", "unlit", "toon"), ("lit", "toon"), ("toon",)
OUTPUTS = {
    "color": Output(COLOR, _ALL, "The base colour. Its alpha multiplies `alpha`."),
    "alpha": Output(FLOAT, _ALL, "How solid it is, from 0 to 1."),
    "emissive": Output(VEC3, _ALL, "Light that it gives off."),
    "metallic": Output(FLOAT, ("lit",), "1 for bare metal."),
    "roughness": Output(FLOAT, ("lit",), "0 is a mirror, and 1 is matt."),
    "normal": Output(VEC3, _SHADED, "The way that it faces, in the world."),
    "occlusion": Output(FLOAT, _SHADED, "The share of ambient light that reaches it."),
    "toon_bands": Output(FLOAT, _TOON, "How many tones there are, from 2 to 8.", 3.0),
    "toon_softness": Output(FLOAT, _TOON, "The share of a band over which it fades in.", 0.05),
    "toon_highlight": Output(FLOAT, _TOON, "The highlight's size, from 0 to 1.", 0.3),
    "toon_rim": Output(FLOAT, _TOON, "The bright rim's width, from 0 to 1.", 0.25),
    "displacement": Output(VEC3, _ALL, "How far each vertex moves, in the world."),
    "displaced_normal": Output(VEC3, _ALL, "The way that each vertex then faces, in the world."),
}
_OTHER_NAMES = {
    **dict.fromkeys(("albedo", "base_color", "diffuse", "colour"), "color"),
    "opacity": "alpha",
    "emission": "emissive",
    "ao": "occlusion",
    "offset": "displacement",
}


def read_settings(job: Job) -> Settings:
    """A faulty one is reported, and keeps its default."""
    values = {}
    for key, port in fields_of(Settings).items():
        if key in job.graph.settings:
            with job.report.catching((key,), f"`{key}`: "):
                values[key] = value_of(checked(literal(job.graph.settings[key], port.type), port))
    return Settings(**values)


def read_results(flow: Dataflow, settings: Settings) -> dict[str, Expr]:
    """The value of each sound output. It also fills in the unit's interface."""
    if settings.fragment:
        return read_outputs(flow)
    job, results = flow.job, {}
    for name, written in job.graph.outputs.items():
        with job.report.catching(("outputs", name), f"output {name!r}: "):
            if name not in OUTPUTS:
                known = [n for n, each in OUTPUTS.items() if settings.shading in each.shadings]
                otherwise = f"It has {listing(known)}. For others, set `fragment = true`."
                advice = suggestion(_OTHER_NAMES.get(name, name), OUTPUTS, otherwise)
                raise Problem(f"a material has no such output.{advice}")
            results[name] = _read(flow, name, written)
            if reason := _why_ignored(name, settings):
                job.report.warning(("outputs", name), f"output {name!r} is ignored: {reason}.")
    return results


def is_used(name: str, settings: Settings) -> bool:
    """Whether an output has any effect."""
    return not _why_ignored(name, settings)


def _why_ignored(name: str, settings: Settings) -> str:
    if name == "alpha" and settings.blend == "opaque":
        return 'the material is opaque. Set `blend = "blend"`, or "mask"'
    if settings.shading not in (shadings := OUTPUTS[name].shadings):
        return f'the material is {settings.shading}. Set `shading = "{shadings[0]}"`'
    return ""


def _read(flow: Dataflow, name: str, written: Any) -> Expr:
    job, output = flow.job, OUTPUTS[name]
    table = written if isinstance(written, dict) else {"value": written}
    stated = read_port(job, ("outputs", name), table, ("from", "expr", "value"))
    job.unit.interface.outputs[name] = Port(name, output.type, doc=stated.doc or output.doc)
    if not table.keys() & {"from", "expr", "value"}:
        raise Problem('nothing is wired to it. Add `from = "node"`.')
    if isinstance(written, str) and written.partition(".")[0] in flow.values.outputs:
        raise Problem(f'for a wire, write {{ from = "{written}" }}.')
    wire = {key: value for key, value in table.items() if key not in PORT_KEYS}
    return flow.values.read(wire.get("value", wire), output.type)
