"""Keeps the resolved style of each widget of a tree up to date."""

from pathlib import Path

from ..styles import Style, Theme
from ..styles.files import theme_of
from ..styles.theme import EVERY
from ..tree import Sheet, Tree
from ..widget import Widget


class Looks:
    """A change of state or keys resolves one widget again, and those that inherit from it."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._themes: dict[Sheet, tuple[Path | None, Theme]] = {}
        self._disabled: set[Widget] = set()

    def follow_files(self) -> None:
        """Marks every widget, if a theme's file has been saved."""
        if any(
            path and theme_of(key, path) is not old for key, (path, old) in self._themes.items()
        ):
            self._themes.clear()
            self._tree.restyled.update(self._tree.root.walk())

    def theme_for(self, widget: Widget) -> Theme:
        """That of the file which it is in."""
        sheet = widget.sheet or self._tree.sheet
        if sheet not in self._themes:
            path = None
            if sheet.theme:
                path = widget.context.path(sheet.theme) if widget.screen else Path(sheet.theme)
            self._themes[sheet] = path, theme_of(sheet, path)
        return self._themes[sheet][1]

    def update(self) -> list[tuple[Widget, Style | None]]:
        """Resolves those that are marked. Gives each whose style changed, with its old one."""
        marked, changed = self._tree.restyled, []
        self._disabled = {each for each in self._disabled if each.tree}
        for outermost in sorted(marked, key=_depth):
            waiting = [outermost] if outermost in marked else []
            while waiting:
                marked.discard(widget := waiting.pop())
                old, was_disabled = widget.look, widget in self._disabled
                widget.look = look = self._resolve(widget)
                if look is not old:
                    changed.append((widget, old))
                hands_down = old is None or old._inherited != look._inherited
                if hands_down or was_disabled != (widget in self._disabled):
                    waiting += widget.children
        return changed

    def _resolve(self, widget: Widget) -> Style:
        tree, parent, fields = self._tree, widget.parent, vars(widget)
        states = [name for name in ("checked", "selected") if fields.get(name) is True]
        if not widget.enabled or parent in self._disabled:
            self._disabled.add(widget)
            states.append("disabled")
        else:
            self._disabled.discard(widget)
            roles = ("hover", tree.hovered), ("focus", tree.focused), ("press", tree.pressed)
            states += [name for name, holder in roles if holder is widget]
        classes = EVERY, widget.TYPE.rpartition(".")[2], *widget.classes
        return self.theme_for(widget).resolve(classes, widget.style, states, parent and parent.look)


def _depth(widget: Widget) -> int:
    depth, parent = 0, widget.parent
    while parent:
        depth, parent = depth + 1, parent.parent
    return depth
