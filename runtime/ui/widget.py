"""The base of every widget. An instance is one node of a screen's live tree.

A subclass's annotated fields are its ports, unless they are marked `State`. Assigning a new value
to a field marks the widget, so a widget never asks to be painted. A list in a field is replaced,
and never changed in place.
"""

import inspect
import typing
from collections.abc import Iterator, Mapping, Sequence
from types import MappingProxyType
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, NamedTuple

from ..maths import copied
from .routing.responder import Responder

if TYPE_CHECKING:
    from ..context import Context
    from .painting import Painter
    from .screen import Screen
    from .tree import Sheet, Tree


class State:
    """Marks a field that is no port: the widget's own memory, which is saved with the game."""


class Tied:
    """Marks a port that the player changes. It is saved, and sets the variable wired to it."""


class Sizes:
    """Marks a field that `measure` reads, so that a change to it lays the screen out again."""


class Styles:
    """Marks a field that decides which style the widget has."""


class Rect(NamedTuple):
    """A box on the screen, in units from the top left. The picture is 720 units high."""

    x: float = 0.0
    y: float = 0.0
    width: float = 0.0
    height: float = 0.0

    def holds(self, x: float, y: float) -> bool:
        """Whether a point is inside."""
        return 0 <= x - self.x < self.width and 0 <= y - self.y < self.height


class Field:
    """One field of a class of widgets. It has no `__get__`, so that reading is a plain lookup."""

    def __init__(self, name: str, annotation: Any, default: Any) -> None:
        is_marked = typing.get_origin(annotation) is Annotated
        self.type, *marks = typing.get_args(annotation) if is_marked else [annotation]
        self.name, self.annotation, self.default = name, annotation, default
        self.is_port, self.is_tied = State not in marks, Tied in marks
        self.is_saved = self.is_tied or not self.is_port
        self._sizes, self._styles = Sizes in marks, Styles in marks

    def __set__(self, widget: "Widget", value: Any) -> None:
        if widget.__dict__[self.name] != value:
            self.put(widget, value)
            if self.is_saved and widget.screen:
                widget.screen._changed(widget, self.name)

    def put(self, widget: "Widget", value: Any) -> None:
        """Assigns it, without telling the widget's screen."""
        if widget.__dict__[self.name] == value:
            return
        widget.__dict__[self.name] = copied(value)  # or a change in place, outside, would go unseen
        if tree := widget.tree:
            tree.repainted.add(widget)
            if self._sizes:
                tree.resized.add(widget)
            if self._styles:
                tree.restyled.add(widget)
                tree.cache.pop("reach", None)


