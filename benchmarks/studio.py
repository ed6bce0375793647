"""How fast the studio opens and edits a graph. It needs no display."""

import os
import random
import statistics
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Any
from unittest import mock

from _measure import Scorecard
from _outpost import start_in_arena
from NodeGraphQt import BaseNode, NodeGraph
from PySide6.QtCore import QEvent, QEventLoop, QSettings, QStandardPaths
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication

from wirework.compiler.templates import create_project
from wirework.studio.canvas.node_item import BoxItem
from wirework.studio.canvas.wire_item import WireItem
from wirework.studio.collecting import set_survivors_aside
from wirework.studio.diagram.changes import Changes
from wirework.studio.graph_editor import GraphEditor
from wirework.studio.open_project import OpenProject
from wirework.studio.theme import apply_theme
from wirework.studio.window import StudioWindow

NODES, ROWS, ROUNDS = 1_000, 25, 3
SIZE = 1600, 950
Wires = set[tuple[str, str, str]]  # from a node, to a node, at a port


class Add(BaseNode):
    """The peer's node with the ports of `math.add`."""

    __identifier__ = "math"

    def __init__(self) -> None:
        super().__init__()
        self.add_input("a")
        self.add_input("b")
        self.add_output("value")


def place(index: int) -> tuple[int, int]:
    """Nodes stand in columns."""
    return index // ROWS * 220, index % ROWS * 140


def make_wires() -> Wires:
    """Each node reads its neighbour in the column before, and every other one a second node."""
    dice, later = random.Random(1), range(ROWS, NODES)
    wires = {(f"n{i - ROWS}", f"n{i}", "a") for i in later}
    return wires | {
        (f"n{(i // ROWS - 1) * ROWS + dice.randrange(ROWS)}", f"n{i}", "b") for i in later[::2]
    }


def write_ours(path: Path, wires: Wires) -> None:
    """The graph as a graph file."""
    fed = {(node, port): f'{{ from = "{source}" }}' for source, node, port in wires}
    lines, order = ['kind = "function"'], sorted(range(NODES), key=str)
    for name in (f"n{index}" for index in order):
        lines += [f"[nodes.{name}]", 'type = "math.add"']
        lines += [f"{port} = {fed.get((name, port), 1.0)}" for port in "ab"]
    lines += ["[outputs]", f'y = {{ from = "n{NODES - 1}" }}', "[layout]", "inputs = [-220, 0]"]
    lines += [f"n{index} = {list(place(index))}" for index in order]
    path.write_text("\n".join([*lines, f"outputs = {list(place(NODES))}", ""]))


def stock_graph() -> Any:
    """An empty window of the peer's."""
    graph = NodeGraph()
    graph.register_node(Add)
    graph.set_acyclic(False)  # its check takes exponential time
    graph.widget.resize(*SIZE)
    return graph


def write_theirs(path: Path, wires: Wires) -> None:
    """The graph as the peer's own session file."""
    graph = stock_graph()
    nodes = {f"n{i}": {"type_": "math.Add", "name": f"n{i}", "pos": place(i)} for i in range(NODES)}
    links = [{"out": [source, "value"], "in": [node, port]} for source, node, port in sorted(wires)]
    graph.deserialize_session({"nodes": nodes, "connections": links})
    graph.save_session(str(path))
    discard(graph.widget)


def open_theirs(path: Path, wires: Wires) -> float:
    """Seconds to load its session and paint it, without its slow fitting of the view."""
    graph = stock_graph()
    graph.widget.show()
    QApplication.processEvents()
    set_survivors_aside()  # as `wirework studio` does, and so for the peer too
    began = time.process_time()
    graph.load_session(str(path))
    graph.viewer().viewport().repaint()
    seconds = time.process_time() - began
    inputs = [port for node in graph.all_nodes() for port in node.input_ports()]
    found = {
        (o.node().name(), p.node().name(), p.name()) for p in inputs for o in p.connected_ports()
    }
    assert (len(graph.all_nodes()), found) == (NODES, wires)
    discard(graph.widget)
    return seconds


def open_ours(path: Path, wires: Wires) -> tuple[float, StudioWindow]:
    """Seconds to read, compile, show and paint the whole graph, in a window that is open."""
    window = shown_window(path.parent)
    set_survivors_aside()  # as `wirework studio` does, and so for the peer too
    began = time.process_time()
    editor = editor_of(window, path)
    editor.canvas.viewport().repaint()
    seconds = time.process_time() - began
    mirror = editor.canvas.mirror
    found = {tuple(link.route) for link in mirror.wires if link.target.node != "outputs"}
    assert (len(mirror.boxes.keys() - {"inputs", "outputs"}), found) == (NODES, wires)
    assert editor.canvas.seen().contains(mirror.bounds) and window.project.unit(path).code
    return seconds, window


def shown_window(root: Path) -> StudioWindow:
    """The studio, with no tab."""
    window = StudioWindow(OpenProject(root))
    window.resize(*SIZE)
    window.show()
    QApplication.processEvents()
    return window


