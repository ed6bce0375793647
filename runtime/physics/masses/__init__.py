"""Point masses: spheres that never spin, held in arrays and stepped by kernels.

`system` answers the world's questions from a `table` of them all. `stepping` runs a tick: `grid`
finds who is near whom, `bumping` has those meet, and `travelling` moves each among the `scenery`.
`parts` can be imported without any of that.
"""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .system import Masses as Masses


def __getattr__(name: str) -> Any:
    if name != "Masses":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from .system import Masses

    return Masses
