"""Keeps the Review dock and the canvas's marks in step with the graph in front."""

import functools
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtGui import QGuiApplication

from ...compiler.finding import source_name
from ...graphs import EditError, GraphError
from ...graphs.conflicts import Side
from ...graphs.review.differences import Change
from ...graphs.review.git import GitError, Repository, Revision
from ...graphs.review.resolving import resolved
from .. import theme
from ..canvas.marks import Marked
from ..diagram.model import Link
from ..editors.statechart.model import ArrowId
from ..graph_editor import GraphEditor
from ..open_project import LONG_SETTLING_MS, MANY_NODES
from ..quick_pick import Pick
from .comparison import Comparison
from .marking import COLORS, CONFLICT_COLOR, Marking, box_of, conflict_marks
from .panel import ReviewPanel, Row
from .sides import sides_of

if TYPE_CHECKING:
    from ..window import StudioWindow

_IDLE = "Pick or type a branch, a tag or a commit, to see what has changed since."
_WIDTH = 320
_MOST_DETAILS = 8


class Reviewing(QObject):
    """While nothing is compared and no graph has conflicts, it does no work."""

    def __init__(self, window: "StudioWindow") -> None:
        super().__init__(window)
        self._window, self._project, self._tabs = window, window.project, window.tabs
        self.panel = ReviewPanel()
        self.comparison: Comparison | None = None
        self._fault = ""
        self._shown: tuple[object, ...] = ()
        self._announced: set[Path] = set()  # the graphs whose conflicts have brought the dock up
        self._soon = QTimer(self, singleShot=True, interval=LONG_SETTLING_MS)
        self._soon.timeout.connect(self._refresh)
        self._tabs.shown.connect(self._follow)
        self._tabs.written.connect(self._ask_git_again)
        if isinstance(application := QGuiApplication.instance(), QGuiApplication):
            application.applicationStateChanged.connect(self._ask_git_again)
        self.panel.compared.connect(self.compare)
        self.panel.pick_requested.connect(self.pick)
        self.panel.resolved.connect(self.resolve)
        self._refresh()

    def pick(self) -> None:
        """Offers the branches, the tags and the latest commits."""
        try:
            revisions = Repository(self._project.root).revisions()
        except GitError as error:
            self._window.say(f"There is nothing to compare with: {error}.")
            return
        picks = [
            Pick(name, subject, functools.partial(self.compare, name))
            for name, subject in [Revision("HEAD", "The last commit"), *revisions]
        ]
        self._window.quick_pick.open("Compare with a revision", picks)

    def compare(self, revision: str) -> None:
        """Starts comparing, or with no revision stops."""
        self.panel.revision.setText(revision)
        self._take(revision)
        if revision:
            self._bring_forward()

    def resolve(self, number: int, side: Side | None) -> None:
        """Settles a conflict of the graph in front, as one step of undo."""
        editor = self._tabs.editor
        if editor is None or not 0 <= number < len(editor.document.graph.conflicts):
            return
        document = editor.document
        try:
            if document.lock:
                raise EditError(document.lock)
            text = resolved(document.graph, number, side)
            document.replace_text(text, f"Take {side.capitalize()}" if side else "Keep as Is")
        except (EditError, GraphError) as error:
            self._window.say(str(error))
            return
        self._project.recompile()
        self._refresh()
        if not document.graph.conflicts:
            self._window.say("That was its last conflict. Save it, and then `git add` it.")

    def _take(self, revision: str) -> None:
        self.comparison, self._fault = None, ""
        try:
            self.comparison = Comparison(self._project.root, revision) if revision else None
        except GitError as error:
            self._fault = f"Can't compare: {error}."
        if self.comparison is None:
            for editor in self._tabs.editors():
                editor.canvas.show_marks("changes", {})
        self._refresh()

    def _ask_git_again(self) -> None:
        """A file was saved, or the user may have committed in another window."""
        if self.comparison:
            self._take(self.comparison.revision)

    def _bring_forward(self) -> None:
        window = self._window
        window.show_dock("Review")
        if (dock := window.docks["Review"]).width() < _WIDTH:
            window.resizeDocks([dock], [_WIDTH], Qt.Orientation.Horizontal)

    def _state(self) -> tuple[object, ...]:
        editor = self._tabs.editor
        return (editor, editor.document.graph, editor.diagram) if editor else (None,) * 3

    def _follow(self) -> None:
        if all(now is then for now, then in zip(self._state(), self._shown, strict=True)):
            return  # only the selection is new
        editor = self._tabs.editor
        if self.comparison and editor and len(editor.document.graph.nodes) >= MANY_NODES:
            self._soon.start()
        else:
            self._refresh()

    def _refresh(self) -> None:
        self._shown, editor = self._state(), self._tabs.editor
        rows = self._conflict_rows(editor) if editor else []
        said = [f"{_counted(len(rows), 'merge conflict')}."] if rows else []
        fault = self._fault
        if self.comparison and editor:
            try:
                summary, changes = self._change_rows(editor, self.comparison)
                said, rows = [*said, summary], rows + changes
            except (GitError, GraphError) as error:
                fault = f"Can't compare: {error}"
                editor.canvas.show_marks("changes", {})
        if self.comparison:
            rows += self._file_rows(self.comparison, editor and editor.document.path)
        idle = f"Comparing with {self.comparison.revision}." if self.comparison else _IDLE
        self.panel.stop_button.setEnabled(bool(self.comparison or fault))
        self.panel.show_rows(fault or " ".join(said) or idle, rows, is_fault=bool(fault))

    def _conflict_rows(self, editor: GraphEditor) -> list[Row]:
        path, conflicts = editor.document.path, editor.document.graph.conflicts
        editor.canvas.show_marks("conflicts", conflict_marks(conflicts))
        if not conflicts:
            self._announced.discard(path)
        elif path not in self._announced:
            self._announced.add(path)
            QTimer.singleShot(0, self, self._bring_forward)
        return [
            Row(
                f"Conflict · {each.at[1] if each.at[1:] else 'the graph'}",
                each.problem,
                CONFLICT_COLOR,
                functools.partial(go_to_marked, editor, box, [box]),
                sides_of(each),
            )
            for each, box in ((each, box_of(each.at)) for each in conflicts)
        ]

    def _change_rows(self, editor: GraphEditor, comparison: Comparison) -> tuple[str, list[Row]]:
        difference = comparison.of(editor.document.graph, self._project.workspace.catalog)
        marking = Marking(difference, editor.canvas.mirror)
        editor.canvas.show_marks("changes", marking.marks)
        rows = [
            _row_of(editor, change, things)
            for change, things in zip(difference.changes, marking.things, strict=True)
            if change.aspect != "conflict"
        ]
        counts = Counter(each.verb for each in difference.changes if each.aspect != "conflict")
        told = ", ".join(f"{counts[verb]} {verb}" for verb in COLORS if counts[verb])
        return f"Since {comparison.revision}: {told or 'no changes in this graph'}.", rows

    def _file_rows(self, comparison: Comparison, in_front: Path | None) -> Iterator[Row]:
        for path in sorted({*comparison.changed, *self._project.unsaved_texts()} - {in_front}):
            name = source_name(path, self._project.root)
            if path.exists():
                yield Row("Also edited", name, theme.DIM, functools.partial(self._open, path))
            else:
                yield Row("Removed file", name, COLORS["removed"], lambda: None)

    def _open(self, path: Path) -> None:
        QTimer.singleShot(0, self, lambda: self._tabs.open(path))  # it replaces the clicked row


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def _row_of(editor: GraphEditor, change: Change, things: list[Marked]) -> Row:
    details = [*change.details[:_MOST_DETAILS], *["…"] * (len(change.details) > _MOST_DETAILS)]
    go = functools.partial(go_to_marked, editor, box_of(change.at), things)
    text = "\n".join([change.text, *details])
    return Row(change.verb.capitalize(), text, COLORS[change.verb], go)


def go_to_marked(editor: GraphEditor, box: str, things: list[Marked]) -> None:
    """Other editors follow the canvas's selection."""
    canvas, first = editor.canvas, things[0] if things else None
    if isinstance(first, ArrowId) and first in canvas.mirror.diagram.chart.arrows:
        canvas.select_arrow(first)
    elif isinstance(first, Link) and first in canvas.mirror.wires and not editor.page:
        canvas.select((), canvas.mirror.wires[first])
    else:
        canvas.select([box] if box in canvas.mirror.boxes else [])
    if rects := [rect for rect in map(canvas.marks.rect_of, things) if rect is not None]:
        canvas.frame(rects)
    if editor.page and canvas.selection() and "Frame Selection" in editor.page.commands:
        editor.page.commands["Frame Selection"]()
