"""Opening and closing portals. Which are open is game state."""

from typing import Annotated, cast

from ...runtime.visibility.regions import Portal
from ...runtime.world import GameObject, World
from .. import Context, Refers, action, node
from ..reaching import locate

Portals = Annotated[
    str, Refers("object"), "The path of a scene.portal, or of an object with portals below it."
]


@action("portal.open")
def open_portal(context: Context, portal: Portals = ".") -> None:
    """Lets what is beyond a portal be drawn. Do it before its door starts to move."""
    _set_open(context, portal, True)


@action("portal.close")
def close_portal(context: Context, portal: Portals = ".") -> None:
    """Stops anything being drawn through a portal. Do it once its door is shut."""
    _set_open(context, portal, False)


@node("portal.is_open")
def is_open(context: Context, portal: Portals = ".") -> bool:
    """Whether a portal is open, or any of several. One that is gone is not."""
    return any(data.open for _, data in _portals_at(context, portal))


def _set_open(context: Context, path: str, is_open: bool) -> None:
    for thing, data in _portals_at(context, path):
        if data.open != is_open:
            cast(World, context.world).change_fixture(thing, open=is_open)


def _portals_at(context: Context, path: str) -> list[tuple[GameObject, Portal]]:
    """A graph that runs alone, or in a host's world, has none."""
    if not isinstance(top := locate(context, path), GameObject):
        return []
    found = [(each, data) for each in top.family() if isinstance(data := each.fixture, Portal)]
    if not found and not getattr(context.world, "_has_no_scene", True):
        raise LookupError(f"{top.path!r} is no scene.portal, and has none below it")
    return found
