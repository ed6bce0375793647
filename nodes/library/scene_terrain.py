"""Terrain, its layers, and what stands on it."""

import math
from dataclasses import replace
from typing import Annotated, Any, Literal, NamedTuple

from ...runtime.assets.images import IMAGE_SUFFIXES
from ...runtime.maths import from_euler
from ...runtime.physics.rigid.parts import DEFAULT_LAYER, ColliderPart, Geometry, Layering
from ...runtime.places import Place
from ...runtime.terrain import Heights, Layer, plans
from ...runtime.terrain.grids import MAX_RESOLUTION
from ...runtime.terrain.lands import foothold
from ...runtime.terrain.layers import MAX_LAYERS
from ...runtime.terrain.shaping import HEIGHT_SUFFIXES
from ...runtime.terrain.standing import Footing
from ...runtime.world import GameObject
from .. import Asset, Color, Context, Range, Unit, Vec3, node, normalize
from . import heights as land
from .scene import CASTS_SHADOW, NO_TAGS, ORIGIN, WHITE, Effects

UP = Vec3(0, 1, 0)

Share = Annotated[float, Range(0, 1)]
Slope = Annotated[float, Range(0, 90), Unit("°")]


@node("scene.terrain")
def place_terrain(
    place: Place,
    heights: Annotated[
        Heights | None, "From the heights nodes. With no image either, flat."
    ] = None,
    image: Annotated[
        str, Asset(*HEIGHT_SUFFIXES, form="relief"), "In place of `heights`. White is highest."
    ] = "",
    height: Annotated[float, Unit("m"), "Of the image's white."] = 40.0,
    width: Annotated[float, Range(0.01, 1e6), Unit("m"), "Along X."] = 256.0,
    depth: Annotated[
        float | None, Range(0.01, 1e6), Unit("m"), "Along Z. By default, in its image's proportion."
    ] = None,
    resolution: Annotated[
        int | None,
        Range(3, MAX_RESOLUTION),
        "Samples along its longer side, rounded up to 2ⁿ + 1. By default its image's, or 513.",
    ] = None,
    position: Annotated[Vec3, Unit("m"), "Of its middle, at height 0."] = ORIGIN,
    yaw: Annotated[float, Unit("°")] = 0.0,
    sculpt: Annotated[
        str, Asset(".png", form="relief"), "Strokes over its heights. Middle grey adds nothing."
    ] = "",
    sculpt_range: Annotated[
        float, Range(0.01), Unit("m"), "What that image's white adds, and its black takes away."
    ] = 128.0,
    solid: Annotated[bool, "Whether it has a collider, and so is on a path map."] = True,
    friction: Annotated[float, Range(0, 100)] = 0.8,
    collision_layer: Annotated[str, "The layer that its collider is on."] = DEFAULT_LAYER,
    visible: bool = True,
    tags: Annotated[list[str], "Words by which searches and passes pick it out."] = NO_TAGS,
    effects: Effects = CASTS_SHADOW,
    tint: Annotated[Color, "Multiplies its layers' colours, and its descendants'."] = WHITE,
) -> GameObject:
    """Hills to draw, collide with and walk on. The scene.terrain_layer children cover it."""
    if heights and image:
        raise ValueError("it has both `heights` and an `image`. To use both, wire a heights.image")
    heights = heights or (land.image(image, height) if image else land.level())
    bare = heights if sculpt else None
    if sculpt:
        heights = plans.sculpted(heights, sculpt, sculpt_range)
    collider = ColliderPart(Geometry("height_field"), Layering(collision_layer), friction)
    if not (width > 0 and (depth is None or depth > 0) and (resolution or 3) <= MAX_RESOLUTION):
        raise ValueError(f"its sides must be above 0, and its resolution {MAX_RESOLUTION} at most")
    plan = plans.TerrainPlan(
        heights, width, depth, resolution, collider if solid else None, unsculpted=bare
    )
    thing = place.add(fixture=plan, tags=tags, effects=filter(None, effects))
    thing.position, thing.rotation = position, from_euler(Vec3(0, yaw, 0))
    thing.visible, thing.tint = visible, tint
    place._blueprint.terrains.append(thing)
    return thing


