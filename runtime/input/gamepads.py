"""Reads gamepads through glfw, which has no events for them and needs no window."""

import math
from typing import Any

from .controls import PAD_BUTTONS, STICKS, TRIGGERS
from .devices import Devices

_NOISE = 0.02  # what a stick at rest trembles by, which would fill a recording


def poll_gamepads(glfw: Any, devices: Devices, *, has_focus: bool = True) -> None:
    """All pads act as one. With no focus they rest, since glfw would go on reporting them."""
    slots = range(glfw.JOYSTICK_1, glfw.JOYSTICK_LAST + 1)
    states = [state for slot in slots if (state := glfw.get_gamepad_state(slot))]
    devices.set_fact("pads", len(states))
    states = states if has_focus else []
    for index, name in enumerate(PAD_BUTTONS):
        devices.set_level(name, float(any(each.buttons[index] == glfw.PRESS for each in states)))
    for name, index in zip(
        STICKS, (glfw.GAMEPAD_AXIS_LEFT_X, glfw.GAMEPAD_AXIS_RIGHT_X), strict=True
    ):
        leans = [(each.axes[index], -each.axes[index + 1]) for each in states]  # glfw's Y is down
        x, y = max(leans, key=lambda lean: math.hypot(*lean), default=(0.0, 0.0))
        devices.set_level(name, _steady(x), _steady(y))
    axes = glfw.GAMEPAD_AXIS_LEFT_TRIGGER, glfw.GAMEPAD_AXIS_RIGHT_TRIGGER
    for name, index in zip(TRIGGERS, axes, strict=True):
        # A trigger rests at -1. One that the pad lacks always gives exactly 0, which isn't a pull.
        pulls = [(each.axes[index] + 1) / 2 for each in states if each.axes[index]]
        devices.set_level(name, _steady(max(pulls, default=0.0)))


def _steady(value: float) -> float:
    return round(value, 3) if abs(value) > _NOISE else 0.0
