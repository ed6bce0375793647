"""All that game logic knows of the world. A host program can supply its own.

Every world has `Positions` and `Movement`. Each of the others is needed only by the nodes that its
docstring names.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Protocol

from .blackboard import Blackboard
from .maths import Quat, Vec2, Vec3

if TYPE_CHECKING:
    from .materials import MaterialGraph
    from .paths import PathMap
    from .world import MaterialOverride

PosePart = Literal["position", "rotation", "scale"]
StylePart = Literal["visible", "shown", "tint"]


class Positions(Protocol):
    """Where things are. An object is whatever the world hands out."""

    def find(self, path: str) -> Any | None:
        """The object at a path such as `tower/lamp`, if there is one."""

    def path(self, thing: Any, /) -> str:
        """The path at which `find` gives an object."""
        ...

    def position(self, thing: Any, /) -> Vec3:
        """Where an object is, in world space."""
        ...

    def forward(self, thing: Any, /) -> Vec3:
        """The unit direction that an object faces, in world space."""
        ...


class Movement(Protocol):
    """How things are moved."""

    def move(self, thing: Any, position: Vec3, /) -> None:
        """Puts an object at a point in world space."""

    def face(self, thing: Any, direction: Vec3, /) -> None:
        """Turns an object's front to a direction in world space."""


class Surroundings(Positions, Movement, Protocol):
    """What `Context.world` gives."""


class Poses(Protocol):
    """For the tweens of objects."""

    def local(self, thing: Any, part: PosePart, /) -> Any:
        """An object's position, rotation (a `Quat`) or scale, relative to its parent."""

    def set_local(self, thing: Any, part: PosePart, value: Any, /) -> None:
        """Changes what `local` gives."""


class Tags(Protocol):
    """For `object.find_nearest`."""

    def nearest(self, thing: Any, tag: str, radius: float, /) -> Any | None:
        """The closest other object that has a tag and is within a radius, if there is one."""


class Groups(Protocol):
    """For the probes that are given a tag."""

    def tagged(self, tag: str, /) -> Sequence[Any]:
        """The objects that have a tag, in an order that a restore keeps."""
        ...


class Volumes(Protocol):
    """For `on.enter`, `on.leave` and `object.wait_inside`."""

    def inside(self, trigger: Any, /) -> Sequence[Any]:
        """The objects that a trigger's volume holds now, in any order."""
        ...


class Lifetimes(Protocol):
    """For `object.spawn` and `object.destroy`."""

    def spawn(
        self, prefab: str, position: Vec3, rotation: Quat, parent: Any, /, **inputs: Any
    ) -> Any | None:
        """A new object from the scene file at a path, or None if there can't be one."""

    def destroy(self, thing: Any, /) -> None:
        """Ends an object and its descendants. The caller may be one of its own graphs."""

    def is_gone(self, path: str, /) -> bool:
        """Whether an object was destroyed. A missing one that wasn't is taken for a misspelling."""
        ...


class PathMaps(Protocol):
    """For `move.to` and the `path` nodes. Without it, or with no map, all ways are straight."""

    def path_map(self, thing: Any, /) -> "PathMap | None":
        """The map that an object walks on."""


class Blackboards(Protocol):
    """For the nodes that reach another object's variables."""

    def variables(self, thing: Any, /) -> Blackboard:
        """What an object's graphs were given as their `agent_variables`."""
        ...


class Looks(Protocol):
    """For the nodes that show, hide and tint objects, and override their materials."""

    def style(self, thing: Any, part: StylePart, /) -> Any:
        """Whether an object is `visible` itself, or `shown` with its ancestors; or its `tint`."""

    def set_style(self, thing: Any, part: StylePart, value: Any, /) -> None:
        """Changes its `visible` or its `tint`."""

    def override_material(self, thing: Any, override: "MaterialOverride | None", /) -> None:
        """Lays an override over an object's others. None takes away all that this has laid."""


class MaterialGraphs(Protocol):
    """For the nodes that give objects material graphs, and set their inputs."""

    def material_graph(self, source: str, /) -> "type[MaterialGraph]":
        """The material at a path in the project."""
        ...

    def material_input(self, thing: Any, name: str, material: str, /) -> Any:
        """An input's value. `material` is one of the model's, or empty for any."""

    def set_material_input(self, thing: Any, name: str, value: Any, material: str, /) -> None:
        """Changes what `material_input` gives."""


