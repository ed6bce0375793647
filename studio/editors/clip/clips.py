"""Gives each clip's tab its editor, and a scene's its timeline. They are loaded on first use."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer

from ...graph_editor import GraphEditor

if TYPE_CHECKING:
    from ...window import StudioWindow
    from .desk import Desk
    from .open_clip import OpenClip
    from .page import ClipPage
    from .portraits import Portraits
    from .timeline import Timeline
    from .turns import Turns


class Clips(QObject):
    """One `OpenClip` serves all the timelines that show a file."""

    def __init__(self, window: "StudioWindow") -> None:
        super().__init__(window)
        self._window = window
        self.opens_stage = True  # the 3D view and the models' pictures, which cost processes
        self._portraits: Portraits | None = None
        self._open: dict[Path, OpenClip] = {}
        self._pages: dict[GraphEditor, ClipPage] = {}
        self._timelines: dict[GraphEditor, Timeline] = {}
        self._front: GraphEditor | None = None
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._arrive)
        window.tabs.shown.connect(self._follow)
        window.project.changed.connect(self._forget_closed)

    @property
    def editor(self) -> GraphEditor | None:
        """The tab in front, if it is a clip."""
        editor = self._window.tabs.editor
        return editor if editor and editor.document.graph.kind == "clip" else None

    @property
    def page(self) -> "ClipPage | None":
        """Its editor, unless it shows the canvas."""
        editor = self._window.tabs.editor
        page = self._pages.get(editor) if editor else None
        return page if editor and page is editor.page else None

    @property
    def timeline(self) -> "Timeline | None":
        """The one that is on view in the tab in front."""
        editor = self._window.tabs.editor
        found = self._timelines.get(editor) if editor else None
        return found if editor and found and found.isVisibleTo(editor) else None

    @property
    def desk(self) -> "Desk | None":
        """Its parts, if it has a clip."""
        return timeline.desk if (timeline := self.timeline) else None

    @property
    def history(self) -> "Turns | None":
        """What takes Undo and Redo while a clip is on a timeline."""
        return timeline.turns if (timeline := self.timeline) else None

    @property
    def portraits(self) -> "Portraits | None":
        """What all timelines get their pictures of models from."""
        if self._portraits is None and self.opens_stage:
            from .portraits import Portraits

            self._portraits = Portraits(self._window.project, self)
        return self._portraits

    def command(self, name: str) -> Callable[[], object] | None:
        """The timeline's own way of one of the canvas's commands, while it has the focus."""
        timeline, desk, focus = self.timeline, self.desk, self._window.focusWidget()
        if timeline and desk and name in desk.commands:
            is_elsewhere = self.page and name not in self.page.commands
            if is_elsewhere or (focus and timeline.isAncestorOf(focus)):
                return lambda: self.act(lambda desk: desk.commands[name]())
        return None

    def act(self, run: Callable[["Desk"], object]) -> None:
        """Runs a command on the timeline in front. A drag that is under way is given up."""
        if desk := self.desk:
            desk.area.cancel()
            if (focus := self._window.focusWidget()) and not self._window.tabs.isAncestorOf(focus):
                desk.setFocus()  # or the next Space would be typed in the inspector
            run(desk)

    def open(self, path: Path) -> "OpenClip":
        """The one of a file. Raises `GraphError`."""
        from .open_clip import OpenClip

        document = self._window.project.open(path)
        if document.path not in self._open:
            clip = self._open[document.path] = OpenClip(self._window.project, document)
            clip.refused.connect(self._window.say)
        return self._open[document.path]

    def timeline_for(self, editor: GraphEditor) -> "Timeline":
        """That of a tab, for its page to lay out."""
        if editor not in self._timelines:
            from .timeline import Timeline

            self._timelines[editor] = Timeline(self._window, editor)
            editor.destroyed.connect(lambda: self._forget(editor))
        return self._timelines[editor]

    def show_editor(self, is_shown: bool) -> None:
        """Chooses between the timeline and the canvas, for the clip in front."""
        if editor := self.editor:
            if editor not in self._pages:
                from .page import ClipPage

                self._pages[editor] = ClipPage(self._window, editor)
            editor.show_page(self._pages[editor] if is_shown else None)

    def catch_up(self) -> None:
        """See `OpenClip.catch_up`."""
        for clip in list(self._open.values()):
            clip.catch_up()

    def close(self) -> None:
        """Ends the process."""
        if self._portraits:
            self._portraits.library.close()

    def _follow(self) -> None:
        if (editor := self.editor) is self._front:
            return
        self._front = editor
        if editor:
            self._soon.start()  # a tab that is only passed through starts nothing
        elif self.page and (other := self._window.tabs.editor):  # its kind has been changed
            other.show_page(None)

    def _arrive(self) -> None:
        if self.editor and self.editor not in self._pages:
            self.show_editor(True)

    def _forget(self, editor: GraphEditor) -> None:
        self._pages.pop(editor, None)
        del self._timelines[editor]

    def _forget_closed(self) -> None:
        documents, clips = self._window.project.documents, self._open.values()
        closed = [each for each in clips if documents.get(each.document.path) is not each.document]
        self._open = {each.document.path: each for each in clips if each not in closed}
        for clip in closed:
            clip.play(False)
            clip.deleteLater()
