"""The row under the timeline: the selected keys' time and value, and the clip's length."""

import functools
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QIcon, QPixmap
from PySide6.QtWidgets import QCheckBox, QColorDialog, QComboBox, QHBoxLayout, QWidget

from ....compiler.kinds.clip.keys import MAX_SECONDS
from ....compiler.kinds.clip.reading import TrackReading
from ....nodes.ports import Range
from ....runtime.clips.curves import Key, numbers
from ....runtime.maths import srgb_to_linear
from ...inspector.line import Line
from ...plain_text import Elided, label
from ...quick_pick import Pick, QuickPick
from ..scene.bar import button
from .fields import Number
from .looks import parts_of, shown_color, sprite
from .open_clip import OpenClip
from .revisions import Revision, chosen, retimed, span_of, value_of, with_interpolation, with_part

WAYS = ("step", "linear", "cubic")
_HEIGHT = 32
_SECONDS = Range(0, MAX_SECONDS)
_MOST_COMPARED = 2_000  # selected keys. With more, their values count as mixed


class KeyBar(QWidget):
    """A field is blank where the keys differ. Typing in it gives them all that value."""

    def __init__(
        self, clip: OpenClip, picker: QuickPick, choices: Callable[[str], Sequence[str]]
    ) -> None:
        super().__init__()
        self._clip, self._picker, self._choices = clip, picker, choices
        self.note = Elided()
        self.frame = Number("The frame of the first", self._move_to_frame, Range(0, 1e9), width=48)
        self.time = Number("The time of the first, in seconds", self._move_to, _SECONDS, width=58)
        self.parts = [self._part(index) for index in range(4)]
        self.names = [label() for _ in self.parts]
        self.swatch = button("", "Pick a colour", self._pick_color)
        self.flag = QCheckBox("visible")
        self.flag.clicked.connect(lambda is_on: self._set(value=is_on))
        self.text = Line()
        self.text.setFixedWidth(170)
        self.text.entered.connect(lambda text: self._set(value=text.strip()))
        self.browse = button("…", "Choose from the project", self._ask_for_text)
        self.fade = Number(
            "How long the one before takes to fade away, in seconds. Blank is the track's",
            lambda fade: self._set(fade=fade),
            _SECONDS,
            width=48,
            clear=lambda: self._set(fade=None),
        )
        self.way = QComboBox(placeholderText="mixed")
        self.way.setToolTip("How it goes on to the next key")
        for way in WAYS:
            self.way.addItem(QIcon(sprite(way, "#cfd4de", 2)), way)
        self.way.textActivated.connect(self.set_way)
        self.length = Number(
            "The clip's length in seconds. Blank is as far as the last key",
            functools.partial(clip.set_setting, "length"),
            _SECONDS,
            width=54,
            clear=lambda: clip.set_setting("length", None),
        )
        set_fps = functools.partial(clip.set_setting, "fps")
        self.fps = Number("Frames a second", set_fps, Range(1, 1000), width=40, is_whole=True)
        self._labels = {text: label(text, "dim") for text in ("Frame", "s", "fade")}
        self._lay_out()
        clip.changed.connect(self.refresh)
        clip.selected.connect(self.refresh)
        self.refresh()

    def set_way(self, way: str) -> None:
        """Gives the selected keys an interpolation."""
        clip = self._clip
        clip.revise("Set Interpolation", with_interpolation(clip.written, clip.selection, way))

    def refresh(self) -> None:
        """Shows the fields that suit the selection."""
        clip, selection = self._clip.reading, self._clip.selection
        count, span = sum(map(len, selection.values())), span_of(clip, selection)
        keys = list(chosen(clip, selection)) if count <= _MOST_COMPARED else []
        tracks = [clip.tracks[name] for name in selection]
        sort = _shared(each.channel and each.channel.sort for each in tracks)
        parts: Sequence[Any] = _shared(tuple(parts_of(each)) for each in tracks) or []
        curved = [(track, key) for track, _, key in keys if "interpolation" in track.settings]
        self._show_note(count)
        self.length.show_rounded(clip.length, 4)
        self.fps.show_rounded(clip.fps)
        if span:
            self.frame.show_rounded(span[0] * clip.fps, 1)
            self.time.show_rounded(span[0])
        values = [key.value for *_, key in keys]
        for index, (name, color) in enumerate(parts):
            self.names[index].setText(name.upper() or "Value")
            self.names[index].setStyleSheet(f"color: {color}")
            self.parts[index].show_rounded(_shared(numbers(each)[index] for each in values))
        if sort == "color" and values:
            (patch := QPixmap(16, 16)).fill(shown_color(values[0]))
            self.swatch.setIcon(patch)
        self.flag.setChecked(sort == "bool" and all(values))
        is_text = sort in ("model", "image", "camera", "event")
        self.text.show_text((is_text and _shared(values)) or "")
        self.fade.show_rounded(_shared(key.fade for *_, key in keys))
        way = _shared(key.interpolation or t.settings["interpolation"] for t, key in curved)
        self.way.setCurrentIndex(WAYS.index(way) if way else -1)
        shown: dict[Sequence[QWidget], object] = {
            (self._labels["Frame"], self.frame, self.time, self._labels["s"]): count,
            **{(self.names[n], self.parts[n]): n < len(parts) for n in range(4)},
            (self.swatch,): sort == "color",
            (self.flag,): sort == "bool",
            (self.text, self.browse): is_text,
            (self._labels["fade"], self.fade): sort in ("model", "image"),
            (self.way,): any("interpolation" in each.settings for each in tracks),
        }
        for widgets, is_shown in shown.items():
            for widget in widgets:
                widget.setVisible(bool(is_shown))

    def _show_note(self, count: int) -> None:
        clip = self._clip
        tracks = [clip.written.tracks[name] for name in clip.tracks] or clip.written.tracks.values()
        faults = [why for _, why in clip.written.faults] + clip.faults.get("", [])
        faults += [f"{each.node.name}: {why}" for each in tracks for _, why in each.faults[:1]]
        faults += [why for each in tracks for why in clip.faults.get(each.node.name, ())]
        if faults:
            self.note.show_text(faults[0], "error")
        else:
            hint = "Double-click: add a key     Ctrl+wheel: zoom time     Middle drag: pan"
            self.note.show_text(f"{count:,} keys" if count > 1 else "" if count else hint, "dim")

    def _lay_out(self) -> None:
        row, labels = QHBoxLayout(self), self._labels
        row.setContentsMargins(8, 3, 6, 3)
        row.setSpacing(4)
        self.setFixedHeight(_HEIGHT)  # whichever fields show
        values: list[QWidget] = [w for two in zip(self.names, self.parts, strict=True) for w in two]
        values += self.swatch, self.flag, self.text, self.browse, labels["fade"], self.fade
        for each in (labels["Frame"], self.frame, self.time, labels["s"], *values, self.way):
            row.addWidget(each)
        for each in (*self.names, self.note):
            each.setIndent(4)
        for each in (self.swatch, self.browse):
            each.setCheckable(False)
        for each in (self.flag, self.way):
            each.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        row.addWidget(self.note, 1)
        for each in (label("Length", "dim"), self.length, self.fps, label("fps", "dim")):
            row.addWidget(each)

    def _part(self, index: int) -> Number:
        def revision(number: float) -> Revision:
            return self._each(lambda key: key._replace(value=with_part(key.value, index, number)))

        field = Number("", lambda number: self._clip.revise("Set Value", revision(number)))
        field.dragged.connect(lambda number: self._clip.preview(revision(number)))
        field.cancelled.connect(lambda: self._clip.preview({}))
        return field

    def _each(self, change: Callable[[Key], Key]) -> Revision:
        tracks: dict[str, TrackReading] = self._clip.written.tracks
        return {
            name: {index: change(tracks[name].keys[index]) for index in indices}
            for name, indices in self._clip.selection.items()
        }

    def _set(self, **fields: Any) -> None:
        self._clip.revise("Set Value", self._each(lambda key: key._replace(**fields)))

    def _move_to_frame(self, frame: float) -> None:
        self._move_to(frame / self._clip.written.fps)

    def _move_to(self, time: float) -> None:
        clip = self._clip
        if span := span_of(clip.written, clip.selection):
            clip.revise("Move Keys", retimed(clip.written, clip.selection, time - span[0]))

    def _ask_for_text(self) -> None:
        track, *_ = next(chosen(self._clip.written, self._clip.selection))
        assert track.channel
        texts = dict.fromkeys([*self._choices(track.channel.sort), *(k.value for k in track.keys)])
        picks = [Pick(t or "none", "", functools.partial(self._set, value=t)) for t in texts]
        self._picker.open(f"Choose the key's {track.channel.sort}", picks)

    def _pick_color(self) -> None:
        def take(color: QColor) -> None:
            shown = color.redF(), color.greenF(), color.blueF()
            linear = [round(srgb_to_linear(each), 4) for each in shown]
            revision = self._each(lambda k: k._replace(value=value_of([*linear, *k.value[3:]])))
            self._clip.revise("Set Colour", revision)

        *_, first = next(chosen(self._clip.written, self._clip.selection))
        dialog = QColorDialog(shown_color(first.value), self)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.colorSelected.connect(take)
        dialog.open()


def _shared(values: Iterable[Any]) -> Any:
    """What all are, or None."""
    found = set(values)
    return found.pop() if len(found) == 1 else None