def editor_of(window: StudioWindow, path: Path) -> GraphEditor:
    """Opens a tab."""
    editor = window.tabs.open(path)
    assert isinstance(editor, GraphEditor)
    QApplication.processEvents()
    return editor


def discard(window: Any) -> None:
    """Frees a window, without asking about its unsaved work."""
    window.hide()
    window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def opening(card: Scorecard, folder: Path) -> None:
    """A large graph, opened by turns with the peer, and then edited."""
    ours, theirs, wires = folder / "large.graph.toml", folder / "large.json", make_wires()
    (folder / "wirework.toml").write_text('name = "large"\n')
    write_theirs(theirs, wires)
    peer, times = [], []
    for turn in range(ROUNDS):
        peer.append(open_theirs(theirs, wires))
        write_ours(ours, wires)
        seconds, window = open_ours(ours, wires)
        times.append(seconds)
        if turn == ROUNDS - 1:
            editing(card, editor_of(window, ours))
        discard(window)
    detail = f"{min(peer):.2f} s, {min(times):.2f} s; {len(wires):,} wires"
    card.add(
        "open 1,000 nodes: NodeGraphQt's time over ours", min(peer) / min(times), ">=", 3, detail
    )


def editing(card: Scorecard, editor: GraphEditor) -> None:
    """An edit may touch its node and that node's wires."""
    name = "n510"
    edits: dict[str, Callable[[Changes, int], object]] = {
        "move a node": lambda changes, turn: changes.move({name: (4400, 1410 + turn)}),
        "set a value": lambda changes, turn: changes.set(name, ("b",), 2.0 + turn),
    }
    watched = [(BoxItem, "show_box"), (BoxItem, "setPos"), (WireItem, "draw_path")]
    for what, edit in edits.items():
        times, touched = [], set()
        for turn in range(ROUNDS + 1):
            with ExitStack() as stack:
                for kind, method in watched:
                    stack.enter_context(
                        mock.patch.object(kind, method, noting(getattr(kind, method), touched))
                    )
                began = time.process_time()
                editor.apply(what, lambda changes, edit=edit, turn=turn: edit(changes, turn))
                QApplication.processEvents()
                times.append(time.process_time() - began)
        assert touched
        own = 1 + len(editor.canvas.mirror.boxes[name].wires())
        card.add(
            f"{what} among 1,000: items touched",
            len(touched),
            "<=",
            own,
            f"{min(times) * 1e3:.0f} ms",
        )


def noting(method: Callable[..., Any], touched: set[object]) -> Callable[..., Any]:
    """A method that also notes the item that it is called on."""

    def noted(item: object, *arguments: Any) -> Any:
        touched.add(item)
        return method(item, *arguments)

    return noted


def reloading(card: Scorecard, folder: Path) -> None:
    """From setting the outpost's sky, while it plays, to a frame that has that sky."""
    create_project(folder, "outpost")
    start_in_arena(folder)
    window = shown_window(folder)
    editor, player = editor_of(window, folder / "graphs/dusk.graph.toml"), window.playing.player

    def wait(has_come: Callable[[QImage], bool]) -> None:
        deadline = time.monotonic() + 60
        while not (player.picture and has_come(player.picture)):
            assert time.monotonic() < deadline, player.notice or "no such frame came"
            QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
        window.viewport.repaint()

    window.playing.play()
    times = []
    for turn in range(11):
        rested = player.tick + 20 + turn
        wait(lambda _, rested=rested: player.tick > rested)
        color, channel = (("#00ff00", 1), ("#0000ff", 2))[turn % 2]  # dusk itself is red
        began = time.perf_counter()
        editor.apply("Sky", lambda changes, color=color: changes.set("sky", ("color",), color))
        wait(lambda image, channel=channel: strongest(image) == channel)
        times.append((time.perf_counter() - began) * 1e3)
    player.stop()
    discard(window)
    detail = f"{min(times):.0f} to {max(times):.0f} ms"
    card.add(
        "edit of the outpost to its frame: median ms", statistics.median(times), "<=", 300, detail
    )


def strongest(image: QImage) -> int:
    """Which of red, green and blue leads in a corner, where the sky is."""
    color = image.pixelColor(2, 2)
    parts = color.red(), color.green(), color.blue()
    return parts.index(max(parts))


def main() -> int:
    """Returns 1 if a goal is missed."""
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    card, application = Scorecard("studio"), QApplication()
    apply_theme(application)
    with tempfile.TemporaryDirectory() as scratch:
        # Away from the user's own settings and recovery files.
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, scratch)
        with mock.patch.object(QStandardPaths, "writableLocation", lambda _: scratch):
            for part in (opening, reloading):
                folder = Path(scratch, part.__name__).resolve()
                folder.mkdir()
                part(card, folder)
    return int(card.missed > 0)


if __name__ == "__main__":
    raise SystemExit(main())
