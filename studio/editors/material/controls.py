"""The material's inputs, to be tried as an object would set them."""

import functools
from collections.abc import Iterator
from typing import Any

from ....nodes.port_types import STR
from ....nodes.ports import Port
from ....nodes.shaders import TEXTURE
from ....runtime.assets.images import IMAGE_SUFFIXES
from ...diagram.changes import Changes
from ...diagram.model import End
from ...inspector.form_area import FormArea
from ...inspector.names import names_for
from ...inspector.rows import Action, Buttons, Entry, Heading, Note, Part, Row
from ...inspector.widgets import Widgets
from .live import Live


class Controls(FormArea):
    """A value here is only the preview's, until it is made the default."""

    def __init__(self, live: Live) -> None:
        super().__init__(Widgets())
        self._live = live
        self._before_drag: dict[str, Any] | None = None

    def refresh(self) -> None:
        """Follows the graph."""
        rows = list(self._rows())
        if self.form.can_show(rows, ()):
            if self._before_drag is None:
                self.form.show_values(rows)
            return
        form = self.replace(rows)
        form.edited.connect(lambda entry, value: entry.write(value))
        form.dragged.connect(self._drag)
        form.cancelled.connect(self._cancel)

    def _rows(self) -> Iterator[Row]:
        editor, tried = self._live.editor, self._live.tried
        box = editor.diagram.boxes.get("inputs") if editor else None
        sockets = [each for each in box.sockets if each.port] if box else []
        yield Heading("Try its inputs")
        if not (editor and sockets):
            yield Note("It has none. An input is a value that each object can have its own of.")
            return
        for socket in sockets:
            assert socket.port
            name, port = socket.label, socket.port
            value, write = tried.get(name, socket.held), functools.partial(self._set, name)
            if port.type == TEXTURE:  # an object chooses the file, and not how it is read
                port = Port(name, STR, doc=port.doc, asset=tuple(IMAGE_SUFFIXES))
                value = value.get("path", "") if isinstance(value, dict) else value
            names = names_for(editor, port)
            yield Entry((name,), name, port, (value,), write, name in tried, names=names)
        yield Buttons((Action("Reset", self._reset), Action("Make Default", self._keep)))

    def _default(self, name: str) -> Any:
        assert self._live.editor
        return self._live.editor.diagram.socket(End("inputs", True, "data", (name,))).held

    def _try(self, name: str, value: Any) -> None:
        tried, default = self._live.tried, self._default(name)
        if isinstance(default, dict):
            value = Part("path", value or None)
        tried[name] = value.put_in(tried.get(name, default)) if isinstance(value, Part) else value
        if tried[name] in (None, default):
            del tried[name]
        self._live.painter.wake()

    def _drag(self, entry: Entry, value: Any) -> None:
        if self._before_drag is None:
            self._before_drag = dict(self._live.tried)
        self._try(entry.label, value)

    def _set(self, name: str, value: Any) -> None:
        self._before_drag = None
        self._try(name, value)
        self.refresh()

    def _cancel(self) -> None:
        self._reset(self._before_drag if self._before_drag is not None else dict(self._live.tried))

    def _reset(self, values: dict[str, Any] | None = None) -> None:
        self._before_drag = None
        self._live.tried.clear()
        self._live.tried.update(values or {})
        self._live.painter.wake()
        self.refresh()

    def _keep(self) -> None:
        editor, tried = self._live.editor, self._live.tried
        assert editor

        def change(changes: Changes) -> None:
            for name in tried.keys() & editor.document.graph.inputs.keys():
                changes.set_value(End("inputs", True, "data", (name,)), tried[name])

        if editor.apply("Set Defaults", change):
            self._reset()
