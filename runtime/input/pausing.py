"""Hides a pause's input from the world, which learns only how things stand when it goes on."""

import copy
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from ..events import Event, Held
from .actions import RAW
from .controls import LEANS, Pair
from .pointer import Grab

if TYPE_CHECKING:
    from ..game import Game
    from .door import Door

_FAMILIES = "action.", "input.press.", "input.release.", "pointer.", "picked.", "ui."


@dataclass
class InputAtPause:
    """The input as the world last saw it. Times are ages, in ticks."""

    held: dict[str, int] = field(default_factory=dict)
    presses: list[tuple[int, str]] = field(default_factory=list)
    values: dict[str, Pair] = field(default_factory=dict)
    hovered: str = ""
    grabs: dict[str, Grab] = field(default_factory=dict)


def is_input(event: Event) -> bool:
    """Whether an event of the door's tells of what the player did."""
    return event.name.startswith(_FAMILIES)


def set_input_aside(door: "Door", tick: int) -> InputAtPause:
    """A drag that is under way stands still with the world."""
    actions, pointer = door.actions.state, door.pointer.state
    grabs, pointer.grabs = pointer.grabs, {}
    held = {key: tick - since for key, since in actions.since.items()}
    presses = [(tick - at, key) for at, key in actions.presses]
    return InputAtPause(held, presses, dict(actions.values), pointer.hovered, grabs)


def resume_input(game: "Game", before: InputAtPause) -> None:
    """Takes the tick's input as if it came straight after that of the world's last tick.

    So what was released meanwhile is released now, and sticks report where they are. A button that
    went down meanwhile is held, but was never pressed: it may have closed a menu.
    """
    door, last = game.input._door, game.clock.tick - 1
    actions, pointer = door.actions, door.pointer.state
    state, known = actions.state, len(game._pending)
    held = {key: age for key, age in before.held.items() if RAW in key or key in actions.map}
    released, pressed = held.keys() - state.since.keys(), state.since.keys() - held.keys()
    leaned = {key for key in pressed if key in actions.map and actions.map[key].shape != "button"}
    state.since = dict.fromkeys(sorted(pressed - leaned), last)
    state.since |= {key: last - age for key, age in held.items()}
    state.presses = [(last - age, key) for age, key in before.presses]
    state.values = {name: each for name, each in before.values.items() if name in actions.map}
    state.is_settled = False
    pointer.hovered, pointer.grabs = before.hovered, copy.deepcopy(before.grabs)
    door.begin_tick()
    for control in sorted(key.removeprefix(RAW) for key in released if RAW in key):
        actions._follow_control(control, LEANS[control][0] if control in LEANS else control)
        state.is_settled = False
    for button in sorted(pointer.grabs.keys() - state.levels.keys()):
        door.pointer.set_button(button, is_down=False)
    # The graphs that ran during the pause have heard these already.
    stale = {f"action.press.{name}" for name in leaned}
    stale |= {f"action.release.{key}" for key in released}
    stale |= {f"input.release.{key.removeprefix(RAW)}" for key in released if RAW in key}
    for index, event in enumerate(game._pending[known:], known):
        if event.name in stale:
            stale.remove(event.name)
            game._pending[index] = Held(*event)
