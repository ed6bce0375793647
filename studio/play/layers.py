"""The physics that can be drawn over the game's picture, and how its lines cross the pipe."""

import base64
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

SOLID, TRIGGER, JOINT = "#8dff7a", "#5be3d0", "#ff9d3c"
FIELD, PROBE = "#c79bf2", "#ffd75e"
_HIT, _MISS = "ff5a5a", "d8e6ff"
# What the user turns on and off, and the colour of each sort of line that it has.
LAYERS: Mapping[str, Mapping[str, str]] = {
    "Colliders": {"colliders": SOLID},
    "Triggers": {"triggers": TRIGGER},
    "Joints": {"joints": JOINT},
    "Contacts": {"contacts": "#ff6bd6"},
    "Fields": {"fields": FIELD},
    "Forces": {"forces": "#6fb8ff"},
    "Probes": {"probes": PROBE},
    "Rays": {
        "earlier hits": f"#50{_HIT}",
        "earlier misses": f"#50{_MISS}",
        "hits": f"#{_HIT}",
        "misses": f"#{_MISS}",
    },
}


class Outlines(NamedTuple):
    """One frame's. Each sort is (n, 2, 2): shares of the picture's sides, from its top left."""

    lines: Mapping[str, NDArray[Any]] = {}
    note: str = ""  # what is left out, and why

    def packed(self) -> dict[str, Any]:
        """As data for JSON."""
        lines = {
            sort: base64.b64encode(each.astype(np.float32).tobytes()).decode()
            for sort, each in self.lines.items()
        }
        return {"lines": lines, "note": self.note}

    @classmethod
    def read(cls, told: Mapping[str, Any]) -> "Outlines":
        """The inverse of `packed`."""
        lines = {
            sort: np.frombuffer(base64.b64decode(text), np.float32).reshape(-1, 2, 2)
            for sort, text in told["lines"].items()
        }
        return cls(lines, told["note"])
