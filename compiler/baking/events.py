"""What a bake tells whoever is watching it."""

import dataclasses
import json
from dataclasses import dataclass
from typing import Literal

What = Literal[
    "started", "progress", "finished", "cached", "saved", "fresh", "report", "warning", "failed"
]


@dataclass(frozen=True)
class Event:
    """Something has happened to a node."""

    what: What
    graph: str  # from the project's folder, as `path` is
    node: str  # `outer/inner`, for one in a subgraph
    share: float = 0.0  # of the node's own work
    overall: float = 0.0  # of the whole bake, by its count of steps
    text: str = ""  # what the node is at, or the warning or the error
    path: str = ""  # of a result that is `saved` or `fresh`
    seconds: float = 0.0  # that a `finished` node took

    def line(self) -> str:
        """As JSON."""
        return json.dumps(dataclasses.asdict(self))
