"""One of a few options, side by side."""

from typing import Annotated

from ...widgets import Painter, Sizes, State, Tied, Touch, Widget, widget

_ACROSS, _DOWN = 0.7, 0.3  # round each option's text, in ems


@widget("ui.choice", exits=["changed"], outputs=["index"])
class Choice(Widget):
    """A row of a few options, of which one is chosen. Accept goes on to the next."""

    FOCUSABLE = True

    options: Annotated[list[str], Sizes, "What `value` can be."] = []  # noqa: RUF012
    labels: Annotated[list[str], Sizes, "What each shows as, if not as itself."] = []  # noqa: RUF012
    value: Annotated[str, Tied, "The chosen option."] = ""
    pointed: Annotated[int, State] = -1

    @property
    def index(self) -> int:
        """Which option is chosen, from 0. It is -1 for none."""
        return self.options.index(self.value) if self.value in self.options else -1

    def measure(self, width: float | None) -> tuple[float, float]:
        em, texts = self.look.font_size, self._texts() or [""]
        widths, heights = zip(*(self.measure_text(text, None) for text in texts), strict=True)
        each = 2 * em if width == 0 else max(widths) + 2 * _ACROSS * em
        return each * len(texts), max(heights) + 2 * _DOWN * em

    def paint(self, painter: Painter) -> None:
        style, (x, y, width, height) = painter.style, painter.content
        radius = [max(each - x, 0.0) for each in style.radius]
        width /= max(len(self.options), 1)
        for index, text in enumerate(self._texts()):
            area, is_chosen = (x + index * width, y, width, height), index == self.index
            if is_chosen:
                painter.box(area, style.accent, radius=radius)
            elif self.is_hovered and index == self.pointed:
                painter.box(area, "text 10%", radius=radius)
            painter.text(text, area, style.on_accent if is_chosen else None)

    def on_hover(self, touch: Touch) -> None:
        share, count = (touch.x - self.content.x) / max(self.content.width, 1), len(self.options)
        self.pointed = min(max(int(share * count), 0), count - 1)

    def on_release(self, touch: Touch) -> None:
        if touch.is_inside:
            self.on_hover(touch)
            self._choose(self.pointed)

    def on_step(self, right: int, down: int) -> bool:
        return bool(right) and self._choose(max(self.index + right, 0))

    def on_accept(self) -> bool:
        return self._choose((self.index + 1) % max(len(self.options), 1))

    def reading(self) -> str:
        return self.value

    def aim(self, wanted: object) -> tuple[float, float]:
        names = self.options if wanted in self.options else self._texts()
        if wanted not in names:
            raise ValueError(f"its options are {', '.join(map(repr, self.options)) or 'none'}")
        share = (names.index(str(wanted)) + 0.5) / len(names)
        return self.content.x + share * self.content.width, self.rect.height / 2

    def _texts(self) -> list[str]:
        return [*self.labels[: len(self.options)], *self.options[len(self.labels) :]]

    def _choose(self, index: int) -> bool:
        if index == self.index or not 0 <= index < len(self.options):
            return False
        self.value = self.options[index]
        self.fire("changed")
        return True
