"""A clip while it is edited: what the timeline and the 3D view show, and how they change it."""

import time as clock
from collections.abc import Callable, Collection, Mapping
from typing import Any

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtGui import QGuiApplication

from ....compiler.kinds.clip.reading import ClipReading, TrackReading, read_clip, read_track
from ....graphs import Document, EditError, GraphError, Node
from ....graphs.edits import Edit
from ...open_project import OpenProject
from .addresses import Address, address_of
from .revisions import Changed, Revision, Selection, index_at, keyed, on_frame, revised, tidy_time
from .writing import edit_tracks, write_keys

_FRAME_MS = 16
# Compiling a clip of this many characters is felt, so it waits for a pause in editing.
_LONG, _PAUSE_MS = 100_000, 2_000
_TRACK_ORDER = ("type", "bypass", "interpolation", "keys")

Changer = Callable[[TrackReading], Changed]


class OpenClip(QObject):
    """`reading` is what to show: the file's, or what a drag in progress would leave.

    Each method that changes the clip is one step of undo, and says whether it could be made.
    """

    changed = Signal()  # `reading`
    seeked = Signal()  # `time`
    selected = Signal()  # `selection`, `tracks` or `faults`
    switched = Signal()  # `is_playing` or `auto_key`
    auto_key_changed = Signal()
    picked = Signal(object)  # the `Address` of a row that was clicked
    edited = Signal()  # the document has a new text
    refused = Signal(str)

    def __init__(self, project: OpenProject, document: Document) -> None:
        super().__init__(project)
        self.project, self.document = project, document
        self.time = 0.0  # the playhead, in seconds
        self.auto_key = False  # whether moving a thing in the view keys it
        self.selection: Selection = {}  # in `reading`
        self.tracks: list[str] = []  # the chosen rows
        self.written = self.reading = ClipReading({})
        self.faults: dict[str, list[str]] = {}  # the compiler's, by track
        self._graph: object = None
        self._selection: Selection = {}  # in `written`
        self._selections: dict[int, Selection] = {}  # by the hash of a text, for undo and redo
        self._text = 0
        self._player = QTimer(self, interval=_FRAME_MS, timerType=Qt.TimerType.PreciseTimer)
        self._player.timeout.connect(self._advance)
        self._last_shown = 0.0
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self._compile_if_idle)
        self.seeked.connect(self._put_off)
        self.changed.connect(self._put_off)
        self._follow()
        project.changed.connect(self._follow)
        project.settled.connect(self._take_faults)

    @property
    def is_playing(self) -> bool:
        """Whether the playhead moves by itself."""
        return self._player.isActive()

    def seek(self, time: float) -> None:
        """Moves the playhead."""
        if (time := tidy_time(time, self.reading.fps)) != self.time:
            self.time = time
            self.seeked.emit()

    def play(self, is_on: bool = True) -> None:
        """From the playhead, or from the start if that is at the end. It stops on a frame."""
        if is_on and self.written.length > 0:
            self.seek(0 if self.time >= self.written.length else self.time)
            self._last_shown = clock.monotonic()
            self._player.start()
        elif self.is_playing:
            self._player.stop()
            self.seek(min(on_frame(self.time, self.reading.fps), self.written.length))
        self.switched.emit()

    def set_auto_key(self, is_on: bool) -> None:
        """Says whether moving a thing in the view keys it."""
        self.auto_key = is_on
        self.switched.emit()
        self.auto_key_changed.emit()

    def select(self, selection: Selection, tracks: Collection[str] | None = None) -> None:
        """Selects these keys alone, and these rows if any are given."""
        self.selection = self._selection = {n: each for n, each in selection.items() if each}
        self.tracks = self.tracks if tracks is None else list(tracks)
        self.selected.emit()

    def track_at(self, address: Address) -> TrackReading | None:
        """The track that changes something, if there is one. One that is bypassed comes last."""
        found = [each for each in self.written.tracks.values() if address_of(each) == address]
        return min(found, key=lambda each: each.node.bypass, default=None)

    def set_key(self, address: Address, time: float, value: Any) -> bool:
        """Keys one value, which is in the file's units: degrees, and linear colours."""
        return self.set_keys({address: value}, time)

    def set_keys(
        self, values: Mapping[Address, Any], time: float | None = None, label: str = "Set Key"
    ) -> bool:
        """Keys some values at a time, or at the playhead. It adds the tracks that are missing."""
        at = tidy_time(self.time if time is None else time, self.written.fps)
        changers = {a: lambda t, value=value: keyed(t, at, value) for a, value in values.items()}
        return self.change_at(label, changers)

    def change_at(
        self,
        label: str,
        changers: Mapping[Address, Changer],
        settings: Mapping[Address, Mapping[str, Any]] | None = None,
    ) -> bool:
        """Changes tracks' keys. A missing track is added, with its `settings` if it has any."""
        known = {a: track for a in changers if (track := self.track_at(a))}
        if len(known) == len(changers):
            return self.revise(label, {t.node.name: changers[a](t) for a, t in known.items()})
        tracks, revision = dict(self.written.tracks), dict[str, Changed]()

        def change(edit: Edit) -> None:
            for address, changer in changers.items():
                if not (track := known.get(address)):
                    track = _add_track(edit, address, (settings or {}).get(address))
                tracks[track.node.name], revision[track.node.name] = track, changer(track)
                write_keys(edit, track, revision[track.node.name])
            edit.settle(tracks.keys() - self.written.tracks.keys())

        def selection() -> Selection:
            return revised(ClipReading(tracks), self._selection, revision)[1]

        return self._step(lambda: self._edit(label, change), selection)

    def preview(self, revision: Revision) -> None:
        """Shows a change that isn't written yet. An empty one shows the file again."""
        self.reading, self.selection = revised(self.written, self._selection, revision)
        self.changed.emit()

    def revise(self, label: str, revision: Revision) -> bool:
        """Writes a change to the keys of `written`."""
        clip, revision = self.written, {name: each for name, each in revision.items() if each}

        def change(edit: Edit) -> None:
            for name, changed in revision.items():
                write_keys(edit, clip.tracks[name], changed)

        return self._step(
            lambda: revision and edit_tracks(self.document, label, revision, change),
            lambda: revised(clip, self._selection, revision)[1],
        )

    def apply(self, label: str, change: Callable[[Edit], object]) -> bool:
        """Makes any other change."""
        return self._step(lambda: self._edit(label, change))

    def set_setting(self, name: str, value: Any) -> bool:
        """Writes one of the clip's own keys, such as `length`, or with None takes it out."""
        return self.apply(
            f"Set {name.capitalize()}",
            lambda e: e.unset((name,)) if value is None else e.set((name,), value),
        )

    def toggle_bypass(self, names: Collection[str]) -> bool:
        """Bypasses some tracks, or brings them back if all are bypassed."""
        are_off = all(self.written.tracks[name].node.bypass for name in names)

        def change(edit: Edit) -> None:
            for location in (("nodes", name, "bypass") for name in names):
                edit.unset(location) if are_off else edit.set(location, True, _TRACK_ORDER)

        return self.apply("Bypass", change)

    def travel(self, *, is_undo: bool) -> None:
        """Undoes or redoes a step."""
        document, history = self.document, self.project.history
        if document.undo_link if is_undo else document.redo_link:
            (history.undo if is_undo else history.redo)(document)
        else:
            self._step(document.undo if is_undo else document.redo)

    def retract(self) -> None:
        """Takes back the step that has just been made, as if it had never been."""
        self._step(self.document.retract)

    def catch_up(self) -> None:
        """Compiles now what was waiting for a pause."""
        if self.project.workspace.texts.get(self.document.path) != self.document.text:
            self.project.recompile()

    def _edit(self, label: str, change: Callable[[Edit], object]) -> None:
        with self.document.edit(label) as edit:
            change(edit)

    def _step(
        self, write: Callable[[], object], selection: Callable[[], Selection] | None = None
    ) -> bool:
        before = self.document.graph
        try:
            write()
        except (EditError, GraphError) as error:
            self.preview({})
            self.refused.emit(str(error))
            return False
        if self.document.graph is before:
            self.preview({})
        else:
            self._follow(selection and selection())
            is_long = len(self.document.text) > _LONG
            self._pause.start() if is_long else self.project.recompile()
        return True

    def _put_off(self) -> None:
        if self._pause.isActive():
            self._pause.start()

    def _compile_if_idle(self) -> None:
        if self.is_playing or QGuiApplication.mouseButtons():
            self._pause.start()
        else:
            self.catch_up()

    def _take_faults(self) -> None:
        faults: dict[str, list[str]] = {}
        for fault in self.project.problems_in(self.document.path):
            if fault.severity == "error":
                faults.setdefault(fault.node or "", []).append(fault.message)
        if faults != self.faults:
            self.faults = faults
            self.selected.emit()

    def _follow(self, selection: Selection | None = None) -> None:
        if (graph := self.document.graph) is self._graph:
            return
        before, self._graph = self.written, graph
        self.written = self.reading = clip = read_clip(graph, self._read)
        self._selections[self._text], self._text = self._selection, hash(self.document.text)
        if selection is None:
            selection = self._selections.get(self._text) or _same_times(
                before, self._selection, clip
            )
        kept = {
            name: frozenset(index for index in indices if index < len(clip.tracks[name].keys))
            for name, indices in selection.items()
        }
        self.selection = self._selection = {name: each for name, each in kept.items() if each}
        self.tracks = [name for name in self.tracks if name in clip.tracks]
        self.changed.emit()
        self.selected.emit()
        self.edited.emit()

    def _read(self, node: Node) -> TrackReading:
        known = self.written.tracks.get(node.name)
        # Python holds 1 and true to be equal, and only the reader can tell them apart.
        is_sound = known and known.channel and known.channel.sort != "bool" and not known.faults
        return known if known and is_sound and known.node == node else read_track(node)

    def _advance(self) -> None:
        now, clip = clock.monotonic(), self.written
        time, self._last_shown = self.time + now - self._last_shown, now
        if time >= clip.length and not (clip.loop and clip.length):
            self._player.stop()
            self.switched.emit()
            time = clip.length
        self.time = time % clip.length if self.is_playing else time
        self.seeked.emit()


def _add_track(edit: Edit, address: Address, settings: Mapping[str, Any] | None) -> TrackReading:
    if settings is None:
        settings = {"interpolation": "cubic"} if address.channel().components else {}
    name, ports = edit.free_name(address.node_name()), {**address.ports(), **settings}
    edit.append_node(name, {"type": address.type, **ports})
    return read_track(Node(name, address.type, ports))


def _same_times(before: ClipReading, selection: Selection, after: ClipReading) -> Selection:
    """The keys that are where the selected ones were."""
    found = {}
    for name in selection.keys() & after.tracks.keys():
        times = (before.tracks[name].keys[index].at for index in selection[name])
        indices = (index_at(after.tracks[name], time) for time in times)
        found[name] = frozenset(index for index in indices if index is not None)
    return found
