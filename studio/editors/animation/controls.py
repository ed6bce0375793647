"""What game logic and the world would give the graph: motions, inputs, variables and targets."""

import functools
from collections.abc import Iterator
from typing import Any

from ....nodes.port_types import VEC3
from ....nodes.ports import Port
from ...bench.forms import LiveForm
from ...bench.planning import as_plain
from ...diagram.values import default_of
from ...inspector.rows import Action, Buttons, Entry, Heading, Note, Row
from ...theme import SELECTION
from .preview import Preview

_VELOCITY = Port("velocity", VEC3, doc="The character's own, in m/s. Z is ahead.")
_PLAYING = f"background: {SELECTION}"


class Controls(LiveForm):
    """A value here is only the preview's. The file doesn't change."""

    def __init__(self, preview: Preview) -> None:
        super().__init__()
        self._preview = preview
        self.setMinimumWidth(240)

    def refresh(self) -> None:
        """Follows the graph, and marks the motions that are playing."""
        self.show_rows(list(self._rows()))
        live = self._preview.live
        playing = live.weights.playing if live and live.weights else ()
        for motion in self._preview.take.motions:
            button, look = self.form.buttons[motion], _PLAYING * (motion in playing)
            if button.styleSheet() != look:
                button.setStyleSheet(look)

    def _rows(self) -> Iterator[Row]:
        preview, take = self._preview, self._preview.take
        if take.motions:
            yield Heading("Motions")
            yield Buttons(
                tuple(Action(m, functools.partial(preview.play, m)) for m in take.motions)
            )
        reset = (Action("Reset All Values", self._reset, "restart"),)
        for title, ports in (("Inputs", take.inputs), ("Variables", take.variables)):
            if ports:
                yield Heading(title, reset)
                reset = ()
            for name, port in ports.items():
                value = take.values.get(name, default_of(port))
                write = functools.partial(self._set, port)
                yield Entry(("values", name), name, port, (value,), write, name in take.values)
        objects = preview.answer.get("objects", {})
        if (senses := preview.answer.get("senses_velocity")) or objects:
            yield Heading("World", reset)
        if senses:
            yield Entry(("velocity",), "velocity", _VELOCITY, (take.velocity,), self._move)
        for path, position in objects.items():
            port = Port(path, VEC3, doc="Where it is, from the character. Z is ahead.")
            write = functools.partial(self._place, port)
            yield Entry(("objects", path), path, port, (take.objects.get(path, position),), write)
        if take.load and not (take.motions or take.inputs or take.variables or senses or objects):
            yield Note("Its motions, inputs and variables will be here, to try.")

    def _set(self, port: Port, value: Any) -> None:
        if value is None:
            self._preview.take.values.pop(port.name, None)
        else:
            self._preview.take.values[port.name] = as_plain(value, port)
        self._let_go()

    def _place(self, port: Port, position: Any) -> None:
        self._preview.take.objects[port.name] = as_plain(position, port)
        self._let_go()

    def _move(self, velocity: Any) -> None:
        self._preview.take.velocity = as_plain(velocity, _VELOCITY)
        self._let_go()

    def _reset(self) -> None:
        take = self._preview.take
        take.values.clear()
        take.objects.clear()
        take.velocity = [0.0, 0.0, 0.0]
        self._let_go()

    def _let_go(self) -> None:
        """A blend that is held wouldn't show what the change does."""
        self._preview.take.points.clear()
        self._preview.wake()