class Searches(Protocol):
    """For the `object` nodes that search by tag or bounds. `World` has the details."""

    def tagged(self, tag: str, /) -> Sequence[Any]:
        """The objects that have a tag, by path."""
        ...

    def bounds(self, thing: Any, /) -> tuple[Vec3, Vec3]:
        """The lowest and highest corner round an object and its descendants."""
        ...

    def in_region(
        self, centre: Vec3, radius: float | None, /, *, size: Vec3 | None, tag: str, hidden: bool
    ) -> Sequence[Any]:
        """The objects that reach into a sphere, or else a box, by path."""
        ...

    def in_frustum(self, camera: Any, aspect: float, /, *, tag: str, hidden: bool) -> Sequence[Any]:
        """The objects in a camera's view, by path."""
        ...

    def on_ray(
        self,
        origin: Vec3,
        direction: Vec3,
        reach: float,
        /,
        *,
        tag: str,
        hidden: bool,
        ignore: Sequence[Any],
        limit: int | None,
    ) -> "Sequence[Hit]":
        """Where a ray meets models, nearest first."""
        ...


class Hit(NamedTuple):
    """Where a ray has met something, in world space."""

    object: Any
    point: Vec3
    normal: Vec3
    distance: float


class Contact(NamedTuple):
    """How an object touches one other, in one tick. One that has left keeps its last point."""

    phase: Literal["enter", "stay", "leave"]
    other: str  # a path, since the object may be gone
    point: Vec3
    normal: Vec3  # away from the other
    impulse: float  # along the normal, in N·s


class Rays(Protocol):
    """For `physics.ray`, `physics.line_of_sight` and `physics.can_see`."""

    def cast_ray(
        self,
        origin: Vec3,
        direction: Vec3,
        reach: float,
        ignore: Sequence[Any] = (),
        layers: Sequence[str] = (),
        /,
    ) -> Hit | None:
        """The first solid along a unit direction, in some layers or, with none, in any.

        It passes through the objects to ignore, their descendants and the bodies they are part of.
        """

    def middle(self, thing: Any, /) -> Vec3:
        """The centre of what is solid of an object, or else its position."""
        ...


class Overlaps(Protocol):
    """For `physics.overlap`."""

    def overlapping(
        self,
        shape: Literal["sphere", "box"],
        size: Vec3,
        centre: Vec3,
        rotation: Quat,
        tag: str = "",
        layers: Sequence[str] = (),
        /,
    ) -> Sequence[Any]:
        """The objects whose solids reach into a volume, in any order. `size` is side to side."""
        ...

    def frame(self, thing: Any, /) -> tuple[Vec3, Quat]:
        """An object's position and rotation, in world space."""
        ...


class Dynamics(Protocol):
    """For the `physics` nodes that measure motion or change it. All is in world space and SI."""

    def velocity(self, thing: Any, /) -> Vec3:
        """Of its centre of mass."""
        ...

    def angular_velocity(self, thing: Any, /) -> Vec3:
        """Its axis, times radians a second."""
        ...

    def acceleration(self, thing: Any, /) -> Vec3:
        """How its velocity changed in the last tick, per second."""
        ...

    def force(self, thing: Any, /) -> Vec3:
        """The net force on it in the last tick: mass times acceleration."""
        ...

    def mass(self, thing: Any, /) -> float:
        """0 for what forces don't move."""
        ...

    def kinetic_energy(self, thing: Any, /) -> float:
        """Of its travel and its spin."""
        ...

    def apply_impulse(self, thing: Any, impulse: Vec3, point: Vec3 | None = None, /) -> None:
        """Adds momentum, at a point or at its centre of mass."""

    def set_velocity(self, thing: Any, velocity: Vec3, /) -> None:
        """Replaces its velocity."""


class Contacts(Protocol):
    """For the nodes and probes that notice touches."""

    def contacts(self, thing: Any, /) -> Sequence[Contact]:
        """Those of the last physics step, by the other's path. On the first asking all `enter`."""
        ...


