"""The menu item of rules graphs."""

from typing import TYPE_CHECKING

from ..editors.rules.dialog import open_rules
from ..graph_editor import GraphEditor
from .command import Command, on_graph

if TYPE_CHECKING:
    from ..window import StudioWindow


def commands(window: "StudioWindow") -> list[Command]:
    """In the order of the menus."""

    def has_rules(editor: GraphEditor) -> bool:
        return editor.document.graph.kind == "rules"

    name = "Type and Try Rules…"
    return [on_graph(window, "Edit", name, open_rules, ["Ctrl+R"], has_rules, starts_group=True)]
