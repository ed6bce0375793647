"""What a form holds, as data. Rows that compare equal can keep their widgets."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from ...nodes.port_types import PortType


@dataclass(frozen=True)
class Note:
    """Text, in one of the theme's looks."""

    text: str
    look: str = "dim"


@dataclass(frozen=True)
class Heading:
    """Starts a group of rows. It may have a button, which `hint` explains."""

    text: str
    icon: str = ""
    hint: str = ""
    press: Callable[[], object] | None = field(default=None, compare=False)


@dataclass(frozen=True)
class Entry:
    """One value. `write` takes a new one, or None to remove it from the file."""

    key: tuple[str | int, ...]  # unique in its form
    label: str
    type: PortType | None
    value: Any = field(compare=False)  # None if the file has none
    write: Callable[[Any], object] = field(compare=False)
    default: Any = field(default=None, compare=False)
    help: str = ""
    is_port: bool = False  # it can hold a wire or an expression too
    reset: str = "Reset to Default"  # what removing it is called; blank if it can't be

    @property
    def shown(self) -> Any:
        """The value that is in force."""
        return self.default if self.value is None else self.value


Row = Note | Heading | Entry
