"""The bases of nodes that remember something for each character of a cast.

Such a class is made once for a cast. `start` takes its settings. `tick` takes arrays, and changes
only plain state. A pose node's `__call__` makes a pose from that state, whenever one is wanted.
"""

import dataclasses
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

import numpy as np

from ..maths import Vec2, Vec3
from .cast_state import Name, Numbers
from .graph_kernels import BODY, SHOWN
from .poses import Body, Pose, blend
from .stage import Posing, Stage

if TYPE_CHECKING:
    from .playheads import Playhead


class NodeActivity(NamedTuple):
    """What a pose node is doing for one character."""

    weight: float  # its share of the final pose
    seconds: float | None = None  # of a clip's playhead
    length: float | None = None


class CastNode:
    """Its annotated fields, which are numbers or vectors, become arrays, and are saved."""

    _PORT_METHODS: ClassVar = ("start", "tick", "__call__")  # whose parameters are its ports
    STEADY: ClassVar = False  # `tick` depends only on its ports, so typed values need just one

    if TYPE_CHECKING:
        stage: Stage
        name: str
    _kept = frozenset[str]()

    def keep(self, attribute: str, first: Any = 0.0) -> None:
        """In `start`, adds a field: (n,) for a number, or (n, size) for a vector."""
        is_vector = isinstance(first, Vec2 | Vec3)
        parts = (
            [f"{attribute}.{axis}" for axis in "xyz"[: len(first)]] if is_vector else [attribute]
        )
        if not is_vector and type(first) not in (int, float):
            raise TypeError(f"its field {attribute!r} must start as a float, a Vec2 or a Vec3")
        self._keep(attribute, first, [(self.name, part) for part in parts], is_vector)

    def __setattr__(self, attribute: str, value: Any) -> None:
        if attribute in self._kept:
            getattr(self, attribute)[...] = value  # it must stay a view of the cast's table
        else:
            super().__setattr__(attribute, value)

    def _keep(
        self, attribute: str, first: Any, names: Sequence[Name | None], is_vector: bool = False
    ) -> None:
        self.stage._table.keep(self, attribute, first, names, is_vector)
        self._kept |= {attribute}

    def _join(self, stage: Stage, name: str) -> None:
        self.stage, self.name = stage, name
        for field in dataclasses.fields(self) if dataclasses.is_dataclass(self) else ():
            self.keep(field.name, getattr(self, field.name))


class PoseNode(CastNode):
    """A node that gives a pose. All of its own poses count as showing, until it calls `share`."""

    IN_STEP: ClassVar = False  # whether the clips that it mixes keep to one phase

    if TYPE_CHECKING:
        _sources: Sequence["PoseNode"]  # what is wired to its poses, in the order of its ports
        _number: int
        _mix: Numbers

    def share(self, *shares: Any) -> None:
        """In `tick`, says how much of each of its poses shows. They should add up to 1."""
        for place, share in enumerate(shares):
            self._mix[:, place] = share

    def mixed(self, posing: Posing, poses: Sequence[Pose]) -> Pose:
        """Its poses, blended by their shares."""
        shown = [at for at, each in enumerate(self._sources) if posing._shows[each._number]]
        if not (shown and posing._shows[self._number]):
            return posing.rest()
        found = poses[shown[0]]
        if len(shown) > 1:
            shares = posing[self._mix][SHOWN]
            if posing._is_mid_tick:  # when a pose that shows at neither end can have a share
                shares = shares * (posing._weights[self._places] > 0)
            parts = shares / np.maximum(np.add.accumulate(shares), 1e-300)
            for place in shown[1:]:
                found = blend(found, poses[place], parts[place])
        return found

    def needs_together(self, *joints: int, reads: Sequence[int] = ()) -> None:
        """In `start`, makes a request for one of some joints a request for all, and for `reads`."""
        self.stage._together.append((frozenset(joints), frozenset([*joints, *reads])))

    def activity(self, row: int) -> NodeActivity:
        """What it is doing for one character."""
        return NodeActivity(min(float(self.stage.weights[self._number, SHOWN, row]), 1.0))

    def _wire(self, sources: Sequence["PoseNode"]) -> None:
        self._sources, self._number = sources, len(self.stage._nodes)
        self._places = np.array([each._number for each in sources], np.int64)
        self.stage._nodes.append(self)

    def _ready(self) -> None:
        """Every node has started, and no character has come."""
        if self._sources and "_mix" not in self._kept:
            first = np.ones((3, len(self._sources)))
            first[BODY, 1:] = 0.0
            shares = [(self.name, f"share.{place}") for place in range(len(self._sources))]
            self._keep("_mix", first, shares if len(shares) > 1 and hasattr(self, "tick") else ())
        if self.IN_STEP:
            self.stage._playheads.keep_in_step(self._clips(leading=True))

    def _rate_line(self) -> int:
        """Where the cast's table has the rate of its fade, if it fades."""
        return -1

    def _is_as_before(self, *ports: Any) -> bool:
        """In a steady node's `tick`: whether its state already follows from these values."""
        given, known = [np.asarray(each).tobytes() for each in ports], self.stage._followed
        if known.get(self._number) == given:
            return True
        known[self._number] = given
        return False

    def _sources_for(self, body: Body) -> Sequence["PoseNode"]:
        """Those of its poses that bear on some joints."""
        return self._sources

    def _clips(self, leading: bool = False, beyond_fades: bool = False) -> "list[Playhead]":
        """The clips below it. Those of a layer are not `leading`."""
        sources = self._sources[:1] if leading and not self.IN_STEP else self._sources
        found = {id(c): c for each in sources for c in each._clips(leading, beyond_fades)}
        return list(found.values())


class Rest(PoseNode):
    """Stands for a pose that a graph takes as an input, when it is no subgraph."""
