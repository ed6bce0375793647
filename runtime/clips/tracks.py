"""What each sort of track does to an object at a time."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, Literal

import numpy as np

from ..maths import Color, Quat, Vec3
from ..protocols import PosePart
from ..world import MaterialOverride, World
from ..world.indexing import as_slice
from ..world.looks import Overrides, laid_over
from ..world.searching import Rows
from ..world.transforms import POSITION, ROTATION, SCALE
from .curves import SLACK, Curve, Doubles, Numbers, Steps
from .turning import product, quaternion, rotated

LensValue = Literal["fov", "near", "far", "height"]
LightValue = Literal["intensity", "color", "range", "angle"]
MaterialValue = Literal["color", "emissive", "opacity", "roughness", "metallic"]

# An author's own slopes can carry a curve past its keys, and out of what a renderer can draw.
LIMITS: dict[str, tuple[float, float]] = {
    "fov": (1, 179),
    "far": (0.01, math.inf),
    "angle": (0.1, 90),
    **dict.fromkeys(("near", "height", "range"), (0.001, math.inf)),
    **dict.fromkeys(("intensity", "color", "emissive"), (0, math.inf)),
    **dict.fromkeys(("opacity", "roughness", "metallic"), (0, 1)),
}


class Track:
    """One thing that a clip changes."""

    # A graph that runs alone, or in a host's world, has no lenses, lights, models or rigs.
    NEEDS_SCENE: ClassVar[bool] = False

    object: str  # its path, from the clip's own object if it starts with a dot

    def apply(self, world: Any, thing: Any, time: float, base: Sequence[float] | None) -> None:
        """Gives an object its value. `base` is the pose that a relative track starts from."""

    def apply_all(
        self, world: World, rows: Rows, times: Doubles, bases: Doubles | None = None
    ) -> None:
        """The same for many, each at a time of its own. `bases` has a column for each."""
        for row, time in zip(rows.tolist(), times.tolist(), strict=True):
            self.apply(world, world.objects[row], time, None)

    def finish(self, world: Any, thing: Any, time: float) -> None:
        """The clip has ended at a time, or been cancelled."""


@dataclass(eq=False)
class Transform(Track):
    """An object's position, rotation or scale."""

    PARTS: ClassVar = {"position": POSITION, "rotation": ROTATION, "scale": SCALE}

    object: str
    curve: Curve
    part: PosePart
    relative: bool = False

    def apply(self, world: Any, thing: Any, time: float, base: Sequence[float] | None) -> None:
        """Poses an object."""
        parts = self._over(self.curve.at(time), base, math)
        if isinstance(world, World):  # which then has the same bits as from `apply_all`
            world.set_pose(thing.index, self.PARTS[self.part], parts)
        else:
            value = Quat(parts[3], *parts[:3]) if self.part == "rotation" else Vec3(*parts)
            world.set_local(thing, self.part, value)

    def apply_all(
        self, world: World, rows: Rows, times: Doubles, bases: Doubles | None = None
    ) -> None:
        """Poses many."""
        parts = self._over(self.curve.sample(times).T, bases, np)
        world._write_poses(as_slice(rows), self.PARTS[self.part], parts)

    def taken_from(self, pose: list[float], time: float) -> list[float]:
        """The base over which it would give a pose at a time."""
        value, base = self.curve.at(time), list(pose)
        if self.part == "rotation":
            x, y, z, w = quaternion(value)
            base[3:7] = product(pose[3:7], (-x, -y, -z, w))
        elif self.part == "scale":
            base[7:] = [a / b if b else a or 1.0 for a, b in zip(pose[7:], value, strict=True)]
        else:
            base[:3] = [a - b for a, b in zip(pose, rotated(pose[3:7], value), strict=False)]
        return base

    @cached_property
    def leaps(self) -> tuple[list[float], bool] | None:
        """The times at which a step lands, and whether a loop leaps back. None if it never does."""
        curve = self.curve
        ways = zip(curve.times[1:], curve.interpolations, strict=False)
        steps = [time for time, way in ways if way == "step"]
        gaps = (b - a for a, b in zip(curve.values[0], curve.values[-1], strict=True))
        is_open = any(gap % 360 if self.part == "rotation" else gap for gap in gaps)
        return (steps, is_open) if steps or is_open else None

    def land_leaps(self, world: World, rows: Any, before: Any, after: Any, lap: Any) -> None:
        """Lands those that have leapt between two places. It takes arrays, or one."""
        assert self.leaps
        steps, is_open = self.leaps
        spans = lap + (lap == 0) * 1e300
        laps, times = zip(*(divmod(each + SLACK, spans) for each in (before, after)), strict=True)
        leapt = (laps[0] != laps[1]) & (lap != 0) & is_open
        if steps:
            leapt = leapt | (np.searchsorted(steps, times[0]) != np.searchsorted(steps, times[1]))
        if leapt is not False and np.any(leapt):
            self.land(world, np.extract(leapt, rows))

    def land(self, world: World, rows: Rows) -> None:
        """Some objects have passed nothing on their way: no picture shows it, and no body feels it.

        A lift that leapt half a metre in a tick would otherwise throw its load at 30 m/s.
        """
        part = self.PARTS[self.part]
        world._before[rows, part] = world.poses[rows, part]
        if teleported := getattr(world, "_teleported", None):
            for row in rows.tolist():
                teleported(world.objects[row], keep_velocity=self.part != "position")

    def _over(self, value: Any, base: Any, maths: Any) -> Any:
        if self.part == "rotation":
            value = quaternion(value, maths)
            return product(base[3:7], value) if self.relative else value
        if not self.relative:
            return value
        if self.part == "scale":
            return [a * b for a, b in zip(base[7:], value, strict=True)]
        return [a + b for a, b in zip(base[:3], rotated(base[3:7], value), strict=True)]


