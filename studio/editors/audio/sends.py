"""The audition's form: what goes to each bus, and the graph's inputs."""

import functools
from collections.abc import Iterator
from typing import Annotated, Any

from ....nodes import Asset, Range, Unit
from ....nodes.ports import Port, port_of
from ....runtime.assets.media_suffixes import SOUND_SUFFIXES
from ...bench.forms import LiveForm
from ...bench.planning import as_plain
from ...diagram.values import default_of
from ...inspector.names import _files
from ...inspector.rows import Action, Entry, Heading, Row
from .audition import TEST_LEVEL, Audition, Send
from .scales import HIGHEST, INPUT, LOWEST, PULSES, SIGNALS, SILENCE, SINE

_SOUND = Annotated[str, Asset(*SOUND_SUFFIXES), "A test signal, or a file to loop. Drop one here."]
_LEVEL = Annotated[float, Range(-60, 12), Unit("dB"), "A tone's peak, or a gain on a file."]
_PITCH = Annotated[float, Range(LOWEST, HIGHEST), Unit("Hz")]


class SendsForm(LiveForm):
    """What is set here is only the audition's. No file changes."""

    def __init__(self, audition: Audition) -> None:
        super().__init__()
        self._audition = audition

    def refresh(self) -> None:
        """Follows the graph."""
        self.show_rows(list(self._rows()))

    def _rows(self) -> Iterator[Row]:
        audition = self._audition
        if audition.inputs:
            yield Heading("Inputs", (Action("Reset All Values", self._reset, "restart"),))
        for name, port in audition.inputs.items():
            value, write = audition.values.get(name, default_of(port)), self._set
            is_set = name in audition.values
            yield Entry(
                ("values", name), name, port, (value,), functools.partial(write, port), is_set
            )
        if audition.buses:
            yield Heading("Play into")
        for bus in audition.buses:
            send = audition.sends.get(bus, Send())
            yield self._entry(bus, "sound", bus.removeprefix(INPUT), _SOUND)
            if send.sound != SILENCE:
                yield self._entry(bus, "decibels", "    level (dB)", _LEVEL)
            if send.sound in (SINE, PULSES):
                yield self._entry(bus, "hertz", "    pitch (Hz)", _PITCH)

    def _entry(self, bus: str, field: str, title: str, annotation: Any) -> Entry:
        port = port_of(field, annotation, getattr(Send(), field))
        value = getattr(self._audition.sends.get(bus, Send()), field)
        write = functools.partial(self._send, bus, port)
        names = self.sounds if field == "sound" else None
        return Entry(("sends", bus, field), title, port, (value,), write, names=names)

    def sounds(self) -> list[str]:
        """All that can be sent."""
        editor = self._audition.editor
        return [*SIGNALS, *(_files(editor, SOUND_SUFFIXES) if editor else ())]

    def _send(self, bus: str, port: Port, value: Any) -> None:
        old = self._audition.sends.get(bus, Send())
        value = getattr(Send(), port.name) if value in (None, "") else value
        if port.name != "sound":
            new = old._replace(**{port.name: as_plain(value, port)})
        elif value not in self.sounds():
            raise ValueError(f"choose a sound of the project, or one of {', '.join(SIGNALS)}.")
        elif (value in SIGNALS) == (old.sound in SIGNALS):
            new = old._replace(sound=value)
        else:  # a test signal at a file's gain would be at full scale
            new = old._replace(sound=value, decibels=TEST_LEVEL * (value in SIGNALS) + 0.0)
        self._audition.sends[bus] = new
        self._audition.wake()

    def _set(self, port: Port, value: Any) -> None:
        if value is None:
            self._audition.values.pop(port.name, None)
        else:
            self._audition.values[port.name] = as_plain(value, port)
        self._audition.wake()

    def _reset(self) -> None:
        self._audition.values.clear()
        self._audition.wake()
