"""What a scene is made of. Each node is one object, placed relative to its parent."""

from typing import Annotated, Literal

from ...runtime.assets import MODEL_SUFFIXES
from ...runtime.maths import facing, from_euler, triple
from ...runtime.paths.images import MAP_SUFFIXES
from ...runtime.paths.surveys import Survey
from ...runtime.places import Place
from ...runtime.scene_crowds import MAX_COUNT, CrowdPlan, Variation
from ...runtime.world import Camera, GameObject, Light, Volume
from ...runtime.world.looks import SHADOW, Look
from .. import Asset, Color, Range, Refers, Setting, Unit, Vec2, Vec3, node

ORIGIN, ONE, DOWN, WHITE = Vec3(0), Vec3(1), Vec3(0, -1, 0), Color(1)
EYE, AFTERNOON, EARTH = Vec3(6, 5, 8), Vec3(-0.5, -1, -0.4), Color(0.3, 0.25, 0.2, 1)
TWO = Vec3(2)
MAP_WIDTH = 32.0
FIELD = Vec2(20)
NO_VARIATIONS: list[Variation] = []
NO_TAGS: list[str] = []
CASTS_SHADOW = [SHADOW]

Intensity = Annotated[float, Range(0), "At 1, white that faces the light from 1 m shows as white."]
Reach = Annotated[float, Range(0.001), Unit("m"), "Where the light has faded to nothing."]
Effects = Annotated[
    list[str],
    Asset(".graph.toml"),
    Refers("effect"),
    "Render graphs that add to how its model is drawn. By default it casts a shadow.",
]


def _aimed(thing: GameObject, position: Vec3, direction: Vec3) -> GameObject:
    thing.position = position
    thing.rotation = facing(-direction)  # cameras and lights point along -Z
    return thing


@node("scene.object")
def place_object(
    place: Place,
    model: Annotated[
        str, Asset(*MODEL_SUFFIXES, form="model"), "With none, it is just a group."
    ] = "",
    position: Annotated[Vec3, Unit("m")] = ORIGIN,
    rotation: Annotated[Vec3, Unit("°"), "Roll about Z, then pitch about X, then yaw."] = ORIGIN,
    scale: Vec3 = ONE,
    visible: bool = True,
    tags: Annotated[list[str], "Words by which searches and triggers pick it out."] = NO_TAGS,
    squad: Annotated[str, "Whose squad variables its graphs and its descendants' share."] = "",
    effects: Effects = CASTS_SHADOW,
    tint: Annotated[Color, "Multiplies its base colour, and its descendants'."] = WHITE,
    model_collider: Annotated[
        bool, "Whether import settings may give it and its descendants colliders."
    ] = True,
) -> GameObject:
    """A thing in the world. Its children are other objects, and the graphs that drive it."""
    thing = place.add(model=model, tags=tags, squad=squad, effects=filter(None, effects))
    # A scene may have 100,000 objects, so what is at its default isn't written.
    if position != ORIGIN:
        thing.position = position
    if rotation != ORIGIN:
        thing.rotation = from_euler(rotation)
    if scale != ONE:
        thing.scale = scale
    if not visible:
        thing.visible = False
    if tint != WHITE:
        thing.tint = tint
    if not model_collider:
        place._forgo_model_colliders(thing)
    return thing


@node("scene.crowd")
def place_crowd(
    place: Place,
    model: Annotated[str, Asset(*MODEL_SUFFIXES, form="model"), "Drawn once for each agent."] = "",
    count: Annotated[int, Range(0, MAX_COUNT), "How many agents there are."] = 100,
    position: Annotated[Vec3, Unit("m"), "Of the centre of the area that they start in."] = ORIGIN,
    yaw: Annotated[float, Unit("°"), "How far the area is turned about Y."] = 0.0,
    shape: Literal["box", "disc"] = "box",
    area: Annotated[Vec2, Unit("m"), "From side to side, along X and Z."] = FIELD,
    scale: Annotated[Vec3, "Of each agent's model."] = ONE,
    vary: Annotated[
        list[Variation], Setting, "The statechart's inputs that differ from agent to agent."
    ] = NO_VARIATIONS,
    color_variable: Annotated[
        str, Setting, "A color of the statechart's, which multiplies each agent's base colour."
    ] = "",
    scale_variable: Annotated[
        str, Setting, "A float or a vec3 of the statechart's, which multiplies `scale`."
    ] = "",
    vanish: Annotated[bool, "Whether an agent leaves the world when its chart ends."] = True,
    visible: bool = True,
    tags: Annotated[list[str], "Words by which searches and triggers pick agents out."] = NO_TAGS,
    squad: Annotated[str, "Whose squad variables its agents share."] = "",
    effects: Effects = CASTS_SHADOW,
) -> GameObject:
    """Many agents, held in arrays and drawn instanced. Its one child is the statechart of all."""
    if not 0 <= count <= MAX_COUNT:
        raise ValueError(f"`count` must be from 0 to {MAX_COUNT:,}, and is {count:,}")
    look = Look(tuple(tags), tuple(filter(None, effects)))
    drawn = color_variable, scale_variable, vanish
    thing = place.add_crowd(
        CrowdPlan(count, model, shape, area, scale, look, (*vary,), *drawn), squad
    )
    thing.position, thing.rotation, thing.visible = position, from_euler(Vec3(0, yaw, 0)), visible
    return thing


