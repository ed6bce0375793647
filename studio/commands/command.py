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
    """A command on the graph in front."""
    tabs = window.tabs
    return Command(
        menu,
        name,
        lambda: tabs.editor and run(tabs.editor),
        keys,
        lambda: tabs.editor and enabled(tabs.editor),
        on_canvas=on_canvas,
        starts_group=starts_group,
    )
