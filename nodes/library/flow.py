"""Actions that pace a statechart, and tell others what it does."""

import sys
from typing import Annotated, Any, Literal

from .. import Context, Range, Refers, Unit, action


@action("flow.wait")
class Wait:
    """Goes on after a time."""

    ends: int = 0

    def start(self, context: Context, seconds: Annotated[float, Range(0), Unit("s")] = 1.0) -> None:
        self.ends = context.tick + context.ticks(seconds)
        context.sleep(until=self.ends)

    def tick(self, context: Context) -> Literal["then"] | None:
        return "then" if context.tick >= self.ends else None


@action("flow.log")
def log(context: Context, message: Any = "here") -> None:
    """Prints a value on standard error, with the time."""
    print(f"[{context.time:.2f} s] {message}", file=sys.stderr)


@action("event.send")
def send(
    context: Context,
    event: Annotated[str, Refers("event")],
    receiver: Annotated[
        str, Refers("object"), "An object's path, `.` for this graph, or `*` for everyone."
    ] = "*",
) -> None:
    """Sends an event. This graph hears it when its step ends, and others on the next tick."""
    context.send(event, receiver)
