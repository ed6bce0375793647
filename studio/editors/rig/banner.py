"""The strip over the 3D view that says where edits go, when that isn't just the scene."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QHBoxLayout, QPushButton, QSizePolicy

from ....compiler.finding import stem_of
from ...plain_text import label, tooltip
from .posing import Posing
from .recorder import Recorder, listed

KEYING, RECORDING, BONES, TRYING = "#7a5a17", "#9c2b33", "#1f6273", "#3d424e"


class Notice(NamedTuple):
    """No text means no strip."""

    text: str = ""
    color: str = ""
    buttons: tuple[tuple[str, Callable[[], object]], ...] = ()


class Banner(QFrame):
    """It keeps to one line, and lies over the view, so that nothing jumps as it comes and goes."""

    def __init__(self, posing: Posing, recorder: Recorder | None) -> None:
        super().__init__(posing.view)
        self._posing, self._recorder, self.notice = posing, recorder, Notice()
        self.text, self.buttons = label(), [QPushButton(), QPushButton()]
        self.text.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        row = QHBoxLayout(self)
        row.setContentsMargins(8, 2, 3, 2)
        row.addWidget(self.text, 1)
        for number, button in enumerate(self.buttons):
            button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            button.setFixedHeight(20)
            button.clicked.connect(lambda _=False, n=number: self.notice.buttons[n][1]())
            row.addWidget(button)
        self.hide()
        posing.changed.connect(self.follow)
        if recorder:
            recorder.changed.connect(self.follow)

    def follow(self) -> None:
        """Says what holds now, and gives the view a border of the same colour."""
        former, notice = self.notice, self._notice()
        self.notice = notice
        if notice.color != former.color:
            self.setStyleSheet(
                f"Banner {{ background: {notice.color or 'none'} }} QLabel {{ color: white }}"
                "QPushButton { background: #50000000; padding: 0 10px }"
                "QPushButton:hover { background: #90000000 }"
            )
            self._posing.view.show_border(notice.color)
        self.text.setText(notice.text)
        self.setToolTip(tooltip(notice.text))
        for number, button in enumerate(self.buttons):
            button.setVisible(number < len(notice.buttons))
            button.setText(notice.buttons[number][0] if number < len(notice.buttons) else "")
        self.setVisible(bool(notice.text))

    def _notice(self) -> Notice:
        posing, recorder = self._posing, self._recorder
        keying, bones, armature = posing.keying, posing.bones, posing.armature
        if recorder and recorder.is_on:
            count, left_out = len(recorder.macro.steps), recorder.macro.left_out
            text = f"● Recording a macro: {count} edit{'s' * (count != 1)}."
            text += f" It can't record {listed(left_out)}." * bool(left_out)
            return Notice(text, RECORDING, (("Stop", recorder.stop), ("Discard", recorder.discard)))
        if bones.is_on and armature:
            text = f"Editing the bones of {armature.file.name}, for every scene."
            if bones.is_adding:
                end = "starts" if bones.start(armature) is None else "ends"
                text = f"Click where the bone {end}. Escape stops."
            return Notice(text, BONES, (("Done", lambda: posing.edit_bones(False)),))
        drop = "Drop", lambda: keying.hold({})
        if not (clip := keying.clip):
            text = "This pose isn't saved. Open a clip to key it (Ctrl+T)."
            return Notice(text, TRYING, (drop,)) if keying.held else Notice()
        name, count = stem_of(clip.document.path), len(keying.held)
        key = "Key (P)", posing.key_selection
        if count:
            text = f"◆ {count} change{'s' * (count > 1)} not keyed into {name} yet."
            return Notice(text, KEYING, (key, drop))
        text = f"● Auto-keying into {name}" if clip.auto_key else f"◆ Posing for {name}"
        text += f", which is played on {clip.reading.object}" * bool(clip.reading.object)
        lacks = list(dict.fromkeys(keying.sample(posing.scene.arrangement).lacks))
        if lacks and posing.scene.arrangement.survey.poses:
            text += f". There is no {listed(lacks)} here."
        else:
            text += f". {posing.scene.advice or 'The scene stays as it is.'}"
        return Notice(text, RECORDING if clip.auto_key else KEYING, (key,))
