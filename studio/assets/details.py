"""The Asset dock: the selected asset's picture, numbers, uses and import settings."""

import functools
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QGridLayout, QLabel, QScrollArea, QVBoxLayout, QWidget

from ...compiler.assets import Use
from ...compiler.finding import source_name
from ...graphs import EditError, GraphError
from ...runtime.assets.formats import MODEL_SUFFIXES
from ...runtime.assets.images import IMAGE_SUFFIXES
from ...runtime.assets.settings import settings_path
from ..inspector.form import Form
from ..inspector.line import Line
from ..inspector.rows import Entry as FormEntry
from ..inspector.rows import Key, Row
from ..inspector.widgets import Widgets
from ..plain_text import Elided, label
from .entries import Entry, Listing
from .facts import Facts
from .history import AssetHistory, content_of
from .library import Library
from .preview import Preview
from .rig_list import RigList
from .settings_edits import with_value
from .settings_rows import Keys, SettingsRows
from .sound_marks import SoundMarks
from .sound_view import SoundView
from .uses_list import UsesList
from .using import Using

MOST_AT_ONCE = 200  # assets whose settings or uses are shown together
_MARGIN, _LABEL_WIDTH = 10, 94


class Details(QWidget):
    """The picture stays in sight while the rest scrolls, so that a setting's effect is seen."""

    text_requested = Signal(object)  # the path of a settings file
    graph_requested = Signal(object, str)  # a model, and one of its materials

    def __init__(self, root: Path, library: Library, using: Using, history: AssetHistory) -> None:
        super().__init__(autoFillBackground=True)
        self._root, self._library, self._using, self._history = root, library, using, history
        self.entries: list[Entry] = []
        self.listing = Listing(root)
        self._material = ""
        self._as_toml: set[Key] = set()
        self.title, self.preview = Elided(), Preview(library)
        self.fault, self.used = label(look="error", wrap=True), label(look="heading", wrap=True)
        self.warning = label(look="warning", wrap=True)
        self.numbers: dict[str, QLabel] = {}
        self.sound = SoundView()
        self.rig, self.uses = RigList(), UsesList(root)
        self._widgets, self._page, self._table = Widgets(), QWidget(), QGridLayout()
        self.form = Form([], (), self._widgets, self._page)
        self._lay_out()
        library.learned.connect(self._follow_facts)
        self.rig.clip_chosen.connect(self._play)
        using.found.connect(self._show_uses)
        self._refresh()

    @property
    def paths(self) -> list[Path]:
        """Those of the selection."""
        return [each.path for each in self.entries]

    def show_entries(self, entries: list[Entry]) -> None:
        """Follows the selection. The settings are read again, even if that is the same."""
        if entries != self.entries:
            if (focus := self.form.focusWidget()) and focus.hasFocus():
                focus.clearFocus()  # which enters what is half typed
            self.entries, self._as_toml = entries, set()
            self.used.setText("Used by …")
            self.uses.show_uses([])
            self._ask(self.isVisible())
        self._refresh()

    def showEvent(self, event: QShowEvent) -> None:
        self._ask(True)

    def hideEvent(self, event: QHideEvent) -> None:
        self._ask(False)

    def _lay_out(self) -> None:
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.title.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.fault.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.used.setContentsMargins(0, 6, 0, 0)
        self._page.setMinimumWidth(1)  # or a long name would push the fields out of sight
        self._table.setColumnMinimumWidth(0, _LABEL_WIDTH)
        self._table.setColumnStretch(1, 1)
        self._table.setVerticalSpacing(3)
        top = QVBoxLayout()
        top.setContentsMargins(_MARGIN, 4, _MARGIN, 0)
        top.setSpacing(4)
        top.addWidget(self.fault)
        top.addWidget(self.warning)
        top.addLayout(self._table)
        top.addWidget(self.rig)
        top.addWidget(self.used)
        top.addWidget(self.uses)
        self._column = QVBoxLayout(self._page)
        self._column.setContentsMargins(0, 0, 0, 0)
        self._column.setSpacing(0)
        self._column.addLayout(top)
        self._column.addWidget(self.form, 1)
        self._scroll = QScrollArea(widgetResizable=True)
        self._scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._scroll.setWidget(self._page)
        whole = QVBoxLayout(self)
        whole.setContentsMargins(0, 0, 0, 0)
        heading = QVBoxLayout()
        heading.setContentsMargins(_MARGIN, 6, _MARGIN, 0)
        heading.addWidget(self.title)
        whole.addLayout(heading)
        whole.addWidget(self.preview)
        whole.addWidget(self.sound)
        whole.addWidget(self._scroll, 1)

    def _ask(self, is_seen: bool) -> None:
        entries = self.entries if is_seen and len(self.entries) <= MOST_AT_ONCE else []
        self._library.want("details", [each.path for each in entries[:1] if each.is_file])
        self._using.follow([each.path for each in entries])

    def _follow_facts(self, path: Path) -> None:
        if [path] == self.paths:
            self._refresh()

    def _refresh(self) -> None:
        count = len(self.entries)
        entry = self.entries[0] if count == 1 else None
        facts = self._library.facts.get(entry.path) if entry else None
        title = entry.path.name if entry else f"{count:,} selected"
        self.title.show_text(title if count else "Select an asset.", "heading" if count else "dim")
        self.preview.show_entry(entry)
        fault = facts.fault if facts else ""
        is_former = fault and facts and facts.picture
        self.fault.setText(fault + "\nThe picture is of the last good version." * bool(is_former))
        self.fault.setVisible(bool(fault))
        self.warning.setText("\n".join(facts.lacks[:5]) if facts and not fault else "")
        self.warning.setVisible(bool(self.warning.text()))
        self.used.setVisible(0 < count <= MOST_AT_ONCE)
        self._show_numbers(facts.rows() if facts else {})
        self.rig.show_facts(facts or Facts())
        self.rig.mark(self.preview.clip)
        path = entry.path if entry and entry.kind in ("sound", "video") else None
        marks = SoundMarks(path, facts, self._write) if path and facts and facts.band else None
        self.sound.show_sound(path, facts or Facts(), marks)
        rows = marks and marks.rows(self.text_requested.emit, lambda: self.sound.strip.start)
        self._show_rows(list(rows or self._rows(facts or Facts())))

    def _play(self, clip: str) -> None:
        self.preview.play(None if clip == self.preview.clip else clip)
        self.rig.mark(self.preview.clip)

    def _show_numbers(self, rows: dict[str, str]) -> None:
        if list(rows) != list(self.numbers):
            while (item := self._table.takeAt(0)) and (widget := item.widget()):
                widget.hide()
                widget.deleteLater()
            self.numbers = {name: label(wrap=True) for name in rows}
            for index, (name, value) in enumerate(self.numbers.items()):
                self._table.addWidget(label(name, "dim"), index, 0, Qt.AlignmentFlag.AlignTop)
                self._table.addWidget(value, index, 1)
        for name, text in rows.items():
            self.numbers[name].setText(text)

    def _show_uses(self, paths: list[Path], uses: list[Use]) -> None:
        if paths == self.paths:
            count = f"Used in {len(uses):,} place{'s' * (len(uses) > 1)}" if uses else "Not used"
            self.used.setText(self._using.fault or count)
            self.uses.show_uses(uses)

    def _rows(self, facts: Facts) -> list[Row]:
        paths = self.paths if len(self.entries) <= MOST_AT_ONCE else []
        suffixes = {path.suffix.lower() for path in paths}
        if not paths or not any(suffixes <= {*each} for each in (MODEL_SUFFIXES, IMAGE_SUFFIXES)):
            return []
        rows = SettingsRows(self._root, paths, self._write, self._files, self.text_requested.emit)
        if len(paths) > 1 or self.entries[0].kind != "model":
            are_models = suffixes <= {*MODEL_SUFFIXES}
            return [*rows.general(has_clips=True), *(rows.detail() if are_models else ())]
        detail = rows.detail(len(facts.levels), self.preview.level, self._show_level)
        as_graph = functools.partial(self.graph_requested.emit, paths[0])
        materials = rows.materials(facts.materials, self._material, self._choose, as_graph)
        return [*rows.general(has_clips=bool(facts.clips)), *detail, *materials]

    def _show_rows(self, rows: list[Row]) -> None:
        old = self.form
        if old.can_show(rows, self._as_toml):
            old.show_values(rows)
            return
        focus = self.window().focusWidget()
        focused = next((k for k, f in old.fields.items() if focus and f.isAncestorOf(focus)), None)
        typing = focus.typing() if isinstance(focus, Line) else None
        old.blockSignals(True)
        if focus and old.isAncestorOf(focus):
            self.setFocus()  # so that Undo still acts here
        form = self.form = Form(rows, self._as_toml, self._widgets, self._page)
        self._column.replaceWidget(old, form)
        old.hide()
        old.deleteLater()
        form.show()
        form.edited.connect(self._enter)
        form.cancelled.connect(self._refresh)
        form.toml_requested.connect(self._type_as_toml)
        if focused in form.fields:
            form.fields[focused].setFocus()
            if typing and isinstance(line := form.focusWidget(), Line):
                line.resume(typing)  # facts come when they will, also in mid-word

    def _enter(self, entry: FormEntry, value: Any) -> None:
        entry.write(value)

    def _write(self, keys: Keys, value: Any) -> None:
        subject = self.paths[0].name if len(self.paths) == 1 else f"{len(self.paths)} assets"
        step = f"{'Reset' if value is None else 'Set'} {keys[-1]} of {subject}"
        try:
            before = {path: content_of(path) for path in map(settings_path, self.paths)}
            after = {path: with_value(content, keys, value) for path, content in before.items()}
            self._history.rewrite(step, before, after)
        except (EditError, GraphError) as error:
            if keys in self.form.fields:
                self.form.refuse(keys, str(error))
            else:
                self._history.refused.emit(f"Can't change the settings of {subject}", error)
        else:
            self._refresh()

    def _choose(self, material: str) -> None:
        self._material = material
        self._refresh()

    def _show_level(self, level: int) -> None:
        self.preview.show_level(level)
        self._refresh()

    def _type_as_toml(self, key: Key) -> None:
        self._as_toml.add(key)
        self._refresh()

    def _files(self, suffixes: tuple[str, ...]) -> list[str]:
        suited = (each.path for each in self.listing.entries if each.words.endswith(suffixes))
        return [source_name(path, self._root) for path in suited]
