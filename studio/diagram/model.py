"""What is drawn for a graph. Parts that look the same compare equal, so a view can diff them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from ...graphs.diagnostics import Diagnostic, Location
from ...graphs.model import BOUNDARIES
from ...nodes.node_types import NodeType
from ...nodes.port_types import PortType

Point = tuple[float, float]
Role = Literal["data", "control", "child"]
Category = Literal["value", "action", "state", "object", "pass", "graph", "boundary", "unknown"]


class End(NamedTuple):
    """Names a socket. `path` leads from the node's table to the port, such as `("speed",)`.

    It is empty where control or a parent arrives, and on a boundary's spare socket.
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


@dataclass(frozen=True)
class Diagram:
    """Every link ends at two sockets of these boxes."""

    boxes: dict[str, Box] = field(default_factory=dict)
    links: tuple[Link, ...] = ()

    def socket(self, end: End) -> Socket:
        """The socket with a name."""
        return next(each for each in self.boxes[end.node].sockets if each.end == end)
