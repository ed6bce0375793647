"""Probes that watch other probes, or any value, and send events about what they find."""

import dataclasses
from typing import Annotated, Any, Generic, Literal, TypeVar

from ...runtime.maths import copied
from .. import Probe, Range, Refers, Unit, Vec2, Vec3, distance, node

T = TypeVar("T")

EventName = Annotated[str, Refers("event")]
Begins = Annotated[str, Refers("event"), "Sent when it turns on. Empty means none."]
Ends = Annotated[str, Refers("event"), "Sent when it turns off, with the same payload."]
Receiver = Annotated[
    str, Refers("object"), "`.` for this object's graphs, an object's path, or `*` for everyone."
]


@node("probe.send")
def send(
    probe: Probe, event: EventName, when: bool = True, receiver: Receiver = ".", **payload: Any
) -> Annotated[bool, "Whether it sent."]:
    """Sends an event at each sample for which `when` holds, such as for each contact."""
    if when and event:
        probe.send(event, receiver, **payload)
    return when


@dataclasses.dataclass
class _Switch:
    is_on: bool = False

    def _turn(
        self, on: bool, probe: Probe, events: tuple[str, str], to: str, payload: dict[str, Any]
    ) -> bool:
        if on != self.is_on and (event := events[0 if on else 1]):
            probe.send(event, to, **payload)
        self.is_on = on
        return on


@node("probe.when")
class When(_Switch):
    """Sends one event when a condition comes true, and another when that ends. It starts off."""

    false_since: int | None = None

    def __call__(
        self,
        probe: Probe,
        condition: bool,
        event: Begins = "",
        end_event: Ends = "",
        linger: Annotated[float, Range(0), Unit("s"), "How long it must be false to end."] = 0.0,
        receiver: Receiver = ".",
        **payload: Any,
    ) -> bool:
        if condition or not self.is_on:
            self.false_since = None
        elif self.false_since is None:
            self.false_since = probe.tick
        since = self.false_since
        lingers = since is not None and (probe.tick - since) * probe.dt < linger - 1e-9
        return self._turn(condition or lingers, probe, (event, end_event), receiver, payload)


@node("probe.threshold")
class Threshold(_Switch):
    """Is on while a reading is past a limit, and sends events as it turns on and off."""

    def __call__(
        self,
        probe: Probe,
        reading: float,
        side: Literal["above", "below"] = "above",
        limit: float = 1.0,
        hysteresis: Annotated[float, Range(0), "How far back over the limit it turns off."] = 0.0,
        event: Begins = "",
        end_event: Ends = "",
        receiver: Receiver = ".",
        **payload: Any,
    ) -> bool:
        excess = reading - limit if side == "above" else limit - reading
        probe._gauge = reading, limit, limit - hysteresis if side == "above" else limit + hysteresis
        on = excess > (-hysteresis if self.is_on else 0)
        return self._turn(on, probe, (event, end_event), receiver, payload)


@node("probe.change")
class Change(Generic[T]):
    """Is true, and sends an event, when a reading has left the one that it last told of.

    The first sample is only noted.
    """

    told: list[T] = []  # noqa: RUF012

    def __call__(
        self,
        probe: Probe,
        reading: T,
        tolerance: Annotated[float, Range(0), "How far a number or a vector may stray."] = 0.0,
        event: Annotated[str, Refers("event"), "Empty means none."] = "",
        receiver: Receiver = ".",
        **payload: Any,
    ) -> bool:
        changed = any(_differ(reading, told, tolerance) for told in self.told)
        if changed or not self.told:
            self.told = [copied(reading)]
        if changed and event:
            probe.send(event, receiver, **payload)
        return changed


def _differ(first: Any, second: Any, tolerance: float) -> bool:
    if isinstance(first, Vec2 | Vec3):
        return distance(first, second) > tolerance  # pyright: ignore[reportArgumentType]
    return abs(first - second) > tolerance if type(first) in (int, float) else first != second
