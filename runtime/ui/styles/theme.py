"""Style classes and named colours, and how they add up to one widget's style."""

import functools
import logging
import tomllib
from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from .checks import read
from .style import INHERITED, PLAIN, PROPERTIES, STATES, Style
from .values import Palette, Wrong

Table = Mapping[str, Any]

ROOT = "screen"  # the class that every screen's widgets inherit from
EVERY = "widget"  # the class that each has, under all its others
_REMEMBERED = 4096  # styles: a bound key makes a new one for each of its values


class Theme:
    """Some classes and colours, as they are written, over those of another theme.

    Attributes:
        palette: Every named colour, as written.
        classes: Every class, with the keys of a later theme's over those of an earlier one's.
    """

    def __init__(
        self,
        styles: Mapping[str, Table] | None = None,
        colors: Palette | None = None,
        under: "Theme | None" = None,
    ) -> None:
        self.palette: Palette = {**(under.palette if under else {}), **_table(colors)}
        self.classes: dict[str, Table] = dict(under.classes) if under else {}
        for name, table in _table(styles).items():
            old, table = self.classes.get(name, {}), _table(table)
            states = {k: {**old.get(k, {}), **_table(table[k])} for k in STATES if k in table}
            self.classes[name] = {**old, **table, **states}
        self._read: dict[tuple[str, str], dict[str, Any]] = {}
        self._styles: dict[Hashable, Style] = {}
        self._reported: set[str] = set()

    def over(
        self, styles: Mapping[str, Table] | None = None, colors: Palette | None = None
    ) -> "Theme":
        """A theme with more classes and colours. A new colour changes the old classes too."""
        return Theme(styles, colors, self)

    @functools.cached_property
    def root(self) -> Style:
        """What the outermost widgets inherit from."""
        return self.resolve((ROOT,), {}, (), PLAIN)

    def resolve(
        self,
        classes: Sequence[str],
        own: Table,
        states: Collection[str],
        parent: Style | None = None,
    ) -> Style:
        """A widget's style: what it inherits, then each class in turn, and then its own keys.

        Each of those is followed by its variants for the widget's states. A bound value that
        doesn't fit is left out, with a warning.
        """
        parent = parent or self.root
        active = tuple(each for each in STATES if each in states) if states else ()
        key = tuple(classes), repr(own) if own else "", active, parent._inherited
        if (style := self._styles.get(key)) is None:
            found = dict(zip(INHERITED, parent._inherited, strict=True))
            for name in classes:
                for state in ("", *active):
                    found |= self._class(name, state)
            for table in (own, *(own[each] for each in active if each in own)):
                found.update(self._values(table))
            if len(self._styles) >= _REMEMBERED:
                self._styles.clear()
            style = self._styles[key] = object.__new__(Style)
            vars(style).update(found)  # the class has the rest, and this is ten times as quick
        return style

    def _class(self, name: str, state: str) -> dict[str, Any]:
        if (name, state) not in self._read:
            table = self.classes.get(name, {})
            self._read[name, state] = dict(self._values(table.get(state, {}) if state else table))
        return self._read[name, state]

    def _values(self, table: Table) -> Iterator[tuple[str, Any]]:
        for key, value in table.items():
            if key in PROPERTIES:
                try:
                    yield key, read(key, value, self.palette)
                except Wrong as wrong:
                    if key not in self._reported:
                        self._reported.add(key)
                        logging.getLogger("wirework").warning("A style's %s It is left out.", wrong)


def _table(value: Any) -> Table:
    """A faulty file still gives the names of its classes, for the compiler to check others by."""
    return value if isinstance(value, Mapping) else {}


@functools.cache
def default_theme() -> Theme:
    """The one that every screen starts from."""
    text = Path(__file__).with_name("default.theme.toml").read_text("utf-8")
    document = tomllib.loads(text)
    return Theme(document["styles"], document["colors"])