@dataclass(eq=False)
class RigTrack(Track):
    """A joint's position, rotation or scale, or a morph's weight."""

    NEEDS_SCENE = True

    object: str
    curve: Curve
    part: PosePart | Literal["weight"]
    name: str
    hold: bool = True
    rest: Numbers | None = None  # the quaternion that a rotation's angles count from

    def value(self, time: float) -> Numbers:
        """As a pose has it, with a rotation as an xyzw quaternion."""
        return self.posed(self.curve.at(time), math)

    def posed(self, value: Any, maths: Any) -> Any:
        """That of one of its curve's values, or with numpy of columns of them."""
        if self.part != "rotation":
            return value
        turn = quaternion(value, maths)
        return product(self.rest, turn) if self.rest else turn

    def apply(self, world: Any, thing: Any, time: float, base: Sequence[float] | None) -> None:
        """Lays the value over the object's pose."""
        world._systems["animation"].lay(thing, self.name, self.part, self.value(time))

    def finish(self, world: Any, thing: Any, time: float) -> None:
        """Gives it back to the object's animation graph, or to its rest, unless it holds."""
        if not self.hold:
            world._systems["animation"].lift(thing, self.name, self.part)


@dataclass(eq=False)
class Lens(Track):
    """A value of a camera."""

    NEEDS_SCENE = True

    object: str
    curve: Curve
    property: LensValue

    def apply(self, world: Any, thing: Any, time: float, base: Sequence[float] | None) -> None:
        """Changes the lens."""
        world.change_camera(thing, **_limited(self.property, self.curve.at(time)))


@dataclass(eq=False)
class Lamp(Track):
    """A value of a light."""

    NEEDS_SCENE = True

    object: str
    curve: Curve
    property: LightValue

    def apply(self, world: Any, thing: Any, time: float, base: Sequence[float] | None) -> None:
        """Changes the light."""
        world.change_light(thing, **_limited(self.property, self.curve.at(time)))


@dataclass(eq=False)
class Cuts(Track):
    """Which camera the game is seen through. Until its first key it does nothing."""

    NEEDS_SCENE = True

    steps: Steps
    object = "."

    def camera_at(self, time: float) -> str:
        """The path as it is written, or nothing."""
        return self.steps.at(time) if self.steps.index(time) >= 0 else ""


@dataclass(eq=False)
class Visibility(Track):
    """Whether an object shows."""

    object: str
    steps: Steps

    def apply(self, world: Any, thing: Any, time: float, base: Sequence[float] | None) -> None:
        """Shows or hides it."""
        world.set_style(thing, "visible", self.steps.at(time))

    def apply_all(
        self, world: World, rows: Rows, times: Doubles, bases: Doubles | None = None
    ) -> None:
        """Shows or hides those that change."""
        wanted = np.array([key.value for key in self.steps.keys])[self.steps.indices(times)]
        for row in rows[wanted != world.visible[rows]].tolist():
            world.objects[row].visible = not world.visible[row]


