"""Sending events, and waiting for them."""

import math
from typing import Annotated, Any, Literal

from .. import Context, Range, Refers, Unit, action

EventName = Annotated[str, Refers("event")]


@action("event.send")
def send(
    context: Context,
    event: EventName,
    receiver: Annotated[
        str,
        Refers("object"),
        "`*` for everyone, an object's path, `.` for this object, `@graph` or its `@host`.",
    ] = "*",
    delay: Annotated[float, Range(0), Unit("s")] = 0.0,
    id: Annotated[str, "Lets event.cancel take it back while it is delayed."] = "",
    **payload: Any,
) -> None:
    """Sends an event. This graph hears it when its step ends, and others on the next tick."""
    context.send(event, receiver, delay=delay, id=id, **payload)


@action("event.cancel")
def cancel(context: Context, id: str) -> None:
    """Takes back the delayed events that this graph sent with an `id`."""
    context.cancel(id)


@action("event.wait", failures=["timed_out"])
class WaitForEvent:
    """Goes on when an event comes for which the condition holds, or when the time is up."""

    ends: int | None = None

    def start(
        self,
        context: Context,
        event: EventName,
        timeout: Annotated[float, Range(0), Unit("s")] = math.inf,
    ) -> None:
        self.ends = None if timeout == math.inf else context.tick + context.ticks(timeout)
        context.sleep(until=self.ends, event=event)

    def tick(
        self, context: Context, event: EventName, condition: bool = True
    ) -> Literal["then", "timed_out"] | None:
        if context.event is None:
            return "timed_out"
        if condition:
            return "then"
        context.sleep(until=self.ends, event=event)
        return None
