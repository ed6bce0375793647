"""Making a path map, and opening the one of a scene's node."""

from pathlib import Path
from typing import TYPE_CHECKING

from ...compiler.finding import source_name
from ..diagram.model import End
from ..editing.values import set_value
from ..editors.paths.creating import NewMapDialog
from ..editors.paths.setting import MAP_TYPE, image_of
from ..graph_editor import GraphEditor
from .command import Command, on_graph

if TYPE_CHECKING:
    from ..window import StudioWindow

_FROM_COLLIDERS = (
    "This map has no image, so the game makes it from the scene's colliders, and it can't be shown "
    "or painted here. A new image takes its place, with none of their walls."
)


def leading_commands(window: "StudioWindow") -> list[Command]:
    """Those that come after New Graph."""
    return [Command("File", "New Path Map…", lambda: _open(window, new_map(window)))]


def commands(window: "StudioWindow") -> list[Command]:
    """In the order of the menus."""

    def selected(editor: GraphEditor) -> str | None:
        nodes = editor.document.graph.nodes
        return next(
            (name for name in editor.selected_nodes() if nodes[name].type == MAP_TYPE), None
        )

    def paint(editor: GraphEditor) -> None:
        paint_map_of(window, selected(editor) or "")

    return [on_graph(window, "Node", "Paint Path Map", paint, [], selected)]


def new_map(window: "StudioWindow", file: str = "", why: str = "") -> Path | None:
    """Asks for a name and a size, and makes the file."""
    dialog = NewMapDialog(window, window.project, file, why)
    dialog.exec()
    dialog.deleteLater()
    window.files.outside.look()
    return dialog.path


def paint_map_of(window: "StudioWindow", name: str) -> bool:
    """Opens the image of a node of the graph in front, or makes one. False if it is no map."""
    editor = window.tabs.editor
    if not editor or not (node := editor.document.graph.nodes.get(name)) or node.type != MAP_TYPE:
        return False
    path, written = image_of(window.project, editor.document.graph, name), node.keys.get("image")
    file, why = written if isinstance(written, str) else "", "" if written else _FROM_COLLIDERS
    if path is None and (path := new_map(window, file, why)):
        set_value(
            editor, End(name, False, "data", ("image",)), source_name(path, window.project.root)
        )
    _open(window, path)
    return True


def _open(window: "StudioWindow", path: Path | None) -> None:
    if path:
        window.tabs.open_map(path)
