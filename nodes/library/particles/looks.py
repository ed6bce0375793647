"""How particles are drawn. Their ports may read each particle's attributes."""

from typing import Annotated, Literal

from ....runtime.assets import MODEL_SUFFIXES
from ....runtime.assets.images import IMAGE_SUFFIXES
from ....runtime.frame_runs import MAX_FRAMES
from ....runtime.particles.tables import Facing, Shape
from ... import Asset, Color, CurveKey, GradientStop, Range, Refers, Setting, Unit, node
from .emitters import Particles, only_in_graphs

WHITE = Color(1)
LEVEL = [CurveKey(0.0, 1.0), CurveKey(1.0, 1.0)]
PLAIN = [GradientStop(0.0, WHITE), GradientStop(1.0, WHITE)]
SPRITES = ["wirework:effects/brought/sprites.graph.toml"]

Growth = Annotated[list[CurveKey], "Multiplies `size`, from birth at 0 to death at 1."]
Fading = Annotated[list[GradientStop], "Multiplies `color`, from birth at 0 to death at 1."]
Angle = Annotated[float, Unit("°")]
Spin = Annotated[float, Unit("°/s")]
Cells = Annotated[int, Range(1, MAX_FRAMES), Setting, "Of a sheet."]


class _Pictures(Asset):
    """Marks text as an image, or a pattern for a run of them."""

    def __init__(self) -> None:
        super().__init__(*IMAGE_SUFFIXES)
        self.form = "texture"


@node("particles.sprites")
def sprites(
    particles: Particles,
    size: Annotated[float, Range(0), Unit("m"), "From side to side."] = 0.2,
    size_over_life: Growth = LEVEL,
    color: Color = WHITE,
    color_over_life: Fading = PLAIN,
    brightness: Annotated[float, Range(0), "Multiplies red, green and blue."] = 1.0,
    angle: Angle = 0.0,
    spin: Spin = 0.0,
    shape: Annotated[Shape, Setting, "What it looks like with no `texture`."] = "disc",
    texture: Annotated[
        str, _Pictures(), "An image, a sheet of frames, or a pattern such as `fire_####.png`."
    ] = "",
    columns: Cells = 1,
    rows: Cells = 1,
    cells: Annotated[int, Range(0, MAX_FRAMES), Setting, "That are in use. 0 is all."] = 0,
    frame: Annotated[
        float | None, "Such as `age * 24`. It loops. With none, all play once in each life."
    ] = None,
    lit: Annotated[bool, Setting, "Whether lights and shadows fall on it, or it glows."] = False,
    additive: Annotated[
        float, Range(0, 1), Setting, "At 1 it only adds light, and hides nothing behind it."
    ] = 0.0,
    softness: Annotated[
        float, Range(0), Unit("m"), Setting, "It fades over this distance from a surface behind."
    ] = 0.25,
    stretch: Annotated[
        float, Range(0), Unit("s"), Setting, "It is drawn out over the way that it goes in this."
    ] = 0.0,
    facing: Annotated[Facing, Setting, "`upright` turns only about Y."] = "camera",
    effects: Annotated[
        list[str],
        Asset(".graph.toml"),
        Refers("effect"),
        "What draws it. Leave it empty if the pipeline has a render.sprites itself.",
    ] = SPRITES,
) -> Particles:
    """Draws each particle as a flat picture. All that have the same `texture` are one draw."""
    only_in_graphs()


@node("particles.meshes")
def meshes(
    particles: Particles,
    model: Annotated[
        str, Asset(*MODEL_SUFFIXES, form="model"), "With none, a ball of radius 1."
    ] = "",
    material: Annotated[
        str, Asset(".graph.toml", form="material"), "A material graph to draw it with."
    ] = "",
    size: Annotated[float, Range(0), "Scales the model."] = 1.0,
    size_over_life: Growth = LEVEL,
    color: Annotated[Color, "Multiplies the base colour."] = WHITE,
    color_over_life: Fading = PLAIN,
    angle: Angle = 0.0,
    spin: Spin = 0.0,
    turn: Annotated[
        Literal["tumble", "upright", "ahead"],
        Setting,
        "It spins about an axis of its own, about Y, or with its +Z along its way.",
    ] = "tumble",
    casts_shadow: Annotated[bool, Setting] = True,
) -> Particles:
    """Draws each particle as a model, in every pass."""
    only_in_graphs()
