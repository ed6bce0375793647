"""A line that the player types in."""

from typing import TYPE_CHECKING, Annotated

from ....runtime.ui.text.showing import text_style
from ... import Range
from ...widgets import Key, Painter, State, Tied, Touch, Widget, widget

if TYPE_CHECKING:
    from ....runtime.ui.text.editing import Editing
    from ....runtime.ui.text.entry import Entry

_BLINK_SECONDS = 0.5
_BLINKS = 20  # after which the caret stays lit, and a screen that is left alone is not painted
_EMS_WIDE = 12
_UNDOS = 32


@widget("ui.text_field", exits=["changed", "submitted"], entries=["unfocus"])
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
    # Each has a text and its caret. They last while it has the focus, and a password has none.
    undos: Annotated[list[tuple[str, int]], State] = []  # noqa: RUF012
    redos: Annotated[list[tuple[str, int]], State] = []  # noqa: RUF012
    last_edit: Annotated[str, State] = ""  # a run of one kind is undone as one

    def measure(self, width: float | None) -> tuple[float, float]:
        _, height = self.measure_text("")
        return 0.0 if width == 0 else _EMS_WIDE * self.look.font_size, height

    def paint(self, painter: Painter) -> None:
        from ....runtime.ui.text.entry import CARET_WIDTH

        entry, (x, top, width, room) = self._entry(), painter.content
        y, height = top + (room - entry.paragraph.height) / 2, entry.paragraph.height
        if not entry.editing.text:
            painter.text(self.placeholder, (x, y, width, height), painter.style.muted)
        with painter.clipped((x - 1, 0, width + 2, painter.rect.height)):
            for left, right in entry.selection():
                painter.box(
                    (x + left, y, right - left, height), painter.style.accent * (1, 1, 1, 0.4)
                )
            painter._paragraph(entry.paragraph, x - entry.shift, y)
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
        self.undos, self.redos, self.last_edit = [], [], ""
        self._light()

    def unfocus(self) -> None:
        """Gives the keyboard back to the game. In a menu, the focus has to stay."""
        if self.tree and self.is_focused:
            self.tree.focused = None
            self.on_focus(False)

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

        if key.name in ("z", "y") and is_command(key):
            self._go_back(redoes=key.name == "y" or key.shift)
            return True
        entry = self._entry()
        cuts = (key.name == "x" and is_command(key)) or (key.name == "delete" and key.shift)
        copies = cuts or (key.name in ("c", "insert") and is_command(key))
        if copies and entry.editing.selected:
            if not self.password:
                self.copy_text(entry.editing.selected)
                self._take(entry.editing.replaced("") if cuts else entry.editing)
            return True
        if editing := entry.keyed(key):
            self._take(editing, key.name)
        return editing is not None

    def on_text(self, text: str) -> bool:
        self._take(self._editing().replaced(text, self.max_length), "letter" * (len(text) == 1))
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

    def _take(self, editing: "Editing", kind: str = "") -> None:
        before = self._editing()
        if self.text != self.edited:  # by a graph, whose change is not the player's to undo
            self.undos, self.redos, self.last_edit = [], [], ""
        is_changed = editing.text != before.text
        if is_changed and not self.password:
            if not kind or kind != self.last_edit:
                self.undos = [*self.undos, (before.text, before.caret)][-_UNDOS:]
            self.redos = []
        self.last_edit = kind if is_changed else ""
        self._show(editing)

    def _go_back(self, *, redoes: bool) -> None:
        steps, now = self.redos if redoes else self.undos, self._editing()
        if steps and self.text == self.edited:
            left = [*(self.undos if redoes else self.redos), (now.text, now.caret)]
            self.undos, self.redos = (left, steps[:-1]) if redoes else (steps[:-1], left)
            (text, caret), self.last_edit = steps[-1], ""
            self._show(now.of(text, caret, caret))

    def _show(self, editing: "Editing") -> None:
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