class Spins(Protocol):
    """For the `physics` nodes that spin a body, and `physics.drive_joint`."""

    def apply_angular_impulse(self, thing: Any, impulse: Vec3, /) -> None:
        """Adds angular momentum."""

    def set_angular_velocity(self, thing: Any, velocity: Vec3, /) -> None:
        """Replaces it, in radians a second."""

    def drive_joint(self, joint: Any, speed: float | None, target: float | None, /) -> None:
        """Sets a motor, in degrees for a hinge and metres for a slider."""


class Switches(Protocol):
    """For `physics.set_solid` and `physics.set_kinematic`."""

    def set_solid(self, thing: Any, is_solid: bool, /) -> None:
        """Turns on or off the colliders of an object and its descendants."""

    def set_kinematic(self, thing: Any, is_kinematic: bool, /) -> None:
        """Hands a dynamic body over to graphs, or back to forces."""


class Characters(Protocol):
    """For the nodes that walk, jump and teleport. Without it, nothing holds up a walker."""

    def is_on_foot(self, thing: Any, /) -> bool:
        """Whether the ground sets an object's height, whatever it is moved by."""
        ...

    def gives_up(self, thing: Any, ticks: int, /) -> bool:
        """Whether its moves have got it nowhere for so long. If so, the count starts again."""
        ...

    def has_met(self, thing: Any, other: Any, /) -> bool:
        """Whether its last move was stopped by another object, or a descendant of that."""
        ...

    def grounded(self, thing: Any, /) -> bool:
        """Whether it stands on something."""
        ...

    def jump(self, thing: Any, height: float, /) -> None:
        """Throws it upwards, fast enough to rise so far."""

    def teleport(self, thing: Any, position: Vec3, keep_velocity: bool = False, /) -> None:
        """Puts any object at a point, passing nothing on the way."""


class Viewpoints(Protocol):
    """For the `camera` nodes. Without it, there is no camera."""

    def camera(self) -> Any | None:
        """The object that the game is seen through."""

    def use_camera(self, thing: Any, /) -> None:
        """Changes that."""

    def camera_axes(self, thing: Any, /) -> tuple[Vec3, Vec3, Vec3]:
        """The unit directions of a camera's right, its up and its line of sight."""
        ...


class Reading(NamedTuple):
    """An input action in one tick. A button's or an axis's value is the `x` of `vector`."""

    held: bool
    pressed: bool
    released: bool
    ticks: int  # for which it has been down, or was, in the tick in which it comes up
    vector: Vec2


class Dragging(NamedTuple):
    """The point that the player took hold of, and where that is now on two planes through it."""

    start: Vec3
    point: Vec3  # on the one that faces the camera
    ground: Vec3  # on the level one
    has_ended: bool


# These three are met by a world's attribute `input`. With none, nothing is ever pressed.


class InputActions(Protocol):
    """For the nodes that read actions."""

    def read(self, name: str, /) -> Reading:
        """An action now."""
        ...

    def presses(self, names: Sequence[str], /) -> Sequence[tuple[int, str]]:
        """The recent presses of some buttons, each with its tick, oldest first."""
        ...


class InputPointer(Protocol):
    """For the nodes that use the pointer."""

    def position(self) -> Vec2:
        """Where it is in the picture."""
        ...

    def under(self) -> Hit | None:
        """What it is on."""

    def dragging(self, carried: str, /) -> Dragging | None:
        """The drag that is under way, or ended in this tick. It isn't dropped onto `carried`."""

    def capture(self, captured: bool, /) -> None:
        """Hides and holds it, or frees it."""


class InputBindings(Protocol):
    """For the nodes that show and change bindings. A button has the empty direction."""

    def bound(self, action: str, on_pad: bool, direction: str, slot: int, /) -> str:
        """The control in one place of an action's bindings, or nothing."""
        ...

    def rebind(self, action: str, control: str, direction: str, slot: int, /) -> None:
        """Puts a control in that place, on its own device."""

    def reset(self, action: str, /) -> None:
        """Goes back to the first bindings, for one action or with no name for all."""

    def listen(self) -> None:
        """Keeps the next tick's presses from the actions."""

    def caught(self) -> str:
        """The first control that was so kept in this tick, or nothing."""
        ...
