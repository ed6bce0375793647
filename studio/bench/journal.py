"""What a graph has done, as lines for a person to read."""

import contextlib
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from ...runtime import trace
from ...runtime.behavior import SUCCESS
from ...runtime.debugging.texts import short_text
from ...runtime.events import EVERYONE, HOST, RAISED, SELF, Event

MAX_LINES = 200  # between two reports


@dataclass
class _Line:
    tick: int
    role: str  # heard, ignored, sent, moved, ran, note or error
    text: str = ""
    left: list[str] = field(default_factory=list)
    entered: list[str] = field(default_factory=list)
    is_echo: bool = False  # the graph hears what it has sent to others

    def worded(self) -> str:
        """A move is told when all of it is known."""
        left, entered = ", ".join(self.left), ", ".join(self.entered)
        if left and entered:
            return f"{self.text}{left} → {entered}"
        if left or entered:
            return f"{self.text}{'left' if left else 'entered'} {left or entered}"
        return f"{self.text}: nothing came of it" if self.role == "ignored" else self.text


class Journal:
    """Follows one graph of a game, while it is `open`. Of a flood it keeps the end."""

    def __init__(self) -> None:
        self.is_own: Callable[[str], bool] = lambda agent: False
        self._lines: deque[_Line] = deque(maxlen=MAX_LINES)
        self._count = 0
        self._is_open = False
        self._move: _Line | None = None
        self._heard: tuple[Event, str, _Line] | None = None  # and which graph heard it first
        self._last_seen: dict[str, int] = {}

    @contextlib.contextmanager
    def open(self) -> Iterator[None]:
        """Notes what happens in the block."""
        self._is_open = True
        try:
            with trace.listen(self._note):
                yield
        finally:
            self._is_open = False

    def add(self, tick: int, role: str, text: str = "") -> _Line:
        """Starts a line."""
        self._count += 1
        self._lines.append(line := _Line(tick, role, text))
        return line

    def take(self) -> list[tuple[int, str, str]]:
        """The tick, role and text of each line since the last call."""
        told = (line for line in self._lines if not (line.is_echo and line.role == "ignored"))
        lines = [(line.tick, line.role, line.worded()) for line in told]
        if skipped := self._count - len(self._lines):
            lines.insert(0, (self._lines[0].tick, "note", f"… {skipped:,} lines left out"))
        self._lines.clear()
        self._count, self._move = 0, None
        return lines

    def _note(self, record: trace.Record) -> None:
        if not self.is_own(record.agent):
            return
        inside = f"{record.use}: " if record.use else ""
        match record.kind, record.value:
            case "entered" | "exited", _:
                self._note_move(record, inside)
            case "heard", Event() as event:
                self._note_heard(record, event)
            case "ignored", event if self._heard and self._heard[0] is event:
                if self._heard[1] == record.use:  # and not only by a graph inside
                    self._heard[2].role = "ignored"
            case "sent", Event() as event if event.to not in (SELF, HOST):
                receiver = "" if event.to == EVERYONE else f" to {event.to}"
                self.add(record.tick, "sent", _told("sent", event) + receiver)
            case "possible", list(states):
                self.add(record.tick, "moved", f"{inside}could be in {', '.join(states) or 'none'}")
            case "ran", _:
                self._add_once(record.tick, "ran", f"{inside}ran {record.node}")
            case "ended", outcome:
                verb = "succeeded" if outcome == SUCCESS else "failed"
                self._add_once(record.tick, "moved", f"{inside}{record.node or 'the tree'} {verb}")
            case "aborted", _:
                self._add_once(record.tick, "moved", f"{inside}aborted {record.node}")
            case _:
                pass

    def _add_once(self, tick: int, role: str, text: str) -> None:
        """What happens in every tick is listed only in the first."""
        last, self._last_seen[text] = self._last_seen.get(text, -2), tick
        if last != tick - 1 and not (last == tick and role == "moved"):
            self.add(tick, role, text)

    def _note_heard(self, record: trace.Record, event: Event) -> None:
        self._move = None
        if self._heard and self._heard[0] is event:  # a graph inside hears it too
            return
        line = self.add(
            record.tick, "heard", _told("heard" if event.to != RAISED else "raised", event)
        )
        line.is_echo = event.to not in (RAISED, SELF, HOST) and self.is_own(event.sender)
        self._heard = event, record.use, line

    def _note_move(self, record: trace.Record, inside: str) -> None:
        move, is_exit = self._move, record.kind == "exited"
        if (
            not move
            or (move.tick, move.text) != (record.tick, inside)
            or (is_exit and move.entered)
        ):
            move = self._move = self.add(record.tick, "moved", inside)
        (move.left if is_exit else move.entered).append(record.node)


def _told(verb: str, event: Event) -> str:
    fields = ", ".join(f"{name}: {short_text(value)}" for name, value in event.payload.items())
    return f"{verb} {event.name} ({fields})" if fields else f"{verb} {event.name}"