@node("scene.trigger")
def place_trigger(
    place: Place,
    position: Annotated[Vec3, Unit("m")] = ORIGIN,
    rotation: Annotated[Vec3, Unit("°"), "Roll about Z, then pitch about X, then yaw."] = ORIGIN,
    shape: Literal["sphere", "box"] = "sphere",
    radius: Annotated[float, Range(0), Unit("m"), "Of a sphere."] = 1.0,
    size: Annotated[Vec3, Unit("m"), "Of a box, from side to side."] = TWO,
    tag: Annotated[str, "It notices the objects that have this tag. Empty means any tag."] = "",
) -> GameObject:
    """An invisible volume. An activity among its children hears of what enters and leaves it."""
    x, y, z = size if shape == "box" else Vec3(2 * radius)
    thing = place.add(volume=Volume(shape, (x, y, z), tag))
    thing.position, thing.rotation = position, from_euler(rotation)
    return thing


@node("scene.path_map")
def place_path_map(
    place: Place,
    image: Annotated[
        str,
        Asset(*MAP_SUFFIXES, form="map"),
        "Black is cheap, and white a wall. With none, the colliders say.",
    ] = "",
    position: Annotated[Vec3, Unit("m"), "Of the image's centre."] = ORIGIN,
    width: Annotated[
        float, Range(0.001), Unit("m"), "From its left edge to its right."
    ] = MAP_WIDTH,
    yaw: Annotated[float, Unit("°"), "At 0, +X is to the image's right and +Z at its foot."] = 0.0,
    pixel: Annotated[float, Range(0.001), Unit("m"), "With no image: a pixel's width."] = 0.25,
    radius: Annotated[float, Range(0, 1000), Unit("m"), "With no image: of its walkers."] = 0.4,
    height: Annotated[float, Range(0.01, 1000), Unit("m"), "Likewise."] = 1.8,
    step: Annotated[float, Range(0, 1000), Unit("m"), "The highest that they walk up."] = 0.35,
    slope: Annotated[float, Range(0, 80), Unit("°"), "The steepest that they stand on."] = 45.0,
    layers: Annotated[list[str], "Of the colliders that count. Empty means all."] = NO_TAGS,
    climb: Annotated[
        float, Range(1, 8), "What a terrain's steepest open slope costs, where level ground is 1."
    ] = 3.0,
    lowest: Annotated[
        float | None, Unit("m"), "With no image: ground below this is closed, as under a lake."
    ] = None,
) -> GameObject:
    """The ground that `move.to` and the `path` nodes find ways over. A scene has one at most.

    With no image it is a square, made from the scene's fixed colliders as the level starts.
    Among a terrain's children, it then covers that terrain.
    """
    walkers = radius, height, step, slope
    survey = None if image else Survey(pixel, *walkers, tuple(layers), climb, lowest)
    thing = place.add_path_map(image, width, survey)
    thing.position, thing.rotation = position, from_euler(Vec3(0, yaw, 0))
    return thing


@node("scene.camera")
def place_camera(
    place: Place,
    position: Annotated[Vec3, Unit("m")] = EYE,
    look_at: Annotated[Vec3, Unit("m")] = ORIGIN,
    fov: Annotated[float, Range(1, 179), Unit("°"), "The vertical field of view."] = 50.0,
    near: Annotated[float, Range(0.001), Unit("m")] = 0.1,
    far: Annotated[float, Range(0.01), Unit("m")] = 500.0,
    projection: Literal["perspective", "orthographic"] = "perspective",
    height: Annotated[float, Range(0.001), Unit("m"), "What an orthographic picture spans."] = 10.0,
    visible: Annotated[bool, "Off for one that only a monitor looks through."] = True,
) -> GameObject:
    """The eye that the game is seen through. Of several, the first visible one is used."""
    if far <= near:
        raise ValueError(f"`far` ({far}) must be beyond `near` ({near})")
    lens = Camera(fov, near, far, projection, height)
    thing = _aimed(place.add(camera=lens), position, look_at - position)
    thing.visible = visible
    return thing


@node("scene.sun")
def place_sun(
    place: Place,
    direction: Annotated[Vec3, "The way that the light travels."] = AFTERNOON,
    color: Color = WHITE,
    intensity: Intensity = 1.0,
) -> GameObject:
    """Parallel light from far away."""
    return _aimed(place.add(light=Light("sun", triple(color), intensity)), ORIGIN, direction)


@node("scene.ambient")
def place_ambient(
    place: Place, sky: Color = WHITE, ground: Color = EARTH, intensity: Intensity = 0.3
) -> GameObject:
    """Soft light from all round: one colour from above, and another from below."""
    return place.add(light=Light("ambient", triple(sky), intensity, ground=triple(ground)))


@node("scene.point_light")
def place_point_light(
    place: Place,
    position: Annotated[Vec3, Unit("m")] = ORIGIN,
    color: Color = WHITE,
    intensity: Intensity = 5.0,
    range: Reach = 20.0,
) -> GameObject:
    """Light from one point, in all directions."""
    return _aimed(place.add(light=Light("point", triple(color), intensity, range)), position, DOWN)


@node("scene.spot_light")
def place_spot_light(
    place: Place,
    position: Annotated[Vec3, Unit("m")] = ORIGIN,
    direction: Vec3 = DOWN,
    color: Color = WHITE,
    intensity: Intensity = 5.0,
    range: Reach = 20.0,
    angle: Annotated[float, Range(0.1, 90), Unit("°"), "From the cone's axis to its edge."] = 45.0,
    inner_angle: Annotated[
        float | None, Range(0, 90), Unit("°"), "Where it starts to fade. By default 0.8 of `angle`."
    ] = None,
) -> GameObject:
    """A cone of light."""
    if inner_angle is not None and inner_angle > angle:
        raise ValueError(f"`inner_angle` ({inner_angle}) must be within `angle` ({angle})")
    light = Light("spot", triple(color), intensity, range, angle, inner_angle)
    return _aimed(place.add(light=light), position, direction)
