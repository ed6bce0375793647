"""Actions that order and pace other actions."""

import sys
from typing import Annotated, Any, Generic, Literal, TypeVar

from .. import Context, Ports, Range, Setting, action
from ..ports import Seconds

T = TypeVar("T")
Case = TypeVar("Case", str, int)


@action("flow.wait")
class Wait:
    """Goes on after a time."""

    ends: int = 0

    def start(self, context: Context, seconds: Seconds = 1.0) -> None:
        self.ends = context.tick + context.ticks(seconds)
        context.sleep(until=self.ends)

    def tick(self, context: Context) -> Literal["then"] | None:
        return "then" if context.tick >= self.ends else None


@action("flow.log")
def log(context: Context, message: Any = "here") -> None:
    """Prints a value on standard error, with the time."""
    print(f"[{context.time:.2f} s] {message}", file=sys.stderr)


@action("flow.wait_until")
class WaitUntil:
    """Goes on once a condition holds, which is tested at once and then on every tick."""

    def start(self, condition: bool) -> Literal["then"] | None:
        return self.tick(condition)

    def tick(self, condition: bool) -> Literal["then"] | None:
        return "then" if condition else None


def _cases(cases: list[str]) -> Ports:
    return Ports(exits=list(dict.fromkeys([*cases, "else"])))


@action("flow.switch", ports=_cases, failures=["else"])
def switch(value: Case, cases: Annotated[list[str], Setting, "Each becomes an exit."]) -> str:
    """Takes the exit that is named as the value is, or `else`."""
    return str(value) if str(value) in cases else "else"


def _steps(steps: int) -> Ports:
    return Ports(exits=[*(f"step_{number + 1}" for number in range(steps)), "done"])


@action("flow.sequence", ports=_steps)
class Sequence:
    """Runs its steps in turn, each to its end, waits included."""

    step: int = 0

    def start(self) -> None:
        self.step = 0

    def next(self, steps: Annotated[int, Setting, Range(1, 100)] = 2) -> str:
        self.step += 1
        return f"step_{self.step}" if self.step <= steps else "done"


@action("flow.join")
class Join:
    """Starts all its branches, and goes on when the last of them has ended."""

    has_started: bool = False

    def start(self) -> None:
        self.has_started = False

    def next(self) -> Literal["branches", "done"]:
        was_started, self.has_started = self.has_started, True
        return "done" if was_started else "branches"


@action("flow.repeat", outputs=["index"], entries=["stop"])
class Repeat:
    """Runs its body a number of times, each to its end. A wire to `stop` makes a pass the last."""

    index: int = 0
    passes: int = 0
    left: int = 0

    def start(self, times: Annotated[int, Range(0)] = 3) -> None:
        self.passes, self.left = 0, times

    def next(self) -> Literal["body", "done"]:
        if self.left <= 0:
            return "done"
        self.index, self.passes, self.left = self.passes, self.passes + 1, self.left - 1
        return "body"

    def stop(self) -> None:
        self.left = 0


@action("flow.while", entries=["stop"])
class While:
    """Runs its body for as long as a condition holds before each pass, or until `stop`."""

    is_stopped: bool = False

    def start(self) -> None:
        self.is_stopped = False

    def next(self, condition: bool = True) -> Literal["body", "done"]:
        return "body" if condition and not self.is_stopped else "done"

    def stop(self) -> None:
        self.is_stopped = True


@action("flow.for_each", outputs=["item", "index"], entries=["stop"])
class ForEach(Generic[T]):
    """Runs its body for each item that a list had at the start, in turn, or until `stop`."""

    items: list[T] = []  # noqa: RUF012
    index: int = 0
    passes: int = 0

    @property
    def item(self) -> T:
        if not self.passes:
            raise LookupError("its `item` was read before its first pass")
        return self.items[self.index]

    def start(self, items: list[T]) -> None:
        self.items, self.index, self.passes = list(items), 0, 0

    def next(self) -> Literal["body", "done"]:
        if self.passes >= len(self.items):
            return "done"
        self.index, self.passes = self.passes, self.passes + 1
        return "body"

    def stop(self) -> None:
        del self.items[self.passes :]


@action("flow.gate", entries=["open", "close", "toggle"], failures=["closed"])
class Gate:
    """Lets the flow through while it is open. Wires to `open`, `close` and `toggle` work it."""

    is_open: bool | None = None  # None until it is first worked

    def start(self, starts_open: Annotated[bool, Setting] = True) -> Literal["then", "closed"]:
        return "then" if (starts_open if self.is_open is None else self.is_open) else "closed"

    def open(self) -> None:
        self.is_open = True

    def close(self) -> None:
        self.is_open = False

    def toggle(self, starts_open: Annotated[bool, Setting] = True) -> None:
        self.is_open = self.start(starts_open) == "closed"


@action("flow.once", entries=["reset"], failures=["spent"])
class Once:
    """Lets the flow through the first time, and again after each wire to `reset`."""

    is_spent: bool = False

    def start(self) -> Literal["then", "spent"]:
        was_spent, self.is_spent = self.is_spent, True
        return "spent" if was_spent else "then"

    def reset(self) -> None:
        self.is_spent = False


@action("flow.cooldown", entries=["reset"], failures=["cooling"])
class Cooldown:
    """Lets the flow through, and then not again until some time has passed, or `reset`."""

    ready_at: int = 0

    def start(self, context: Context, seconds: Seconds = 1.0) -> Literal["then", "cooling"]:
        if context.tick < self.ready_at:
            return "cooling"
        self.ready_at = context.tick + context.ticks(seconds)
        return "then"

    def reset(self) -> None:
        self.ready_at = 0
