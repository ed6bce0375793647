"""A list of texts to choose from. It costs what its visible rows do."""

import math
from typing import Annotated

from ... import Range
from ...widgets import Key, Painter, Sizes, State, Tied, Touch, widget
from ._scrolling import Pair, Scrolling

_ROW, _INDENT, _WIDTH = 1.9, 0.6, 14.0  # ems
_GUTTER = 10.0  # units, for the bar
_LISTED = 12  # items, in an error


@widget("ui.list", exits=["changed", "submitted"], outputs=["item"])
class List(Scrolling):
    """Rows of text, of which one can be selected. A double click or accept takes `submitted`."""

    FOCUSABLE = True

    items: Annotated[list[str], "The text of each row."] = []  # noqa: RUF012
    index: Annotated[int, Tied, "The selected row, from 0. It is -1 for none."] = -1
    rows: Annotated[int, Range(1, 1000), Sizes, "How many it is high, unless its style says."] = 6
    scrolled_with: Annotated[int, State] = -1  # the index, when it was last scrolled
    pointed: Annotated[float, State] = -1.0  # how far down the pointer is

    @property
    def item(self) -> str:
        """The selected row's text, or nothing."""
        return self.items[self.index] if 0 <= self.index < len(self.items) else ""

    def measure(self, width: float | None) -> tuple[float, float]:
        return (
            _WIDTH if width is None or width else 3
        ) * self.look.font_size, self.rows * self._pitch

    def paint(self, painter: Painter) -> None:
        style, (x, y, width, height) = painter.style, painter.content
        pitch, top, indent = self._pitch, self.offset()[1], _INDENT * style.font_size
        width -= _GUTTER * bool(self.limits()[1])
        radius = [max(each - x, 0.0) for each in style.radius]
        pointed = self._row_at(self.pointed) if self.is_hovered else -1
        end = min(math.ceil((top + height) / pitch), len(self.items))
        with painter.clipped(painter.content):
            for row in range(int(top // pitch), end):
                at, is_selected = y + row * pitch - top, row == self.index
                if is_selected or row == pointed:
                    fill = style.accent if is_selected else "text 10%"
                    painter.box((x, at, width, pitch), fill, radius=radius)
                area, ink = (x + indent, at, width - 2 * indent, pitch), style.on_accent
                painter.text(self.items[row], area, ink if is_selected else None)

    def limits(self) -> Pair:
        return 0.0, max(round(len(self.items) * self._pitch - self.content.height, 2), 0.0)

    def offset(self) -> Pair:
        """A row that has been selected since it last scrolled is in view, whoever selected it."""
        top = self.scroll[1]
        if self.index != self.scrolled_with and 0 <= self.index < len(self.items):
            start = self.index * self._pitch
            top = min(max(top, start + self._pitch - self.content.height), start)
        return self._within(0.0, top)

    def scroll_to(self, x: float, y: float) -> bool:
        has_moved, self.scrolled_with = super().scroll_to(x, y), self.index
        return has_moved

    def on_hover(self, touch: Touch) -> None:
        self.pointed = -1.0 if self.is_on_rim(touch.x, touch.y) else touch.y

    def on_release(self, touch: Touch) -> None:
        is_click = touch.is_inside and self.held_bar < 0 and self.offset() == self.dragged_from
        super().on_release(touch)
        if is_click and (row := self._row_at(touch.y)) >= 0:
            was_selected = not self._select(row)
            if was_selected and touch.clicks == 2:
                self.fire("submitted")

    def on_step(self, right: int, down: int) -> bool:
        return bool(down) and self._select(self.index + down)

    def on_key(self, key: Key) -> bool:
        page, count = max(int(self.content.height // self._pitch) - 1, 1), len(self.items)
        rows = {
            "page_up": self.index - page,
            "page_down": self.index + page,
            "home": 0,
            "end": count,
        }
        if key.name in rows:
            self._select(rows[key.name])
        return key.name in rows

    def on_accept(self) -> bool:
        if 0 <= self.index < len(self.items):
            self.fire("submitted")
            return True
        return self._select(0)

    def reading(self) -> str:
        return self.item

    def aim(self, wanted: object) -> tuple[float, float]:
        row = (
            self.items.index(wanted) if isinstance(wanted, str) and wanted in self.items else wanted
        )
        if not (type(row) is int and 0 <= row < len(self.items)):
            more = [f"and {len(self.items) - _LISTED:,} more"] * (len(self.items) > _LISTED)
            listed = ", ".join([*map(repr, self.items[:_LISTED]), *more])
            raise ValueError(f"its rows are {listed}" if listed else "it is empty")
        return self.rect.width / 2, self.content.y + (row + 0.5) * self._pitch - self.offset()[1]

    @property
    def _pitch(self) -> float:
        return _ROW * self.look.font_size

    def _row_at(self, y: float) -> int:
        row = int((y - self.content.y + self.offset()[1]) // self._pitch)
        return (
            row if 0 <= y - self.content.y < self.content.height and row < len(self.items) else -1
        )

    def _select(self, row: int) -> bool:
        row = min(max(row, 0), len(self.items) - 1)
        if row in (-1, self.index):
            return False
        self.scroll_to(*self.offset())
        self.index = row
        self.fire("changed")
        return True