class Widget(Responder):
    """One part of a screen. A subclass has `measure`, `paint` and `on_…`, as it needs them."""

    TYPE: ClassVar[str] = ""  # what graph files call it, such as `ui.label`
    EXITS: ClassVar[Sequence[str]] = ()
    HAS_CHILDREN: ClassVar[bool] = False
    FLOATS: ClassVar[bool] = False  # `float_to` places it, whatever it is in
    FIELDS: ClassVar[Mapping[str, Field]] = {}

    classes: Annotated[list[str], Styles, "Its style classes. A later one wins."] = []  # noqa: RUF012
    visible: Annotated[bool, Sizes, Styles, "A hidden widget takes no room and no input."] = True
    enabled: Annotated[bool, Styles, "A disabled widget, and all inside it, take no input."] = True
    autofocus: Annotated[
        bool, Styles, "It has the focus first, also in a screen that isn't modal."
    ] = False

    scroll = 0.0, 0.0  # of its children, if it clips them. One that scrolls makes this a `State`

    def __init_subclass__(cls) -> None:
        _make_fields(cls)

    def __init__(
        self,
        name: str = "",
        /,
        children: Sequence["Widget"] = (),
        style: Mapping[str, Any] = MappingProxyType({}),
        **fields: Any,
    ) -> None:
        if strays := fields.keys() - self.FIELDS.keys():
            raise TypeError(f"{type(self).__name__} has no field {min(strays)!r}")
        for key, field in self.FIELDS.items():
            self.__dict__[key] = copied(fields.get(key, field.default))
        self._first, self._first_style = fields, dict(style)  # a snapshot has what differs
        self._followed: dict[str, Any] = {}
        self.name = name
        self.style = dict(style)  # its own style keys, which win. Change one with `set_style`
        self.parent: Widget | None = None
        self.children: Sequence[Widget] = ()
        self.screen: Screen | None = None  # whose file it is in
        self.tree: Tree | None = None
        self.sheet: Sheet | None = None  # the styles of that file
        self.path = name  # in its tree: `volume/slider` is `slider` in the component `volume`
        # Caches, which layout and painting fill. They are never saved.
        self.rect = Rect()
        self.content = Rect()  # what is inside its border and padding, from its own top left
        self.clip = 0.0, 0.0, 0.0, 0.0  # the left, top, right and bottom that it shows within
        self.extent = 0.0, 0.0  # the size that would hold all its children, if it clips them
        self.look: Any = None  # its resolved style
        self.cache: dict[str, Any] = {}
        self.set_children(children)

    def __repr__(self) -> str:
        return f"<{self.TYPE or type(self).__name__} {self.path!r}>"

    # What a subclass fills in.

    def measure(self, width: float | None) -> tuple[float, float]:
        """The natural size of its content, given the width that there is, or None for any."""
        return 0.0, 0.0

    def paint(self, painter: "Painter") -> None:
        """Paints its content: over its style's box, and under its children."""

    def paint_under(self, painter: "Painter") -> None:
        """Paints under its style's box."""

    def paint_over(self, painter: "Painter") -> None:
        """Paints over its children."""

    def float_to(
        self, picture: tuple[float, float], size: tuple[float, float]
    ) -> tuple[float, float] | None:
        """If it `FLOATS`: its top left corner, or None to hide. It is asked for every picture."""
        return 0.0, 0.0

    def tick(self) -> None:
        """Runs each tick while its screen shows. A class without one costs nothing."""

    def close(self) -> None:
        """Its screen has ended. It stops whatever it has begun elsewhere, such as a sound."""

    # What a subclass calls.

    def fire(self, exit: str) -> None:
        """Starts whatever is wired to one of its exits."""
        if exit not in self.EXITS:
            raise ValueError(f"{self.TYPE} has no exit {exit!r}. Add it to the widget's `exits`")
        if self.tree:
            self.tree.fired.append((self, exit))
        if self.screen:
            self.screen._fired(self, exit)

    def measure_text(self, text: str, width: float | None = None) -> tuple[float, float]:
        """The size of a text in its style, wrapped to a width. 0 asks for the narrowest."""
        from .text.showing import measure_text

        return measure_text(self, text, width)

    def measure_image(self, path: str) -> tuple[int, int] | None:
        """The pixels of a project's image, or None. It is laid out again if those change."""
        from .layout.image_sizes import measure_image

        return measure_image(self, path)

    def repaint(self) -> None:
        """Has it painted again, for a change that is in none of its fields."""
        if self.tree:
            self.tree.repainted.add(self)

    def copy_text(self, text: str) -> None:
        """Puts a text on the player's clipboard."""
        if self.tree:
            self.tree.cache["copied"] = text

    @property
    def scroll_range(self) -> tuple[float, float]:
        """How far its children can be scrolled, across and down."""
        (across, down), rect = self.extent, self.rect
        return max(across - rect.width, 0.0), max(down - rect.height, 0.0)

    @property
    def context(self) -> "Context":
        """Its object, the world, the clock and the project's files."""
        if self.screen is None:
            raise RuntimeError(f"{self!r} is in no screen")
        return self.screen.context

    @property
    def is_focused(self) -> bool:
        """Whether keys and gamepads go to it."""
        return self.tree is not None and self.tree.focused is self

    @property
    def is_hovered(self) -> bool:
        """Whether the pointer is over it."""
        return self.tree is not None and self.tree.hovered is self

    @property
    def is_pressed(self) -> bool:
        """Whether it is being held down."""
        return self.tree is not None and self.tree.pressed is self

    @property
    def is_shown(self) -> bool:
        """Whether it is visible, and all round it are."""
        return all(each.visible for each in self.outwards())

    @property
    def is_enabled(self) -> bool:
        """Whether it is enabled, and all round it are."""
        return all(each.enabled for each in self.outwards())

    def outwards(self) -> Iterator["Widget"]:
        """Itself, its parent, and so on to the root."""
        each: Widget | None = self
        while each:
            yield each
            each = each.parent

    def walk(self) -> Iterator["Widget"]:
        """Itself and all inside it, in the order of painting."""
        waiting: list[Widget] = [self]
        while waiting:
            yield (each := waiting.pop())
            waiting += reversed(each.children)

    def focus(self) -> None:
        """Takes the focus of its tree."""
        if self.tree and (before := self.tree.focused) is not self:
            self.tree.focused, self.tree.resting = self, None
            if before:
                before.on_focus(False)
            self.on_focus(True)

    def follow(self, port: str, value: Any) -> None:
        """Sets a `Tied` port when a value changes. Until it does again, the player's stays."""
        if port not in self._followed or self._followed[port] != value:
            self._followed[port] = copied(value)
            self.FIELDS[port].put(self, value)

    def set_style(self, key: str, value: Any) -> None:
        """Changes one of its own style keys."""
        if self.style.get(key) != value:
            self.style[key] = copied(value)
            if self.tree:
                self.tree.restyled.add(self)

    def set_children(self, children: Sequence["Widget"]) -> None:
        """Replaces its children. Those that stay keep their state."""
        before, self.children = self.children, tuple(children)
        for child in self.children:
            child.parent = self
        if self.tree and before != self.children:
            self.tree.regraft(self, before)

    def _node_origin(self) -> tuple[str, str] | None:
        """Its file and its node, for an error in one of its methods."""
        screen = vars(self).get("screen")
        return (screen.SOURCE, self.name) if screen else None

    def _as_plain(self) -> dict[str, Any]:
        from .widget_state import saved_state

        return saved_state(self, self.name)

    @classmethod
    def _from_plain(cls, data: object) -> "Widget":
        from .widget_state import read_state

        return cls(**read_state(cls, data, ""))


def _make_fields(cls: type[Widget]) -> None:
    """A subclass may also give a new default to a field that it inherits."""
    own = inspect.get_annotations(cls, eval_str=True)
    annotations = {name: field.annotation for name, field in cls.FIELDS.items()} | own
    fields = dict(cls.FIELDS)
    for name, annotation in annotations.items():
        if ClassVar in (annotation, typing.get_origin(annotation)):
            continue
        if name in vars(cls):
            fields[name] = Field(name, annotation, vars(cls)[name])
            setattr(cls, name, fields[name])
        elif name in own:
            raise TypeError(f"the field {name!r} of {cls.__name__} needs a value to start with")
    cls.FIELDS = fields


_make_fields(Widget)
