"""A sound's marks and loop start, as its import settings have them: their edits, and their rows."""

import functools
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Annotated, Any

from ...nodes import Range, Unit
from ...nodes.ports import port_of
from ...runtime.assets.settings import settings_path
from ..inspector.rows import Action, Entry, Heading, Note, Row
from .facts import Facts
from .settings_rows import Keys, _read

MOST_ROWS = 60  # of times. The waveform has the rest
_NEW = "mark"
_EVENT = port_of("event", Annotated[str, "What is sent at each of its times."], "")


class SoundMarks:
    """It is made afresh after each edit. `write` takes the keys of a setting, and its value."""

    def __init__(self, path: Path, facts: Facts, write: Callable[[Keys, Any], object]) -> None:
        self._file, self._write, self._length = _read(settings_path(path)), write, facts.seconds
        self._path = path
        self.times = {name: list(times) for name, times in self._file.settings.marks.items()}
        written = self._file.settings.loop_start
        self.has_loop_start = written is not None
        self.loop_start = facts.loop_start if written is None else written

    def add(self, seconds: float, name: str = "") -> None:
        """With no name, it gets a new one."""
        fresh = (_NEW + f"_{count}" * (count > 1) for count in range(1, len(self.times) + 2))
        name = name or next(each for each in fresh if each not in self.times)
        self._put(name, [*self.times.get(name, ()), seconds])

    def move(self, name: str, index: int, seconds: float | None) -> None:
        """None removes it."""
        times = list(self.times[name])
        times[index : index + 1] = [] if seconds is None else [seconds]
        self._put(name, times)

    def rename(self, old: str, new: str | None) -> None:
        """To a name that is taken, it joins the two."""
        if (new := (new or "").strip()) and new != old:
            joined: dict[str, list[float]] = {}
            for name, times in self.times.items():
                joined.setdefault(new if name == old else name, []).extend(times)
            self._write(("marks",), {name: _written(times) for name, times in joined.items()})

    def start_loop(self, seconds: float | None) -> None:
        """None gives it back to the file."""
        self._write(("loop_start",), None if seconds is None else round(seconds, 5))

    def rows(
        self, edit_text: Callable[[Path], object], cursor: Callable[[], float]
    ) -> Iterator[Row]:
        """`cursor` gives the time for a new mark."""
        file = settings_path(self._path)
        as_text = Action("Edit as text", lambda: edit_text(file), "settings")
        yield Heading("Import settings", (as_text,) * file.exists())
        for fault in self._file.faults[:3]:
            yield Note(f"Line {fault.line}: {fault.message}", fault.severity)
        time = port_of("time", Annotated[float, Range(0, self._length), Unit("s")], 0.0)
        reset = (Action("Reset", functools.partial(self.start_loop, None)),)
        value, is_written = (self.loop_start,), self.has_loop_start
        yield Entry(("loop_start",), "loop start", time, value, self.start_loop, is_written, reset)
        yield Heading(
            "Marks", (Action("Add a mark at the cursor", lambda: self.add(cursor()), "add"),)
        )
        left = MOST_ROWS
        for name, times in self.times.items():
            if left <= 0:
                yield Note("The rest are on the waveform, and in the text.")
                break
            more = Action("Add a Time at the Cursor", lambda name=name: self.add(cursor(), name))
            actions = more, Action("Remove", functools.partial(self._put, name, []))
            rename = functools.partial(self.rename, name)
            yield Entry(("marks", name), "event", _EVENT, (name,), rename, actions=actions)
            for index, seconds in enumerate(times[:left]):
                move = functools.partial(self.move, name, index)
                remove = (Action("Remove", functools.partial(move, None)),)
                yield Entry(
                    ("marks", name, index), "    at", time, (seconds,), move, actions=remove
                )
            left -= len(times)

    def _put(self, name: str, times: list[float]) -> None:
        self._write(("marks", name), _written(times) if times else None)


def _written(times: list[float]) -> float | list[float]:
    times = sorted({round(float(each), 5) for each in times})
    return times[0] if len(times) == 1 else times
