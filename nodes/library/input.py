"""Reads the player's actions, and patterns of them. With no game, nothing is ever pressed."""

import math
from itertools import pairwise
from typing import Annotated, NamedTuple, TypeVar

from ...runtime.input.bindings import DEAD_ZONE, beyond_dead_zone
from ...runtime.protocols import InputActions
from .. import Context, Range, Refers, Unit, Vec2, Vec3, length, node
from ..ports import Seconds
from ..reaching import input_with

Name = Annotated[str, Refers("action"), "An action of the input map, or else a control."]
Names = Annotated[list[str], Refers("action"), "Actions of the input map, or else controls."]
Lean = TypeVar("Lean", float, Vec2, Vec3)


class ButtonState(NamedTuple):
    held: bool
    pressed: Annotated[bool, "True for the tick in which it went down."]
    released: Annotated[bool, "True for the tick in which it came up."]
    seconds: Annotated[float, Unit("s"), "How long it has been down, or was, as it comes up."]


class ChordState(NamedTuple):
    held: bool
    pressed: Annotated[bool, "True for the tick in which the last one went down."]


def _now(context: Context) -> int:
    """The tick as presses are dated, which is the game's and not its world's."""
    return context.tick + context._clock._behind


@node("input.button")
def button(context: Context, action: Name) -> ButtonState:
    """Whether an action is down. A tap that fits between two ticks is held for one."""
    now = input_with(context, InputActions).read(action)
    return ButtonState(now.held, now.pressed, now.released, now.ticks * context.dt)


@node("input.axis")
def axis(context: Context, action: Name) -> float:
    """An axis, from -1 to 1, or how far a button or a trigger is down, from 0 to 1."""
    return input_with(context, InputActions).read(action).vector.x


@node("input.vector")
def vector(context: Context, action: Name) -> Vec2:
    """A stick, four keys or the mouse's speed. Right and up are positive."""
    return input_with(context, InputActions).read(action).vector


@node("input.dead_zone")
def dead_zone(
    value: Lean = 0.0,
    low: Annotated[float, Range(0), "Anything shorter gives zero."] = DEAD_ZONE,
    high: Annotated[float, Range(0), "Anything longer gives a length of 1."] = 1.0,
) -> Lean:
    """Ignores a small lean, and stretches the rest so that it starts from 0. It keeps direction."""
    size = length(value)  # pyright: ignore[reportArgumentType]
    return value * (beyond_dead_zone(size, low, high) / size) if size else value


@node("input.chord")
def chord(
    context: Context,
    actions: Names,
    within: Annotated[
        float, Range(0), Unit("s"), "The most time from the first press to the last."
    ] = math.inf,
) -> ChordState:
    """Whether several buttons are all down together."""
    source = input_with(context, InputActions)
    each = [source.read(name) for name in actions]
    if not each or not all(now.held for now in each):
        return ChordState(False, False)
    ages = [now.ticks for now in each]
    is_prompt = within == math.inf or max(ages) - min(ages) <= context.ticks(within)
    return ChordState(is_prompt, is_prompt and any(now.pressed for now in each))


@node("input.tap_rate")
def tap_rate(
    context: Context,
    action: Name,
    seconds: Annotated[float, Range(0.01, 10), Unit("s"), "How far back it counts."] = 1.0,
) -> Annotated[float, Unit("Hz")]:
    """How many times a second a button is being pressed."""
    ticks = max(context.ticks(seconds), 1)
    presses = input_with(context, InputActions).presses([action])
    return sum(_now(context) - tick < ticks for tick, _ in presses) / (ticks * context.dt)


@node("input.sequence")
def sequence(
    context: Context,
    actions: Names,
    gap: Annotated[Seconds, "The most time from one press to the next."] = 0.3,
) -> bool:
    """True for the tick in which some buttons have been pressed in order, and in time.

    One of them out of turn spoils it, and other buttons don't. No press counts for two sequences.
    """
    source = input_with(context, InputActions)
    if not actions or not source.read(actions[-1]).pressed:
        return False
    limit = math.inf if gap == math.inf else context.ticks(gap)
    run: list[tuple[int, str]] = []
    for press in source.presses(actions):
        run = [*run, press][-len(actions) :]
        is_prompt = all(after - before <= limit for (before, _), (after, _) in pairwise(run))
        if is_prompt and [name for _, name in run] == actions:
            if press[0] == _now(context):
                return True
            run = []
    return False