@dataclass(eq=False)
class Tint(Track):
    """What multiplies an object's base colour."""

    object: str
    curve: Curve

    def apply(self, world: Any, thing: Any, time: float, base: Sequence[float] | None) -> None:
        """Tints it."""
        world.set_style(thing, "tint", Color(*self.curve.at(time)))

    def apply_all(
        self, world: World, rows: Rows, times: Doubles, bases: Doubles | None = None
    ) -> None:
        """Tints many."""
        world._set_tints(rows, self.curve.sample(times).astype(np.float32))


@dataclass(eq=False)
class Override(Track):
    """A value that replaces that of a model's own materials."""

    object: str
    curve: Curve
    property: MaterialValue
    material: str = ""

    def apply(self, world: Any, thing: Any, time: float, base: Sequence[float] | None) -> None:
        """Lays the override."""
        values = _limited(self.property, self.curve.at(time))
        world.override_material(thing, MaterialOverride(self.material, **values))

    def apply_all(
        self, world: World, rows: Rows, times: Doubles, bases: Doubles | None = None
    ) -> None:
        """Lays it on many. Those that are in step share the work, as they share a batch."""
        made: dict[tuple[float, int], tuple[Overrides, Overrides]] = {}
        for row, time in zip(rows.tolist(), times.tolist(), strict=True):
            thing = world.objects[row]
            if (key := (time, id(earlier := thing._laid))) in made:
                thing._lay(made[key][1])
            else:
                self.apply(world, thing, time, None)
                made[key] = earlier, thing._laid


@dataclass(eq=False)
class Input(Track):
    """An input of the material graph that an object wears."""

    NEEDS_SCENE = True

    object: str
    curve: Curve
    input: str
    material: str = ""

    def apply(self, world: Any, thing: Any, time: float, base: Sequence[float] | None) -> None:
        """Sets the input."""
        self.apply_all(world, np.array([thing.index]), np.array([time]))

    def apply_all(
        self, world: World, rows: Rows, times: Doubles, bases: Doubles | None = None
    ) -> None:
        """Sets it for many. The first one's material says what type it has."""
        values = self.curve.sample(times)
        values = values[:, 0] if values.shape[1] == 1 else values
        world.set_material_inputs(rows, self.input, values, self.material)


@dataclass(eq=False)
class _Fading(Track):
    """A file, of which each key's fades in from the time of that key."""

    NEEDS_SCENE = True

    object: str
    steps: Steps
    fade: float = 0.0

    def files_at(self, time: float) -> tuple[str, str, float]:
        """The file, the one that it is taking over from, and how far it has come in."""
        keys, index = self.steps.keys, max(self.steps.index(time), 0)
        key = keys[index]
        fade = self.fade if key.fade is None else key.fade
        if index + 1 < len(keys):  # only two show at once
            fade = min(fade, keys[index + 1].at - key.at)
        if not (index and fade) or time >= key.at + fade:
            return key.value, "", 1.0
        return key.value, keys[index - 1].value, max(time - key.at, 0.0) / fade


class Swaps(_Fading):
    """An object's model."""

    def apply(self, world: Any, thing: Any, time: float, base: Sequence[float] | None) -> None:
        """Swaps the model."""
        world.set_model(thing, *self.files_at(time))

    def finish(self, world: Any, thing: Any, time: float) -> None:
        """Completes a cross-fade."""
        world.set_model(thing, self.steps.at(time))


@dataclass(eq=False)
class Textures(_Fading):
    """The map of the base colour, for an object and its descendants."""

    material: str = ""

    def apply(self, world: Any, thing: Any, time: float, base: Sequence[float] | None) -> None:
        """Swaps the texture."""
        self._lay(thing, *self.files_at(time))

    def finish(self, world: Any, thing: Any, time: float) -> None:
        """Completes a cross-fade."""
        self._lay(thing, self.steps.at(time), "", 1.0)

    def _lay(self, thing: Any, texture: str, former: str, share: float) -> None:
        fading = (former, share) if share < 1 and former != texture else None
        override = MaterialOverride(self.material, texture=texture, fading=fading)
        if override not in thing._laid:
            thing._lay(laid_over(thing._laid, override))


@dataclass(eq=False)
class Marks(Track):
    """Events that are sent as their times are passed."""

    steps: Steps
    receiver: str = "*"
    object = "."


def _limited(name: str, value: Numbers) -> dict[str, Any]:
    low, high = LIMITS[name]
    held = tuple([float(min(max(each, low), high)) for each in value])
    return {name: held[0] if len(held) == 1 else held}
