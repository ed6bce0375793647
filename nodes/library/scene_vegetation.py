"""Plants that a scene scatters by rules."""

import math
from typing import Annotated, Literal

from ...runtime.assets import MODEL_SUFFIXES
from ...runtime.assets.images import IMAGE_SUFFIXES
from ...runtime.physics.rigid.parts import DEFAULT_LAYER, ColliderPart, Geometry, Layering
from ...runtime.places import Place
from ...runtime.vegetation.scatter import Clearing, Rules
from ...runtime.vegetation.stands import Stand
from ...runtime.vegetation.sway import Give
from ...runtime.world import GameObject
from .. import Asset, Color, Range, Unit, Vec2, node
from .scene import CASTS_SHADOW, NO_TAGS, WHITE, Effects

MIDDLE, SIZES, GENTLE, SHADED = Vec2(0), Vec2(0.8, 1.2), Vec2(0, 35), Color(0.7, 0.78, 0.7, 1)
NO_WEIGHTS: list[float] = []
NO_CLEARINGS: list[Clearing] = []
NO_SPOTS: list[Vec2] = []

Metres = Annotated[float, Range(0, 1e6), Unit("m")]
Share = Annotated[float, Range(0, 1)]


@node("scene.vegetation")
def place_vegetation(
    place: Place,
    models: Annotated[
        list[str], Asset(*MODEL_SUFFIXES, form="model"), "Each stands on its origin."
    ] = NO_TAGS,
    weights: Annotated[list[float], "How common each model is. By default, alike."] = NO_WEIGHTS,
    seed: Annotated[int, Range(0, 2**31), "Give each stand on the same ground its own."] = 0,
    density: Annotated[float, Range(0, 10_000), Unit("1/m²"), "0.02 is a wood."] = 0.02,
    spacing: Annotated[Metres, "The least between two. It caps the density."] = 0.0,
    center: Annotated[Vec2, Unit("m"), "The X and Z of its area's middle."] = MIDDLE,
    area: Annotated[
        Vec2 | None, Unit("m"), "From side to side. By default, its terrain's size, or 50 m."
    ] = None,
    shape: Literal["box", "disc"] = "box",
    edge: Annotated[Metres, "They thin out this far inside the area."] = 0.0,
    heights: Annotated[Vec2 | None, Unit("m"), "The lowest and the highest ground."] = None,
    height_fade: Annotated[Metres, "They thin out this far inside those."] = 0.0,
    slopes: Annotated[Vec2, Unit("°"), "The flattest and the steepest ground."] = GENTLE,
    slope_fade: Annotated[float, Range(0, 90), Unit("°"), "Likewise."] = 0.0,
    layers: Annotated[list[str], "The terrain's layers that they grow on. Empty: all."] = NO_TAGS,
    mask: Annotated[
        str, Asset(*IMAGE_SUFFIXES, form="image"), "Over the area. None grow where it is black."
    ] = "",
    patches: Annotated[Share, "About this share of the ground is left as glades."] = 0.0,
    patch_size: Annotated[float, Range(0.01), Unit("m")] = 40.0,
    clearings: Annotated[list[Clearing], "Discs and lanes where none grow."] = NO_CLEARINGS,
    spots: Annotated[list[Vec2], Unit("m"), "Where one stands, whatever the rules."] = NO_SPOTS,
    sizes: Annotated[Vec2, "The least and the most scale."] = SIZES,
    stretch: Annotated[float, Range(0, 0.9), "How much height varies apart from width."] = 0.1,
    turn: Annotated[float, Range(0, 360), Unit("°"), "The range of their headings."] = 360.0,
    lean: Annotated[float, Range(0, 45), Unit("°"), "The most that one tilts."] = 3.0,
    align: Annotated[Share, "At 0 they are upright, and at 1 square to the ground."] = 0.0,
    sink: Annotated[float, Unit("m"), "How deep their origins lie, at size 1."] = 0.0,
    tint: Annotated[Color, "Each has a tint between this and `other_tint`."] = WHITE,
    other_tint: Color = SHADED,
    bend: Annotated[float, Range(0, 4), "How far the wind bends them. Rocks have 0."] = 1.0,
    flutter: Annotated[float, Range(0, 4), "How much it stirs their boughs and leaves."] = 1.0,
    forms: Annotated[bool, "Whether `vegetation.forms` may simplify them."] = True,
    trunk_radius: Annotated[Metres, "Of each one's collider, at size 1. With 0, none."] = 0.0,
    trunk_height: Annotated[float, Range(0.01, 1000), Unit("m")] = 4.0,
    trunk_layer: Annotated[str, "The colliders' layer."] = DEFAULT_LAYER,
    visible: bool = True,
    tags: Annotated[list[str], "Words by which passes pick them out."] = NO_TAGS,
    effects: Effects = CASTS_SHADOW,
) -> GameObject:
    """Plants or rocks, scattered by rules and drawn instanced. They sway in a `scene.wind`.

    Among a terrain's children they grow on that, and otherwise on level ground.
    """
    if area is not None and not 0 < min(area) <= max(area) < math.inf:
        raise ValueError(f"`area` must be above 0 each way, and is {list(area)}")
    if not sizes.x > 0:
        raise ValueError(f"`sizes` must be above 0, and is {list(sizes)}")
    rules = Rules(
        *(seed, density, spacing, _span("heights", heights), _span("slopes", slopes)),
        *(height_fade, slope_fade, _span("sizes", sizes), stretch, turn, lean, align, sink),
        tints=((tint.x, tint.y, tint.z), (other_tint.x, other_tint.y, other_tint.z)),
    )
    stand = Stand(
        *(_weighted(models, weights), rules, (center.x, center.y)),
        *(None if area is None else (area.x, area.y), shape, edge, tuple(layers), mask),
        *(patches, patch_size, tuple(clearings), tuple((each.x, each.y) for each in spots)),
        give=Give(bend, flutter),
        has_forms=forms,
    )
    thing = place.add(fixture=stand, tags=tags, effects=filter(None, effects))
    place._blueprint.stands.append(thing)
    thing.visible = visible
    if trunk_radius:
        from ...runtime.vegetation.trunks import Trunks

        geometry = Geometry("mesh", made=Trunks(trunk_radius, trunk_height))
        layering = Layering(trunk_layer or DEFAULT_LAYER)
        place.at("trunks", thing).add(part=ColliderPart(geometry, layering))
    return thing


def _span(port: str, ends: Vec2 | None) -> tuple[float, float]:
    if ends is not None and not ends.x <= ends.y:
        raise ValueError(f"`{port}` must have the lower one first, and is {list(ends)}")
    return (-math.inf, math.inf) if ends is None else (ends.x, ends.y)


def _weighted(models: list[str], weights: list[float]) -> tuple[tuple[str, float], ...]:
    if weights and len(weights) != len(models):
        raise ValueError(f"it has {len(models)} `models` and {len(weights)} `weights`")
    if weights and not 0 <= min(weights) <= max(weights) < math.inf:
        raise ValueError(f"`weights` must be 0 or more, and are {weights}")
    totals: dict[str, float] = {}
    for model, weight in zip(models, weights or [1.0] * len(models), strict=True):
        if model and weight:
            totals[model] = totals.get(model, 0.0) + weight
    return tuple(totals.items())
