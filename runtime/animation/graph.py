"""The base of the class that an `animation` graph becomes. See docs/animation.md.

Its generated methods work on a whole cast. `_build` makes the nodes. In a tick, `_tick` works out
values and shares, from the inputs to the output. `_pose` makes a pose from what it left. An
instance that a user makes is one character, in a cast of one.
"""

import typing
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, ClassVar, Literal, NamedTuple, Self, TypeVar

from .. import trace
from ..context import Context
from ..graph import Change, Graph
from ..maths import Vec3
from .cast_state import Column, each
from .per_character import Memories
from .pose_nodes import CastNode, NodeActivity, PoseNode
from .poses import Pose
from .stage import Posing, Stage

if TYPE_CHECKING:
    from .cast_alone import CastAlone

Node = TypeVar("Node", bound=CastNode)
Inner = TypeVar("Inner", bound="AnimationGraph")


class Input(NamedTuple):
    """A value that each character has for itself."""

    type: Any
    default: Any
    keyword: str = ""  # its name in Python, if that differs


class Variable(NamedTuple):
    """A value that each character shares with other graphs."""

    scope: Literal["agent", "squad", "game"]
    type: Any
    default: Any


class AnimationGraph(Graph):
    """One character. Its inputs are attributes, and `crowd` makes many."""

    MODEL: ClassVar[str] = ""
    # These three take in its subgraphs'.
    MOTIONS: ClassVar[tuple[str, ...]] = ()
    VARIABLES: ClassVar[Mapping[str, Variable]] = {}
    HAS_ROOT_MOTION: ClassVar[bool] = False
    INPUTS: ClassVar[Mapping[str, Input]] = {}
    POSES: ClassVar[tuple[str, ...]] = ()  # the keywords of the inputs that are poses
    IS_TRACED: ClassVar[bool] = False  # only a debug build is

    def __init__(self, context: Context | None = None, /, **inputs: Any) -> None:
        super().__init__(context)
        if self.SOURCE:
            self.cast = self.crowd(1, context, **inputs)

    @classmethod
    def crowd(cls, size: int, /, context: Context | None = None, **inputs: Any) -> "CastAlone":
        """Many characters, as arrays. Each input is one value, or one for each."""
        from .cast_alone import CastAlone

        return CastAlone(cls, size, context, inputs)

    def play(self, motion: str, seconds: float | None = None) -> None:
        """Fades to a motion, in its own time or in this one."""
        self.cast.play(motion, 0, seconds)

    @property
    def playing(self) -> list[str]:
        """The motion that each cross-fade was last asked for."""
        return self.cast.playing(0)

    def has_ended(self, motion: str) -> bool:
        """Whether a motion has played to its end, or has given way to another."""
        return self.cast.has_ended(0, motion)

    def advance(self, seconds: float) -> list[str]:
        """Lets time pass. It gives the marks that were passed, and `NAME.ended` for each end."""
        ticks = self.cast.ticks(seconds)
        named = ((t.marks, [(r, f"{name}.ended") for r, name in t.ended]) for t in ticks)
        return [name for marks, ended in named for _, name in (*marks, *ended)]

    def pose(self) -> Pose:
        """Every joint in its parent's space, and every morph's weight, as arrays of one row."""
        return self.cast.pose()

    def joint(self, name: str) -> Vec3:
        """Where a joint is, in the model's space."""
        return Vec3(*self.cast.joint(name)[0].tolist())

    @property
    def activity(self) -> dict[str, NodeActivity]:
        """Each pose node's weight, and each clip's playhead."""
        return self.cast.activity(0)

    def __getattr__(self, name: str) -> Any:
        if "cast" in vars(self) and (name in self.INPUTS or name in self.VARIABLES):
            return self.cast.get(0, name)
        raise AttributeError(f"{self.SOURCE} has no input {name!r}")

    def __setattr__(self, name: str, value: Any) -> None:
        if "cast" in vars(self):
            self.cast.set(0, **{name: value})
        else:
            super().__setattr__(name, value)

    def snapshot(self) -> dict[str, Any]:
        return self.cast.snapshot()

    def _plan_restore(self, snapshot: Mapping[str, Any]) -> list[Change]:
        return self.cast.plan_restore(snapshot)

    # What a generated class fills in. Each also takes the graph's inputs that it needs.

    def _build(self, *args: Any, **poses: Any) -> PoseNode:
        raise NotImplementedError

    def _set_typed_values(self) -> None:
        """Gives steady nodes the values that never change."""

    def _tick(self, stage: Stage, *args: Any, **inputs: Any) -> None:
        """Works out values, and each node's shares."""

    def _pose(self, posing: Posing, *args: Any, **poses: Any) -> Pose:
        raise NotImplementedError

    # What a generated class calls.

    @classmethod
    def _working_on(cls, stage: Stage, path: str = "") -> Self:
        graph = cls.__new__(cls)
        graph._stage, graph._path, graph._nodes = stage, path, {}
        return graph

    def _add(self, name: str, node: Node, *sources: Any) -> Node:
        node._join(self._stage, self._path + name)
        if isinstance(node, PoseNode):
            node._wire([getattr(each, "_output", each) for each in sources])
            self._nodes[name] = node
        return node

    def _nest(self, name: str, graph: type[Inner], /, **poses: Any) -> Inner:
        inner = graph._working_on(self._stage, f"{self._path}{name}/")
        given = {key: getattr(each, "_output", each) for key, each in poses.items()}
        inner._given, output = given, inner._build(**given)
        inner._output = self._nodes[name] = getattr(output, "_output", output)
        return inner

    def _for_each(self, name: str, annotation: Any = None) -> Memories:
        kind = typing.get_origin(annotation) or annotation
        memories = Memories(self._stage, self._path + name, kind, annotation)
        self._stage._memories[self._path + name] = memories
        return memories

    def _remember(self, name: str, annotation: Any, first: Any) -> Column:
        return self._stage._previous.setdefault(self._path + name, Column(annotation, first))

    def _trace(self, node: str, values: Any = None, annotation: Any = None) -> None:
        """In a debug build: tells of a node's value or activity, for each character followed."""
        for row, context in self._followed():
            value = (
                self._nodes[node].activity(row)
                if values is None
                else each(values[row : row + 1], annotation)[0]
            )
            single = self.__new__(type(self))
            single.context = context.at(self._path[:-1]) if self._path else context
            trace.value(single, node, value)

    def _trace_poses(self) -> None:
        """In a debug build, once the playheads have moved."""
        for name in self._nodes if self._followed() else ():
            self._trace(name)
        for inner in vars(self).values():
            if isinstance(inner, AnimationGraph):
                inner._trace_poses()

    def _followed(self) -> list[tuple[int, Context]]:
        only = trace._cast_members
        if not trace._VALUE or self._stage._is_trial or only == frozenset():
            return []
        rows = ((row, each) for row, each in enumerate(self._stage._contexts) if each)
        rows = (r for r in rows if only is None or r[1]._agent.name in only)
        return [r for r in rows if None in trace._VALUE or r[1]._agent.name in trace._VALUE]

    if TYPE_CHECKING:
        _stage: Stage
        _path: str
        _nodes: dict[str, PoseNode]
        _output: PoseNode
        _given: dict[str, PoseNode]  # a subgraph's poses, by keyword
