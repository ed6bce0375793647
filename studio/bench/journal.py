"""What a graph has done, as lines for a person to read."""

import contextlib
import functools
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from ...runtime import Actor, Game, Nfa, trace
from ...runtime.events import EVERYONE, HOST, PRIVATE, RAISED, SELF, Event
from ..play.live import short_text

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
        self._heard: tuple[Event, _Line] | None = None
        self._last_ran: dict[str, int] = {}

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

    def overhear(self, graph: type[Actor]) -> None:
        """Notes the events that a class hears, of which the trace says nothing."""
        hear = getattr(graph._hear, "__wrapped__", graph._hear)

        @functools.wraps(hear)
        def heard(actor: Actor, event: Event) -> bool:
            is_followed = self._is_open and self.is_own(actor.context._agent.name)
            if not is_followed or event.name.startswith(PRIVATE):
                return hear(actor, event)
            self._move = None
            if not (self._heard and self._heard[0] is event):  # each run of an activity hears it
                verb = "raised" if event.to == RAISED else "heard"
                self._heard = event, self.add(actor.context.tick, "ignored", _told(verb, event))
            line = self._heard[1]
            line.is_echo = event.to not in (RAISED, SELF, HOST) and self.is_own(event.sender)
            role, line.role = line.role, "heard"  # as it stays, after an error
            if not (is_taken := hear(actor, event)):
                line.role = role
            elif isinstance(actor, Nfa):  # which enters and leaves no state
                self.add(line.tick, "moved", f"could be in {', '.join(actor.states) or 'none'}")
            return is_taken

        graph._hear = heard  # pyright: ignore[reportAttributeAccessIssue]

    def game_class(self) -> type[Game]:
        """A game that notes the events which the graph sends to others."""
        journal = self

        class Overheard(Game):
            def _post(self, event: Event) -> None:
                if journal._is_open and journal.is_own(event.sender):
                    receiver = "" if event.to == EVERYONE else f" to {event.to}"
                    journal.add(self.clock.tick, "sent", _told("sent", event) + receiver)
                super()._post(event)

        return Overheard

    def _note(self, record: trace.Record) -> None:
        if record.kind == "value" or not self.is_own(record.agent):
            return
        inside = f"{record.use}: " if record.use else ""
        if record.kind == "ran":
            if self._last_ran.get(action := inside + record.node, -2) != record.tick - 1:
                self.add(record.tick, "ran", f"{inside}ran {record.node}")  # once, of every tick's
            self._last_ran[action] = record.tick
        elif record.kind != "fired":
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
