"""Colliders, bodies, characters and joints, on rapier.

`parts` and `fitting` can be imported without it. `assembly` keeps rapier's world in step with the
objects, `stepping` runs a tick, and `system` answers the world's questions. Characters take the
short way of `strolling` where they can, and else that of `characters`.
"""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .system import RigidBodies as RigidBodies


def __getattr__(name: str) -> Any:
    if name != "RigidBodies":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from .system import RigidBodies

    return RigidBodies
