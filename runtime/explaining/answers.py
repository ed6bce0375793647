"""What a question is answered with, and the wording that all kinds share."""

import dataclasses
import enum
from collections.abc import Iterable, Mapping
from typing import Any, Literal

from ..maths import Color, Quat, Vec2, Vec3
from ..trace import Record, Tried

Reason = Literal[
    "fired",  # or ran, or held
    "inactive",  # its state wasn't active, its graph wasn't running, or nothing led to it
    "unheard",
    "elsewhere",  # its event was sent to another object
    "timer",
    "guard",  # or a rule's or a node's condition
    "taken",  # something earlier, further in or of a higher priority came first
    "conflict",  # with another region
    "chance",
    "asleep",
    "never",
]

_MAX_SHOWN = 80
_MAX_LISTED = 8


@dataclasses.dataclass(frozen=True)
class Answer:
    """`dataclasses.asdict` gives data that `json` can write.

    Attributes:
        reason: One word for a program.
        text: A sentence or two for a person.
        tick: When what it tells of happened, or None if it tells of how things stand.
        values: What a guard or a rule saw, by name, as text.
        details: Further lines, such as the chain of rules behind a fact.
    """

    reason: Reason
    text: str
    tick: int | None = None
    values: dict[str, str] = dataclasses.field(default_factory=dict)
    details: list[str] = dataclasses.field(default_factory=list)

    @property
    def fired(self) -> bool:
        """Whether it did."""
        return self.reason == "fired"

    def then(self, sentence: str) -> "Answer":
        """With another sentence after its own."""
        return dataclasses.replace(self, text=f"{self.text} {sentence}".strip())

    def after(self, sentence: str) -> "Answer":
        """With another sentence before its own."""
        return dataclasses.replace(self, text=f"{sentence} {self.text}")

    def __str__(self) -> str:
        return "\n".join([self.text, *self.details])


def shown(value: Any) -> str:
    """A value as an author would type it."""
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, float):
        short = f"{value:.6g}"
        # 25.0000001 mustn't read as 25, beside a guard that tells them apart.
        looks_round = len(short.replace(".", "").lstrip("-0")) < 5
        return repr(value) if looks_round and float(short) != value else short
    if isinstance(value, Quat | Vec2 | Vec3 | Color):
        return f"({', '.join(f'{part:.6g}' for part in value.to_list())})"
    if isinstance(value, enum.Enum):
        return value.name
    if isinstance(value, list):
        text = f"[{', '.join(map(shown, value[:_MAX_SHOWN]))}]"
    else:
        text = f'"{value}"' if isinstance(value, str) else repr(value)
    return text if len(text) <= _MAX_SHOWN else f"{text[: _MAX_SHOWN - 1]}…"


def all_shown(values: Mapping[str, Any]) -> dict[str, str]:
    """Each of some values, as text."""
    return {name: shown(value) for name, value in values.items()}


def listed(names: Iterable[str], word: str = "and") -> str:
    """`'a', 'b' and 'c'`, each once."""
    *first, last = [*map(repr, dict.fromkeys(names))]
    if len(first) >= _MAX_LISTED:
        first, last = first[: _MAX_LISTED - 1], f"{len(first) - _MAX_LISTED + 2} more"
    return f"{', '.join(first)} {word} {last}" if first else last


def tested(record: Record) -> Answer:
    """Of a `tried` record: `At tick 7, health < 25 was false: health was 25.`"""
    tried = record.value
    assert isinstance(tried, Tried)
    values, clauses = all_shown(tried.seen), list[str]()
    for part, holds in tried.deciding:
        names = [*(part.names if part.test else ()), *part.behind]
        given = ", ".join(f"{name} was {values[name]}" for name in names)
        is_flag = part.test or isinstance(tried.seen[part.names[0]], bool)
        clause = f"{part.text} was {shown(holds) if is_flag else values[part.names[0]]}"
        clauses.append(f"{clause}: {given}" if given else clause)
    text = "; ".join(clauses)
    if [part.text for part, _ in tried.deciding] != [tried.text]:
        text = f"{tried.text} was {shown(tried.held)}, as {text}"
    reason = "fired" if tried.held else "guard"
    return Answer(reason, f"At tick {record.tick}, {text}.", record.tick, values)
