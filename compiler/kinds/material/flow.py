"""A material's nodes, sorted and checked: which it admits, and its colours and textures."""

import dataclasses
from collections.abc import Mapping
from typing import Any

from ....graphs.diagnostics import Location, listing
from ....nodes.catalog import Make, Split
from ....nodes.library import structure
from ....nodes.node_types import NodeType
from ....nodes.port_types import ANY, BOOL, COLOR, FLOAT, INT, STR, VEC2, VEC3, PortType
from ....nodes.ports import Port
from ....nodes.shaders import TEXTURE, TextureFile
from ....runtime.materials.graph import FROM_PIPELINE
from ...dataflow import Dataflow
from ...dataflow.asset_ports import checked_asset
from ...dataflow.declarations import Declared
from ...dataflow.frame_ports import check_frames
from ...dataflow.values import Values, is_computed
from ...expressions.conversions import SCALARS, convert
from ...expressions.folding import build
from ...expressions.form import Const, Expr
from ...expressions.literals import literal, zero
from ...expressions.operators import field
from ...units import Job, Unit
from .. import Kind

INPUT_TYPES = (FLOAT, INT, BOOL, VEC2, VEC3, COLOR, TEXTURE)
_IN_LOGIC = "Work it out in logic, and set an input of the material."
_INSTEAD = {
    "time": "For the time, use material.time.",
    "random": "For chance, use a noise node.",
}


def refusal(node_type: NodeType) -> str | None:
    """Why a type has no place in a material, if it hasn't."""
    declaration, definition = node_type.declaration, node_type.definition
    if declaration.glsl or definition is structure.expression or isinstance(definition, Unit):
        return None
    if isinstance(definition, Make | Split) and _is_ours(definition.record.python):
        return "No node of a material takes one by wire."
    if declaration.inline:
        takes_text = any(port.type == STR for port in node_type.inputs.values())
        return f"GLSL has no text. {_IN_LOGIC}" if takes_text else None
    advice = _INSTEAD.get(node_type.name.partition(".")[0], _IN_LOGIC)
    if declaration.is_action or node_type.needs - {"Context"}:
        return "A material only works out values."
    if node_type.has_state or definition is structure.previous:
        return f"A shader remembers nothing from one frame to the next. {advice}"
    if node_type.needs:
        return f"A shader can't reach the game. {advice}"
    return f"It has no GLSL: its Python needs `inline=True` or `glsl=`. {advice}"


def _is_ours(record: type) -> bool:
    return record.__module__.partition(".")[0] == __name__.partition(".")[0]


def as_type(value: Expr, wanted: PortType) -> Expr | None:
    """The conversions that only a material makes unasked."""
    if value.type in SCALARS and wanted in (VEC2, VEC3):
        return convert(value, wanted, splat=True)
    if value.type == COLOR and wanted == VEC3:
        return field(value, "rgb")
    if value.type in (*SCALARS, VEC3) and wanted == COLOR:
        rgb = [field(value, axis) if value.type == VEC3 else value for axis in "xyz"]
        return build(COLOR, "call", *rgb, Const(FLOAT, 1.0), detail=COLOR.python)
    return None


def found_texture(
    job: Job, texture: TextureFile, location: Location, *, is_run: bool = False
) -> TextureFile:
    """A texture, with its path as the project has it. Raises `Problem`."""
    from ....runtime.assets.frames import Frames
    from ....runtime.assets.images import IMAGE_SUFFIXES

    if texture.path.startswith(FROM_PIPELINE):
        return texture
    port = Port("path", STR, asset=IMAGE_SUFFIXES, asset_form="frames" if is_run else "texture")
    path = checked_asset(job, port, texture.path, location)
    if path and texture.sheet != TextureFile().sheet:
        check_frames(job, Frames(path, *texture.sheet))
    return dataclasses.replace(texture, path=path)


class _MaterialValues(Values):
    def read(self, written: Any, wanted: PortType) -> Expr:
        """A colour and a vec3 fit each other, and a number fills either."""
        if wanted in (VEC2, VEC3, COLOR) and not isinstance(written, list):
            is_own = is_computed(written) or type(written) in (int, float)
            if is_own and (value := as_type(super().read(written, ANY), wanted)):
                return value
            if wanted == VEC3 and str(written).startswith("#"):
                return field(literal(written, COLOR), "rgb")
        value = super().read(written, wanted)
        if not is_computed(written) and isinstance(getattr(value, "value", None), TextureFile):
            assert isinstance(value, Const)
            at = self._place_of(written)
            is_run = isinstance(written, str) and at[2:] == ("frames",)
            return Const(TEXTURE, found_texture(self._job, value.value, at, is_run=is_run))
        return value

    def _place_of(self, written: Any) -> Location:
        nodes = self._job.graph.nodes.values()
        places = ((*n.location, key) for n in nodes for key, v in n.keys.items() if v is written)
        return next(places, ("outputs",))


class MaterialFlow(Dataflow):
    """Every input has a default, since an object need not give it a value."""

    LOOP_CLOSER = "an input that logic sets"
    VALUES = _MaterialValues

    def __init__(self, job: Job, kind: Kind) -> None:
        super().__init__(job, kind)
        for name, each in self.inputs.items():
            with job.report.catching(("inputs", name), f"input {name!r}: "):
                self.inputs[name] = _with_default(job, each)
                job.unit.interface.inputs[name] = self.inputs[name].port

    def check_inputs(self) -> None:
        """Reports those that an object can't be given."""
        for name, each in self.inputs.items():
            if each.port.type not in INPUT_TYPES:
                known = listing(map(str, INPUT_TYPES))
                message = f"input {name!r}: a material can't take {each.port.type}. Use {known}."
                self.job.report.error(("inputs", name), message)

    def roots(self) -> Mapping[str, Expr]:
        """What each input is when this graph is the whole material."""
        return {
            name: self.values.wire(f"inputs.{name}")
            if each.port.type in INPUT_TYPES
            else each.default or zero(each.port.type)
            for name, each in self.inputs.items()
        }


def _with_default(job: Job, declared: Declared) -> Declared:
    port = declared.port
    default = declared.default or (zero(port.type) if port.type in INPUT_TYPES else None)
    if not isinstance(default, Const):
        return declared
    if port.type == TEXTURE:
        default = Const(TEXTURE, found_texture(job, default.value, ("inputs", port.name)))
    return Declared(dataclasses.replace(port, default=default.value), default)
