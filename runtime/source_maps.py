"""Ties an error in generated code back to the graph file and the node."""

import json
import traceback
from pathlib import Path
from types import FrameType
from typing import NamedTuple


class Origin(NamedTuple):
    """A place in a graph that an error passed through."""

    source: str
    node: str

    def __str__(self) -> str:
        return f"{self.source}: in node {self.node!r}"


def map_path(module: Path) -> Path:
    """Where a generated module's source map lies."""
    return module.with_suffix(".map.json")


def origins(error: BaseException) -> list[Origin]:
    """The nodes that were running when an error was raised, outermost first."""
    found: list[Origin] = []
    for frame, line in traceback.walk_tb(error.__traceback__):
        path = map_path(Path(frame.f_code.co_filename or "unknown"))
        if path.is_file():
            source_map = json.loads(path.read_bytes())
            if node := source_map["lines"].get(str(line)):
                chain = source_map.get("origins", {}).get(node, [(source_map["source"], node)])
                found += [Origin(*each) for each in chain]
        elif origin := widget_origin(frame):
            found += [origin] * (origin not in found[-1:])
    return found


def widget_origin(frame: FrameType) -> Origin | None:
    """The node of a user's widget, if this is its method. No generated line calls those."""
    owner = frame.f_locals.get("self")
    is_ours = str(frame.f_globals.get("__name__")).startswith("wirework.")
    tell = None if is_ours else getattr(type(owner), "_node_origin", None)
    return Origin(*where) if tell and (where := tell(owner)) else None


def name_nodes(error: BaseException) -> None:
    """Adds a note to an error for each node that it has passed through, innermost first."""
    for origin in reversed(origins(error)):
        if str(origin) not in getattr(error, "__notes__", ()):
            error.add_note(str(origin))
    if isinstance(error, AttributeError | TypeError):
        from .world_faults import explain

        explain(error)
