"""The tracks of a clip. Each changes one thing about one object, by its keys."""

from typing import Annotated, Any

from ...runtime.clips import tracks
from ...runtime.clips.curves import Curve, Interpolation, Steps
from ...runtime.clips.tracks import LensValue, LightValue, MaterialValue, Track
from ...runtime.clips.turning import quaternion
from ...runtime.protocols import PosePart
from .. import Range, Refers, Setting, Unit, Vec3, node

Keys = Annotated[list[Any], Setting, "A table for each, such as `{ at = 0.5, value = 1 }`."]
Target = Annotated[
    str, Setting, Refers("object"), "`.` is the object that plays the clip, and `./leaf` its child."
]
Between = Annotated[
    Interpolation, Setting, "How it goes from key to key, where a key doesn't say otherwise."
]
Joint = Annotated[
    str, Setting, Refers("joint"), "A joint of the object's model, to key in place of the object."
]
Relative = Annotated[
    bool, Setting, "Whether its keys count from the object's own pose, along its own axes."
]
Material = Annotated[str, Setting, "The name of one of the models' materials. Empty means all."]
Hold = Annotated[
    bool, Setting, "Whether a joint or morph keeps its last value, or goes back to its animation."
]
Rest = Annotated[
    Vec3, Setting, Unit("°"), "The rotation that a joint's keys count from, about its own axes."
]
NO_KEYS: list[Any] = []
UNTURNED = Vec3(0)


def _posing(
    part: PosePart, curve: Curve, object: str, joint: str, relative: bool, hold: bool
) -> Track:
    if joint:
        return tracks.RigTrack(object, curve, part, joint, hold)
    return tracks.Transform(object, curve, part, relative)


@node("track.position")
def position(
    object: Target = ".",
    joint: Joint = "",
    relative: Relative = False,
    hold: Hold = True,
    interpolation: Between = "linear",
    keys: Keys = NO_KEYS,
) -> Track:
    """Moves an object, or a joint, in its parent's space. A value is `[x, y, z]`."""
    return _posing("position", Curve(keys, interpolation), object, joint, relative, hold)


@node("track.rotation")
def rotation(
    object: Target = ".",
    joint: Joint = "",
    rest: Rest = UNTURNED,
    relative: Relative = False,
    hold: Hold = True,
    interpolation: Between = "linear",
    keys: Keys = NO_KEYS,
) -> Track:
    """Turns an object, or a joint. A value is `[x, y, z]` in degrees, and 0 to 720 is two turns."""
    curve = Curve(keys, interpolation)
    if joint and any(rest):
        return tracks.RigTrack(object, curve, "rotation", joint, hold, quaternion(rest))
    return _posing("rotation", curve, object, joint, relative, hold)


@node("track.scale")
def scale(
    object: Target = ".",
    joint: Joint = "",
    relative: Relative = False,
    hold: Hold = True,
    interpolation: Between = "linear",
    keys: Keys = NO_KEYS,
) -> Track:
    """Stretches an object, or a joint. A value is `[x, y, z]`, or one number for all three."""
    return _posing("scale", Curve(keys, interpolation), object, joint, relative, hold)


@node("track.morph")
def morph(
    morph: Annotated[
        str, Setting, Refers("morph"), "The name of one of the model's morph targets."
    ],
    object: Target = ".",
    hold: Hold = True,
    interpolation: Between = "linear",
    keys: Keys = NO_KEYS,
) -> Track:
    """Sets the weight of a morph target."""
    return tracks.RigTrack(object, Curve(keys, interpolation), "weight", morph, hold)


@node("track.camera")
def camera(
    object: Target = ".",
    property: Annotated[LensValue, Setting] = "fov",
    interpolation: Between = "linear",
    keys: Keys = NO_KEYS,
) -> Track:
    """Changes a value of a camera's lens."""
    return tracks.Lens(object, Curve(keys, interpolation), property)


@node("track.cuts")
def cuts(keys: Keys = NO_KEYS) -> Track:
    """Cuts between cameras. A value is a camera's path."""
    return tracks.Cuts(Steps(keys))


@node("track.light")
def light(
    object: Target = ".",
    property: Annotated[LightValue, Setting] = "intensity",
    interpolation: Between = "linear",
    keys: Keys = NO_KEYS,
) -> Track:
    """Changes a value of a light."""
    return tracks.Lamp(object, Curve(keys, interpolation), property)


@node("track.visible")
def visible(object: Target = ".", keys: Keys = NO_KEYS) -> Track:
    """Shows and hides an object, with its descendants. A value is `true` or `false`."""
    return tracks.Visibility(object, Steps(keys))


@node("track.tint")
def tint(object: Target = ".", interpolation: Between = "linear", keys: Keys = NO_KEYS) -> Track:
    """Multiplies the base colour of an object and its descendants. It never parts a batch."""
    return tracks.Tint(object, Curve(keys, interpolation))


@node("track.material")
def material(
    object: Target = ".",
    property: Annotated[MaterialValue, Setting] = "color",
    material: Material = "",
    interpolation: Between = "linear",
    keys: Keys = NO_KEYS,
) -> Track:
    """Overrides a value of the materials of an object and its descendants."""
    return tracks.Override(object, Curve(keys, interpolation), property, material)


@node("track.material_input")
def material_input(
    input: Annotated[str, Setting, "The name of one of the material graph's `[inputs]`."],
    object: Target = ".",
    material: Material = "",
    interpolation: Between = "linear",
    keys: Keys = NO_KEYS,
) -> Track:
    """Sets an input of the material graph that an object wears. It never parts a batch."""
    return tracks.Input(object, Curve(keys, interpolation), input, material)


@node("track.model")
def model(
    object: Target = ".",
    fade: Annotated[
        float, Setting, Range(0), Unit("s"), "How long each takes to dissolve into the next."
    ] = 0.0,
    keys: Keys = NO_KEYS,
) -> Track:
    """Swaps an object's model. A value is a model's path, or empty for none."""
    return tracks.Swaps(object, Steps(keys), fade)


@node("track.texture")
def texture(
    object: Target = ".",
    material: Material = "",
    fade: Annotated[
        float, Setting, Range(0), Unit("s"), "How long each takes to fade into the next."
    ] = 0.0,
    keys: Keys = NO_KEYS,
) -> Track:
    """Swaps the map of the base colour. A value is an image's path, or empty for its own."""
    return tracks.Textures(object, Steps(keys), fade, material)


@node("track.marks")
def marks(
    receiver: Annotated[
        str,
        Setting,
        Refers("object"),
        "`*` for everyone, an object's path, or `@host` for the graph that plays the clip.",
    ] = ".",
    keys: Keys = NO_KEYS,
) -> Track:
    """Sends events as their times are passed. A value is an event's name."""
    return tracks.Marks(Steps(keys), receiver)
