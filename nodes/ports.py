"""A port, and the marks that describe one inside `Annotated`. Plain text there is its help."""

import dataclasses
import functools
import math
import typing
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Annotated, Any, Literal

from .port_types import WHOLE, DefinitionError, Plain, PortType, core, type_of

if TYPE_CHECKING:
    from ..runtime.render import Layer

REQUIRED: Any = dataclasses.MISSING


@dataclass(frozen=True)
class Range:
    """The bounds of a number that is typed on the port. Wired values are not checked."""

    low: float = -math.inf
    high: float = math.inf


@dataclass(frozen=True)
class Unit:
    """What a number counts, such as `s` or `m/s`."""

    symbol: str


Seconds = Annotated[float, Range(0), Unit("s")]


@dataclass(frozen=True)
class Refers:
    """Marks text as the name of something, so that the studio offers it and renaming follows it."""

    to: Literal[
        "event",
        "object",
        "variable",
        "agent_variable",
        "effect",
        "action",
        "level",
        "joint",
        "morph",
        "clip",
        "motion",
        "bus",
        "mixer_input",
        "setting",
        "voice",
    ]


@dataclass(frozen=True)
class Gizmo:
    """Marks a value as a place or a size in its graph's object's space, for the studio to drag.

    `at` names the node's port that it starts from, and `turn` that of a box's angles in degrees.
    """

    shape: Literal["point", "direction", "radius", "box"]
    at: str = ""
    turn: str = ""


class Setting:
    """Marks a value that is typed and never wired, so that ports can be computed from it."""


class Glsl:
    """Marks a setting as the text of a shader, so that the studio gives it a code editor."""


@dataclass(frozen=True)
class Unwired:
    """Marks a port of a GLSL node with the GLSL that it reads when it is left alone."""

    glsl: str


class GlslError(ValueError):
    """A `ports=` function has found a fault on a line of a `Glsl` setting."""

    def __init__(self, line: int, problem: str) -> None:
        super().__init__(f"line {line} of its shader: {problem}")
        self.line, self.problem = line, problem


class InPlace:
    """Marks a target that the pass draws on and hands on.

    `layer` is the pass's class, which orders it among the others that draw on that target.
    """

    def __init__(self, layer: "Layer" = "effect") -> None:
        self.layer = layer


_OWN_FORMS = (
    "media",
    "particles",
    "sky",
    "map",
    "heights",
    "relief",
    "material",
)  # which no public function reads


class Asset:
    """Marks text as the path of a file, which must exist and have one of these endings.

    With a `form` of `model` or `image`, a pack holds it ready for `load_model` or `load_image`.
    """

    def __init__(self, *suffixes: str, form: str = "") -> None:
        if form not in ("", "model", "image", *_OWN_FORMS):
            raise DefinitionError(f"an Asset's `form` is 'model' or 'image', not {form!r}")
        self.suffixes, self.form = suffixes, form


class Result:
    """Marks text as the path of a file that a bake node writes, with one of these endings."""

    def __init__(self, *suffixes: str) -> None:
        self.suffixes = suffixes


@dataclass(frozen=True)
class Port:
    """One input, setting or output."""

    name: str
    type: PortType
    default: Any = field(default_factory=lambda: REQUIRED)
    doc: str = ""
    range: Range | None = None
    unit: str = ""
    setting: bool = False
    in_place: str = ""  # the layer, if the node draws on it
    asset: tuple[str, ...] | None = None
    asset_form: str = ""  # what a pack converts the file to. With none, it goes in as it is
    result: tuple[str, ...] | None = None
    refers: str | None = None
    language: str = ""  # `glsl`, if the text is a shader
    gizmo: Gizmo | None = None
    unwired: str = ""  # the GLSL that stands in for a value

    @property
    def required(self) -> bool:
        """Whether it has no default."""
        return self.default is REQUIRED


@dataclass(frozen=True)
class Ports:
    """The ports that a type computes from its settings, as names with annotations.

    The node takes the inputs as `**keywords`, and returns a dict of the outputs. An input that
    is not in `defaults` must be given a value.
    """

    inputs: Mapping[str, Any] = field(default_factory=dict)
    outputs: Mapping[str, Any] = field(default_factory=dict)
    exits: Sequence[str] = ()
    defaults: Mapping[str, Any] = field(default_factory=dict)


def port_of(name: str, annotation: Any, default: Any = REQUIRED) -> Port:
    """The port that an annotated parameter or field stands for."""
    marks = typing.get_args(annotation)[1:] if typing.get_origin(annotation) is Annotated else ()

    def first(kind: type) -> Any:
        return next((mark for mark in marks if mark is kind or isinstance(mark, kind)), None)

    unit, asset, refers, drawn = first(Unit), first(Asset), first(Refers), first(InPlace)
    unwired, result = first(Unwired), first(Result)
    return Port(
        name,
        type_of(annotation),
        None if unwired and default is REQUIRED else default,
        doc=first(str) or "",
        range=first(Range),
        unit=unit.symbol if unit else "",
        setting=bool(first(Setting) or first(Glsl) or asset or result),
        in_place=(drawn() if drawn is InPlace else drawn).layer if drawn else "",
        asset=asset.suffixes if asset else None,
        asset_form=asset.form if asset else "",
        result=result.suffixes if result else None,
        refers=refers.to if refers else None,
        language="glsl" if first(Glsl) else "",
        gizmo=first(Gizmo),
        unwired=unwired.glsl if unwired else "",
    )


def keep_whole(port_type: PortType) -> None:
    """Makes a handle of a dataclass that can't be a record, as a model or an image can't."""
    if isinstance(found := core(port_type), Plain) and found.is_record:
        try:
            inner = [core(each.type) for each in fields_of(found.python).values()]
        except (DefinitionError, NameError):
            inner = []
        for each in inner:
            keep_whole(each)
        if not inner or any(isinstance(each, Plain) and each.is_handle for each in inner):
            WHOLE.add(found.python)


@functools.lru_cache(maxsize=1024)
def fields_of(record: type) -> dict[str, Port]:
    """A dataclass's fields, as ports."""
    hints = typing.get_type_hints(record, include_extras=True)
    return {
        each.name: port_of(
            each.name,
            hints[each.name],
            each.default if each.default_factory is REQUIRED else each.default_factory(),  # pyright: ignore[reportCallIssue]
        )
        for each in dataclasses.fields(record)
        if each.init
    }
