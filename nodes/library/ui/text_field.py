"""A line that the player types in."""

from typing import TYPE_CHECKING, Annotated

from ....runtime.ui.painting import Painter
from ....runtime.ui.routing.responder import Key, Touch
from ....runtime.ui.text.showing import measure_text, paint_text, text_style
from ...ports import Range
from ...widgets import State, Tied, Widget, widget

if TYPE_CHECKING:
    from ....runtime.ui.text.editing import Editing
    from ....runtime.ui.text.entry import Entry

_BLINK_SECONDS = 0.5
_BLINKS = 20  # after which the caret stays lit, and a screen that is left alone is not painted
_EMS_WIDE = 12


@widget("ui.text_field", exits=["changed", "submitted"])
class TextField(Widget):
    """One line of text that the player edits. While it has the focus, no key reaches the game.

    `changed` follows each edit, and `submitted` follows Enter.
    """

    FOCUSABLE = TYPES = True

    text: Annotated[str, Tied, "What is in it."] = ""
    placeholder: Annotated[str, "A hint, shown while it is empty."] = ""
    max_length: Annotated[
        int, Range(1, 10_000), "The most characters that a player can enter. An emoji is one."
    ] = 256
    password: Annotated[bool, "Shows dots, and lets nothing be copied."] = False

    caret: Annotated[int, State] = 0
    anchor: Annotated[int, State] = 0  # the other end of the selection
    edited: Annotated[str, State] = ""  # the text that those two are places in
    shift: Annotated[float, State] = 0.0  # how far it has scrolled
    touched: Annotated[int, State] = 0  # the tick from which the caret blinks
    is_lit: Annotated[bool, State] = True

    def measure(self, width: float | None) -> tuple[float, float]:
        return 0.0 if width == 0 else _EMS_WIDE * self.look.font_size, measure_text(self, "", None)[
            1
        ]

    def paint(self, painter: Painter) -> None:
        from ....runtime.ui.text.entry import CARET_WIDTH

        entry, (x, top, width, room) = self._entry(), painter.content
        y, height = top + (room - entry.paragraph.height) / 2, entry.paragraph.height
        if not entry.editing.text:
            paint_text(self, painter, self.placeholder, (x, y, width, height), painter.style.muted)
        with painter.clipped((x - 1, 0, width + 2, painter.rect.height)):
            for left, right in entry.selection():
                painter.box(
                    (x + left, y, right - left, height), painter.style.accent * (1, 1, 1, 0.4)
                )
            painter.text(entry.paragraph, x - entry.shift, y)
            if self.is_focused and self.is_lit and entry.editing.caret == entry.editing.anchor:
                painter.box((x + entry.caret, y, CARET_WIDTH, height), painter.style.color)

    def tick(self) -> None:
        if self.is_focused:
            blinks = (self.context.tick - self.touched) // max(
                self.context.ticks(_BLINK_SECONDS), 1
            )
            self.is_lit = blinks % 2 == 0 or blinks >= _BLINKS

    def on_focus(self, has_focus: bool) -> None:
        # All is selected from the end, so that a long text doesn't scroll under a press.
        self.caret, self.anchor, self.edited, self.shift = 0, len(self.text), self.text, 0.0
        self._light()

    def on_press(self, touch: Touch) -> bool:
        x = touch.x - self.content.x
        self._take(self._entry().pressed(x, touch.clicks, selects=touch.shift))
        return True

    def on_drag(self, touch: Touch) -> bool:
        self._take(self._entry().dragged(touch.x - self.content.x, touch.clicks))
        return True

    def on_release(self, touch: Touch) -> None:
        """A click doesn't submit."""

    def on_key(self, key: Key) -> bool:
        from ....runtime.ui.text.entry import is_command

        entry = self._entry()
        cuts = (key.name == "x" and is_command(key)) or (key.name == "delete" and key.shift)
        copies = cuts or (key.name in ("c", "insert") and is_command(key))
        if copies and entry.editing.selected:
            if self.tree and not self.password:
                self.tree.cache["copied"] = entry.editing.selected
                self._take(entry.editing.replaced("") if cuts else entry.editing)
            return True
        if editing := entry.keyed(key):
            self._take(editing)
        return editing is not None

    def on_text(self, text: str) -> bool:
        self._take(self._editing().replaced(text, self.max_length))
        return True

    def on_accept(self) -> bool:
        self.fire("submitted")
        return True

    def reading(self) -> str:
        return self.text

    def caption(self) -> str:
        return self.placeholder

    def _editing(self) -> "Editing":
        from ....runtime.ui.text.editing import Editing

        if not self.is_focused:
            return Editing.of(self.text, 0, 0)
        if self.text != self.edited:  # by a graph
            return Editing.of(self.text, len(self.text), len(self.text))
        return Editing.of(self.text, self.caret, self.anchor)

    def _entry(self, editing: "Editing | None" = None) -> "Entry":
        from ....runtime.ui.text.entry import Entry

        place = text_style(self), self.content.width, self.shift
        return Entry(editing or self._editing(), *place, is_secret=self.password)

    def _take(self, editing: "Editing") -> None:
        is_changed = editing.text != self._editing().text
        self.shift = self._entry(editing).shift
        if is_changed:
            self.text = editing.text
        self.caret, self.anchor, self.edited = editing.caret, editing.anchor, self.text
        self._light()
        if is_changed:
            self.fire("changed")

    def _light(self) -> None:
        self.is_lit, self.touched = True, self.context.tick if self.screen else 0
