"""What `[layout]` holds beside positions: frames, notes, and the dots that wires pass through.

Each is one line, under a key with `/` in it, which no node's name has.
"""

import zlib
from collections.abc import Container, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeGuard

Point = tuple[float, float]
FARTHEST = 1e6
PANEL_KINDS = ("frame", "note")


@dataclass(frozen=True)
class Panel:
    """A frame with its title, or a note. Its key, such as `frame/3fa2`, says which."""

    text: str
    at: Point
    size: Point

    def written(self) -> dict[str, Any]:
        """As the file has it."""
        return {"text": self.text, "at": rounded(self.at), "size": rounded(self.size)}


class Route(NamedTuple):
    """Names a wire by the nodes that it leaves and enters, and the port at which it is written."""

    source: str
    target: str
    port: str

    @property
    def key(self) -> str:
        """Its key in `[layout]`."""
        return "/".join(("wire", *self))


def route_of(key: str) -> Route | None:
    """The wire that a key stands for, if it stands for one."""
    kind, *parts = key.split("/", 3)
    return Route(*parts) if kind == "wire" and len(parts) == 3 else None


def is_frame(key: str) -> bool:
    """Whether a panel is a frame, and not a note."""
    return key.startswith("frame/")


def panel_key(kind: str, panel: Panel, taken: Container[str]) -> str:
    """A key that comes from the panel itself, so that two people's new panels merge."""
    number = zlib.crc32(repr(panel.written()).encode())
    while (key := f"{kind}/{number % 0x10000:04x}") in taken:
        number += 1
    return key


def rounded(point: Point) -> list[int]:
    """A point as the file has it."""
    return [round(point[0]), round(point[1])]


def read_panels(layout: Mapping[str, Any]) -> dict[str, Panel]:
    """The frames and notes that can be drawn."""
    return {
        key: Panel(str(table.get("text", "")), tuple(table["at"]), tuple(table["size"]))
        for key, table in layout.items()
        if isinstance(table, dict) and "/" in key and key.partition("/")[0] in PANEL_KINDS
        if is_point(table.get("at")) and is_point(table.get("size"))
    }


def read_routes(layout: Mapping[str, Any]) -> dict[Route, tuple[Point, ...]]:
    """Each wire's dots, from where it leaves to where it enters."""
    return {
        route: tuple(map(tuple, dots))
        for key, dots in layout.items()
        if (route := route_of(key)) and isinstance(dots, list) and all(map(is_point, dots))
    }


def is_point(value: Any) -> TypeGuard[list[float]]:
    """Whether a value is a place that can be drawn."""
    is_pair = isinstance(value, list) and len(value) == 2
    return is_pair and all(type(part) in (int, float) and abs(part) < FARTHEST for part in value)
