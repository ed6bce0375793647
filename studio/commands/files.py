"""Opening, saving and closing, and the scripts."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from ...compiler.places import PROJECT_FILE
from ...graphs.model import SUFFIXES
from ..graph_editor import GraphEditor
from ..plain_text import ask
from ..scripts.editor import ScriptEditor
from ..scripts.new_type import NewTypeDialog
from ..scripts.sources import source_of_node
from .command import Command, on_graph

if TYPE_CHECKING:
    from ..window import StudioWindow


def commands(window: "StudioWindow") -> list[Command]:
    """In the order of the menus."""
    tabs = window.tabs
    return [
        Command("File", "New Project…", window.new_requested.emit, ["Ctrl+Shift+N"]),
        Command("File", "Open…", window.open_requested.emit, ["Ctrl+O"]),
        Command(
            "File",
            "Save",
            lambda: tabs.front and tabs.save([tabs.front]),
            ["Ctrl+S"],
            tabs.count,
            starts_group=True,
        ),
        Command("File", "Save All", tabs.save, ["Ctrl+Shift+S"]),
        Command(
            "File",
            "Close Tab",
            lambda: tabs.front and tabs.close_editor(tabs.front),
            ["Ctrl+W"],
            tabs.count,
            starts_group=True,
        ),
        Command("File", "Quit", window.close, ["Ctrl+Q"]),
        on_graph(
            window, "Node", "Go to Source", lambda e: _to_source(window, e), ["F12"], _node_of
        ),
        *_script_commands(window),
        Command("View", "Next Tab", lambda: tabs.turn(1), ["Ctrl+Tab", "Ctrl+PgDown"]),
        Command("View", "Previous Tab", lambda: tabs.turn(-1), ["Ctrl+Shift+Tab", "Ctrl+PgUp"]),
    ]


def _script_commands(window: "StudioWindow") -> list[Command]:
    tabs, project = window.tabs, window.project
    settings = project.root / PROJECT_FILE

    def on_script(
        name: str, run: Callable[[ScriptEditor], object], *keys: str, first: bool = False
    ) -> Command:
        return Command(
            "Script",
            name,
            lambda: tabs.script_editor and run(tabs.script_editor),
            keys,
            lambda: tabs.script_editor,
            starts_group=first,
        )

    return [
        Command(
            "Script", "New Node Type…", lambda: _new_type(window), ["Ctrl+Alt+N"], settings.exists
        ),
        Command("Script", "Reload Node Types", lambda: project.python.check(again=True)),
        Command(
            "Script",
            f"Edit {PROJECT_FILE}",
            lambda: tabs.open_script(settings),
            enabled=settings.exists,
            starts_group=True,
        ),
        on_graph(window, "Script", "Edit Graph as Text", lambda e: _as_text(window, e), []),
        on_script("Find in Script", lambda e: e.find_bar.open(), first=True),
        on_script("Find Next", lambda e: e.find_bar.go_on(), "F3"),
        on_script("Find Previous", lambda e: e.find_bar.go_on(backwards=True), "Shift+F3"),
        on_script("Toggle Comment", ScriptEditor.toggle_comment, "Ctrl+/"),
    ]


def _node_of(editor: GraphEditor) -> str | None:
    nodes = editor.document.graph.nodes
    return next((name for name in editor.canvas.selection() if name in nodes), None)


def _to_source(window: "StudioWindow", editor: GraphEditor) -> None:
    if not (name := _node_of(editor)):
        return
    graph = editor.document.graph
    if not (source := source_of_node(window.project.workspace, graph, name)):
        window.say(f"The type {graph.nodes[name].type!r} is missing, so it has no source.")
    elif source[0].name.lower().endswith(SUFFIXES):
        window.tabs.open(source[0])
    else:
        window.tabs.open_script(*source)


def _as_text(window: "StudioWindow", editor: GraphEditor) -> None:
    document, name = editor.document, _node_of(editor)
    if document.modified:
        question = f"Save {document.path.name} first? Its text is read-only until you do."
        if (answer := ask(window, question, "Save", "Don't Save", "Cancel")) == "Cancel":
            return
        if answer == "Save":
            window.tabs.save([editor])
    line = document.graph.toml.line_of(("nodes", name)) if name else None
    window.tabs.open_script(document.path, line)


def _new_type(window: "StudioWindow") -> None:
    dialog = NewTypeDialog(window.project, window)
    if dialog.exec() and dialog.path:
        window.tabs.open_script(dialog.path)
        window.files.outside.look()
    dialog.deleteLater()