@node("scene.terrain_layer")
def place_terrain_layer(
    place: Place,
    color: Annotated[Color, "It multiplies the texture, if there is one."] = WHITE,
    texture: Annotated[str, Asset(*IMAGE_SUFFIXES, form="image"), "One that tiles."] = "",
    normal_map: Annotated[str, Asset(*IMAGE_SUFFIXES, form="image"), "With green up."] = "",
    tile: Annotated[float, Range(0.01), Unit("m"), "What its images span."] = 4.0,
    bump: Annotated[float, Range(-8, 8), "How strongly its normals are bent."] = 1.0,
    roughness: Share = 0.9,
    variation: Annotated[Share, "How far its colour wanders from place to place."] = 0.3,
    lowest: Annotated[float | None, Unit("m"), "It lies only above this height."] = None,
    highest: Annotated[float | None, Unit("m"), "And only below this."] = None,
    height_fade: Annotated[float, Range(0), Unit("m"), "Over which it thins out there."] = 2.0,
    flattest: Annotated[Slope, "It lies only on ground that is steeper."] = 0.0,
    steepest: Annotated[Slope, "And only on ground that is flatter."] = 90.0,
    slope_fade: Annotated[Slope, "Over which it thins out there."] = 8.0,
    mask: Annotated[Heights | None, "It lies only where this is 1."] = None,
    paint: Annotated[
        str, Asset(".png", form="relief"), "Where it is white, this layer shows whatever the rules."
    ] = "",
    paint_only: Annotated[bool, "Whether it shows nowhere but in its paint."] = False,
) -> GameObject:
    """Covers its parent terrain. Each lies over those before it, and the first everywhere."""
    if not (place.parent and isinstance(plan := place.parent.fixture, plans.TerrainPlan)):
        raise ValueError("it covers nothing. List it in the `children` of a scene.terrain")
    if len(plan.layers) == MAX_LAYERS:
        raise ValueError(f"a terrain has {MAX_LAYERS} layers at most")
    low, high = -math.inf if lowest is None else lowest, math.inf if highest is None else highest
    if low > high or flattest > steepest:
        raise ValueError("`lowest` must be below `highest`, and `flattest` below `steepest`")
    look = (color.x, color.y, color.z), roughness, texture, normal_map, tile, bump, variation
    layer = Layer(place.name, *look, low, high, height_fade, flattest, steepest, slope_fade)
    strokes = plans.painted(paint) if paint else None
    own = plans.LayerPlan(layer, land.level() if paint_only else mask, strokes)
    place.parent.fixture = replace(plan, layers=(*plan.layers, own))
    return place.add()


@node("scene.on_ground")
def place_on_ground(
    place: Place,
    stands: Annotated[
        Literal["children", "parent"], "A group of things, or one prefab wherever it is put."
    ] = "children",
    follow: Annotated[bool, "Whether they keep to the ground as they move."] = True,
    lift: Annotated[float, Unit("m"), "Added to each one's own Y."] = 0.0,
) -> GameObject:
    """Stands objects and crowds on the terrain. Each one's Y is then its height over the ground."""
    if stands == "parent" and place.parent is None:
        raise ValueError("it has no parent to stand. List it in an object's `children`")
    thing = place.add(part=Footing(stands == "parent", follow, lift))
    place._blueprint.footings.append(thing)
    return thing


class Underfoot(NamedTuple):
    height: Annotated[float, Unit("m"), "In world space. With no terrain, the point's own."]
    point: Annotated[Vec3, Unit("m"), "The point, moved up or down on to the ground."]
    normal: Vec3
    slope: Annotated[float, Unit("°")]
    layer: Annotated[str, "The name of the layer that shows most."]
    found: Annotated[bool, "Whether there is terrain above or below the point."]


@node("terrain.ground")
def ground(
    context: Context,
    point: Annotated[Vec3 | None, Unit("m"), "By default, where its object is."] = None,
) -> Underfoot:
    """What the terrain is like above or below a point. Of several, the highest counts."""
    world: Any = context.world
    at = world.position(context.object) if point is None else point
    if not (under := foothold(world.lands() if hasattr(world, "lands") else (), at.x, at.z)):
        return Underfoot(at.y, at, UP, 0.0, "", False)
    height, rise_x, rise_z, row, column, terrain = under
    slope = math.degrees(math.atan(math.hypot(rise_x, rise_z)))
    layer = terrain.layers[terrain.shares[:, row, column].argmax()].name
    normal = normalize(Vec3(-rise_x, 1, -rise_z))
    return Underfoot(height, Vec3(at.x, height, at.z), normal, slope, layer, True)
