"""What is drawn for a graph. Parts that look the same compare equal, so a view can diff them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from ...graphs.diagnostics import Diagnostic, Location
from ...graphs.layout import Panel, Route
from ...graphs.model import BOUNDARIES
from ...nodes.node_types import NodeType
from ...nodes.port_types import Maybe, Plain, PortType
from ...nodes.ports import Port
from ...runtime.render import Depth, Target, Texture
from ..editors.statechart.model import Chart, State

MATERIAL = "material"  # the kind

Point = tuple[float, float]
Role = Literal["data", "control", "child"]
Editor = Literal["bool", "number", "color", "choice", "text", "code"]
Category = Literal[
    "value", "action", "state", "branch", "object", "pass", "graph", "boundary", "unknown",
    "field", "probe",
]  # fmt: skip


def is_image(port_type: PortType | None) -> bool:
    """Whether a value of a type can be looked at."""
    inner = port_type.item if isinstance(port_type, Maybe) else port_type
    return isinstance(inner, Plain) and issubclass(inner.python, Texture | Depth | Target)


class Dot(NamedTuple):
    """Names one of the dots that a wire passes through."""

    route: Route
    number: int


# What can be selected and moved: a box by its name, a frame or a note by its key, or a dot.
Thing = str | Dot


class End(NamedTuple):
    """Names a socket. `path` leads from the node's table to the port, such as `("speed",)`.

    It is empty where a parent arrives, where control does but for an action's `entries`, and on a
    boundary's spare socket.
    """

    node: str
    is_output: bool
    role: Role
    path: Location = ()

    def meets(self, other: "End") -> bool:
        """Whether a wire can join the two."""
        if self.is_output == other.is_output or self.role != other.role:
            return False
        if self.role == "control":
            return True
        return self.node != other.node and bool(self.path or other.path)


@dataclass(frozen=True)
class Socket:
    """A port, with the value that it has while nothing is wired to it."""

    end: End
    label: str
    type: PortType | None = None
    value: str = ""
    is_default: bool = False
    is_setting: bool = False  # typed, and never wired
    is_spare: bool = False  # wiring it makes a new port or transition
    is_unknown: bool = False  # in the file, but not in the node's type
    doc: str = ""
    beside: End | None = None  # the output whose row it shares
    is_wired: bool = False  # only for a data input
    editor: Editor | None = None  # how its value is edited on the node
    held: Any = None  # that value, as a file writes it
    port: Port | None = field(default=None, compare=False)
    meant_for: tuple[str, ...] = ()  # for an output: the ports that its wire likeliest goes to

    @property
    def is_image(self) -> bool:
        """Whether it carries something that can be looked at."""
        return is_image(self.type)


@dataclass(frozen=True)
class Box:
    """A node, or the graph's inputs, variables or outputs."""

    name: str
    subtitle: str
    category: Category
    sockets: tuple[Socket, ...]
    doc: str = ""
    bypass: bool = False
    faults: tuple[Diagnostic, ...] = ()
    node_type: NodeType | None = field(default=None, compare=False)
    keys: Mapping[str, Any] = field(default_factory=dict, compare=False)  # upgraded
    state: State | None = None
    culled: str = ""  # why a pass doesn't run
    has_swatch: bool = False  # it has room at its foot for a picture of its value

    @property
    def has_thumbnail(self) -> bool:
        """Whether it shows its image while the game runs it."""
        is_node = self.node_type is not None and not self.bypass
        return is_node and any(each.end.is_output and each.is_image for each in self.sockets)

    @property
    def location(self) -> Location:
        """Where its table is."""
        return (self.name,) if self.name in BOUNDARIES else ("nodes", self.name)


@dataclass(frozen=True)
class Link:
    """A wire, from an output to an input, and where the file says so."""

    source: End
    target: End
    location: Location
    index: int | None = None  # in a `to` that lists several targets

    @property
    def far_end(self) -> Location:
        """Where the name of a control wire's target is written."""
        return *self.location, "to", *(() if self.index is None else (self.index,))

    @property
    def route(self) -> Route:
        """What its dots are kept under."""
        holder = self.target if self.target.role == "data" else self.source
        return Route(self.source.node, self.target.node, str(holder.path[0]))


@dataclass(frozen=True)
class Diagram:
    """Every link ends at two sockets of these boxes. What joins two states is in `chart`."""

    boxes: dict[str, Box] = field(default_factory=dict)
    links: tuple[Link, ...] = ()
    panels: Mapping[str, Panel] = field(default_factory=dict)
    routes: Mapping[Route, tuple[Point, ...]] = field(default_factory=dict)
    chart: Chart = field(default_factory=Chart)
    tree: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # of behaviours or widgets
    kind: str = ""

    def parents(self) -> dict[str, str]:
        """The parent of each box that has one."""
        return {
            each.target.node: each.source.node for each in self.links if each.source.role == "child"
        }

    def socket(self, end: End) -> Socket:
        """The socket with a name."""
        return next(each for each in self.boxes[end.node].sockets if each.end == end)
