"""What a node of an animation graph is given: a `Stage` in each tick, and a `Posing` for a pose."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ..assets.rigs import Rig
from ..blackboard import Blackboard
from ..context import Context
from .cast_state import Column, Numbers, Table, column, each
from .graph_kernels import SHOWN, into_model
from .poses import Body, Pose, require_whole, rest_pose
from .scenery import Scenery

if TYPE_CHECKING:
    from .fades import Fade
    from .per_character import Memories
    from .pose_nodes import PoseNode

_PLAIN = float, bool  # whose columns are what numpy makes of them


class Stage:
    """A cast, as its nodes see it. Every array has a place for each of its `size` characters."""

    def __init__(self, rig: Rig, scenery: Scenery, files: Callable[[str], Any]) -> None:
        from .playheads import Playheads

        self.body = Body(rig)
        self.scenery = scenery
        self.size = 0
        self.seconds = 0.0  # of this tick
        self.has_ticked: Numbers  # 0 for a character whose first tick isn't over, and then 1
        self.weights: Numbers  # (pose nodes, 3, characters): see `graph_kernels`
        self._files = files
        self._table = Table()
        self._table.keep(self, "has_ticked", 0.0, [("/", "has_ticked")])
        self._nodes: list[PoseNode] = []
        self._fades: list[Fade] = []
        self._playheads: Playheads = Playheads(self)
        self._memories: dict[str, Memories] = {}
        self._inputs: dict[str, Column] = {}
        self._previous: dict[str, Column] = {}
        self._contexts: list[Context | None] = []
        self._boards: dict[str, list[Blackboard]] = {}  # where each variable is, for each row
        # The joints that a node changes, and all that it needs for any of them.
        self._together: list[tuple[frozenset[int], frozenset[int]]] = []
        self._aiming: list[Callable[[], None]] = []  # run once root motion has moved everyone
        self._is_trial = False  # of a tick that will be undone
        # What steady nodes were last given. It is emptied when anything else changes their state.
        self._followed: dict[int, list[bytes]] = {}
        self._velocities: NDArray[Any] | None = None  # once they are asked for, in this tick

    def joint(self, name: str) -> int:
        """A joint's place in the skeleton. Raises `LookupError`."""
        return self.body.joint(name)

    def shared(self, name: str, annotation: Any) -> NDArray[Any]:
        """Each character's value of a shared variable."""
        values = [board.values[name] for board in self._boards[name]]
        return np.array(values, annotation) if annotation in _PLAIN else column(values, annotation)

    def velocities(self) -> NDArray[Any]:
        """Each character's, in the world. Don't write to it."""
        if self._velocities is None:
            self._velocities = self.scenery.velocities()
        return self._velocities

    def full(self, value: Any, annotation: Any) -> NDArray[Any]:
        """One value, for every character."""
        if annotation in _PLAIN:
            return np.array([value], annotation).repeat(self.size)
        return column([value], annotation).repeat(self.size, axis=0)

    def one_by_one(self, function: Callable[..., Any], *arrays: Any) -> NDArray[Any]:
        """Calls a function for each character, with the types that it is annotated with.

        A node's `Memories` may come first, and stands for two arguments: its instance and context.
        """
        *types, result = function.__annotations__.values()
        pairs = (
            []
            if not arrays or isinstance(arrays[0], np.ndarray)
            else [*zip(*arrays[0], strict=True)]
        )
        given = arrays[bool(pairs) :]
        lists = [*pairs, *map(each, given, types[len(pairs) :])]
        rows = zip(*lists, strict=True) if lists else [()] * self.size
        return column([function(*row) for row in rows], result)

    def into_model(self, vectors: NDArray[Any], are_points: bool = True) -> NDArray[Any]:
        """Points or directions of the world, in each character's model's space."""
        found = np.empty((self.size, 3))
        found[:] = vectors
        matrices = np.ascontiguousarray(self.scenery.matrices(), float)
        into_model(found, matrices, bool(are_points))
        return found


class Posing:
    """One request for a pose: of `size` characters, of the joints in `body`, and at one moment."""

    def __init__(
        self, stage: Stage, body: Body, moment: Numbers, matters: Any, is_mid_tick: bool
    ) -> None:
        self.body, self.size, self._is_mid_tick = body, moment.shape[1], is_mid_tick
        self._table, self._moment = stage._table, moment
        self._weights = self[stage.weights][:, SHOWN]
        shows = np.logical_or.reduce(self._weights, axis=1)
        # Whether each pose node shows for any of them, and bears on these joints.
        self._shows: list[bool] = (shows if matters is None else shows & matters).tolist()
        self._heads = self[stage._playheads.heads]
        self._rest: Pose | None = None

    def __getitem__(self, kept: Any) -> Any:
        """What a node keeps, for these characters and at this moment, which may be mid-tick."""
        return self._table.field_of(kept).within(self._moment)

    def rest(self) -> Pose:
        """The model as it was made."""
        if self._rest is None:
            self._rest = rest_pose(self.body, self.size)
        return self._rest

    def checked(self, pose: Any) -> Pose:
        """What a user's node gave, as kernels take it. numpy makes float64 of most sums."""
        if not isinstance(pose, Pose):
            raise TypeError(f"it must return a Pose, not {type(pose).__name__}")
        pose = Pose(self.body, *(np.require(each, np.float32, ("C", "W")) for each in pose[1:]))
        require_whole(pose)
        return pose

    def has(self, joint: int) -> bool:
        """Whether a joint is asked for. An anchor asks only for its own, and those above it."""
        return self.body.places[joint] >= 0

    def turned(self, pose: Pose, joint: str, axis: Any, degrees: Any) -> Pose:
        """A pose with one joint turned further, about an axis of its own."""
        if (place := self.body.places[self.body.joint(joint)]) < 0:
            return pose
        half = np.radians(np.broadcast_to(degrees, self.size))[:, None] / 2
        axis = np.asarray(axis, float)
        v = np.sin(half) * axis / np.maximum(np.linalg.norm(axis, axis=-1, keepdims=True), 1e-30)
        w, joints = np.cos(half), pose.joints.copy()
        own_v, own_w = pose.joints[:, place, 3:6], pose.joints[:, place, 6:7]
        joints[:, place, 3:6] = own_w * v + w * own_v + np.cross(own_v, v)
        joints[:, place, 6] = (own_w * w)[:, 0] - (own_v * v).sum(axis=1)
        return pose._replace(joints=joints)
