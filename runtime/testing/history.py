"""What has happened in a test's game, kept for assertions and told when one fails."""

from collections.abc import Iterator, Mapping
from typing import Any, Literal, NamedTuple

from ..events import PRIVATE, Event
from ..nfa import Nfa
from ..plain_data import to_plain
from ..trace import Kind, Record

KINDS: tuple[Kind, ...] = (
    *("entered", "exited", "possible", "ran", "heard", "ignored", "sent", "posted"),
)
Verb = Literal["entered", "left", "ran", "heard", "ignored", "sent", "played"]


class Happening(NamedTuple):
    """One thing that a graph did."""

    tick: int
    graph: str  # `object/node`. It is empty for an event from the engine or the test
    verb: Verb
    name: str  # of the state, action, event or file. Inside a subgraph, `node/name`
    fields: Mapping[str, Any]  # an event's, as plain data
    to: str  # whom an event was sent to

    def __str__(self) -> str:
        fields = ", ".join(f"{name}={shown(value)}" for name, value in self.fields.items())
        words = [self.graph or "the game", self.verb, self.name + (f"({fields})" if fields else "")]
        return f"tick {self.tick}: {' '.join(words)}{f' to {self.to}' if self.to != '*' else ''}"


def shown(value: object) -> str:
    """A value for a message, with no more digits than a float32 has."""
    if isinstance(value, float):
        return f"{value:.6g}"
    if hasattr(value, "to_list") or isinstance(value, list | tuple):
        return f"({', '.join(map(shown, value))})"  # pyright: ignore[reportArgumentType]
    return "a value that passes its test" if callable(value) else f"{value!r:.200}"


class History:
    """Records are only kept as they come. They are worked over when a test asks."""

    def __init__(self) -> None:
        self.records: list[Record] = []
        self._happenings: list[Happening] = []
        self._possible: dict[tuple[str, str], list[str]] = {}

    def all(self) -> list[Happening]:
        """Everything since the start, or since `clear`."""
        self._happenings += (each for record in self.records for each in self._read(record))
        self.records.clear()
        return self._happenings

    def add(self, happening: Happening) -> None:
        """One that no record tells of."""
        self.all().append(happening)

    def clear(self) -> None:
        """Forgets it all."""
        self.all()
        self._happenings = []

    def know(self, graphs: Mapping[str, Any]) -> None:
        """Notes the states that recognisers are restored to, as their records tell no changes."""
        self._possible = {(n, ""): e.states for n, e in graphs.items() if isinstance(e, Nfa)}

    def _read(self, record: Record) -> Iterator[Happening]:
        kind, tick, agent, _, node, value, use = record[:7]
        inside = f"{use}/" if use else ""
        if isinstance(value, Event):
            # A graph has told of its own event already. A crowd's agents and the engine have not.
            is_news = kind != "posted" or not value.sender or "#" in value.sender
            is_echo = kind in ("heard", "ignored") and bool(use)
            if is_news and not is_echo and not value.name.startswith(PRIVATE):
                verb: Any = "sent" if kind == "posted" else kind
                fields = to_plain(dict(value.payload), f"event {value.name!r}")
                to = value.to if verb == "sent" else "*"
                yield Happening(tick, agent or value.sender, verb, value.name, fields, to)
        elif kind == "possible" and isinstance(value, list):
            before, self._possible[agent, use] = self._possible.get((agent, use), []), value
            for verb, these, others in (("left", before, value), ("entered", value, before)):
                for state in (each for each in these if each not in others):
                    yield Happening(tick, agent, verb, inside + state, {}, "*")
        else:
            verb = "left" if kind == "exited" else kind
            yield Happening(tick, agent, verb, inside + node, {}, "*")
