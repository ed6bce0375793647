"""The API for writing widgets. The built-in ones are in `library/ui`."""

from collections.abc import Callable, Mapping, Sequence
from typing import TypeVar

from ..runtime.ui.painting import Feed, Fit, Painter
from ..runtime.ui.routing.responder import Key, Touch
from ..runtime.ui.widget import Rect, Sizes, State, Styles, Tied, Widget
from .decorators import MARK, Declaration, Upgrade

__all__ = [
    "Feed",
    "Fit",
    "Key",
    "Painter",
    "Rect",
    "Sizes",
    "State",
    "Styles",
    "Tied",
    "Touch",
    "Widget",
    "widget",
]

Class = TypeVar("Class", bound=type[Widget])


def widget(
    name: str,
    *,
    exits: Sequence[str] = (),
    outputs: Sequence[str] = (),
    entries: Sequence[str] = (),
    children: bool = False,
    former_names: Sequence[str] = (),
    former_ports: Mapping[str, str] | None = None,
    upgrades: Sequence[Upgrade] = (),
) -> Callable[[Class], Class]:
    """Makes a node type for screens, of a subclass of `Widget`.

    The other arguments are those of `node`.

    Args:
        name: What graph files call it, such as `ui.dial`.
        exits: What it may `fire`.
        outputs: The fields and properties that other nodes may read, besides its `Tied` ports.
        entries: Methods with no parameters, which a wire such as `{ to = "dial.reset" }` calls.
        children: Whether it holds other widgets.
    """
    if not isinstance(name, str):
        raise TypeError('a widget needs a name, as in @widget("ui.dial")')
    if any(isinstance(each, str) for each in (exits, outputs, entries)):
        raise TypeError("a widget's `exits`, `outputs` and `entries` are lists of names")
    history = former_names, former_ports or {}, upgrades
    declaration = Declaration(name, True, False, None, outputs, *history, entries, is_widget=True)

    def mark(definition: Class) -> Class:
        if not (isinstance(definition, type) and issubclass(definition, Widget)):
            raise TypeError(f"{name} must be a subclass of Widget")
        definition.TYPE, definition.EXITS, definition.HAS_CHILDREN = name, tuple(exits), children
        setattr(definition, MARK, declaration)
        return definition

    return mark
