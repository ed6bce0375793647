"""What a menu item is."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ..graph_editor import GraphEditor

if TYPE_CHECKING:
    from ..window import StudioWindow


@dataclass(frozen=True)
class Command:
    """One menu item."""

    menu: str
    name: str
    run: Callable[[], object]
    keys: Sequence[str] = ()
    enabled: Callable[[], object] = lambda: True
    on_canvas: bool = False  # its keys work only there, since they mean other things elsewhere
    on_timeline: bool = False  # likewise, but only in a timeline
    icon: str = ""  # with one, it is on the toolbar too
    starts_group: bool = False


def on_graph(
    window: "StudioWindow",
    menu: str,
    name: str,
    run: Callable[[GraphEditor], object],
    keys: Sequence[str],
    enabled: Callable[[GraphEditor], object] = lambda editor: True,
    *,
    on_canvas: bool = False,
    starts_group: bool = False,
) -> Command:
    """A command on the graph in front. A page in the canvas's place may have its own way of it."""
    tabs = window.tabs

    def act() -> None:
        if editor := tabs.editor:
            own = window.clips.command(name) or (editor.page and editor.page.commands.get(name))
            own() if own else run(editor)

    def can() -> object:
        editor = tabs.editor
        is_away = editor and editor.page and on_canvas and name not in editor.page.commands
        return window.clips.command(name) or (editor and not is_away and enabled(editor))

    return Command(menu, name, act, keys, can, on_canvas=on_canvas, starts_group=starts_group)
