"""The nodes of a screen that are no widgets. The compiler writes them out in place."""

from typing import Annotated

from .. import Setting, action

CLOSED = "closed"


@action("screen.exit")
def take_exit(exit: Annotated[str, Setting, "Its name, on this screen's node."] = CLOSED) -> None:
    """Leaves by one of the screen's exits. A screen ends with it, but a component stays."""
    raise TypeError("this type has a meaning only in a screen, and can't be called")


@action("screen.on_back", trigger=True)
def on_back() -> None:
    """Fires on Escape or a pad's B, unless a widget has a use for it."""
