"""The input map: what is written for an action, and what its bindings add up to.

The project's file, a call to `bind`, a snapshot and the player's preferences all spell bindings
the same way, and are all read here. A fault is a `ValueError` whose text is for the user.
"""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, get_args

from .controls import (
    DIRECTIONS,
    REST,
    SHAPES,
    Pair,
    Shape,
    did_you_mean,
    is_on_pad,
    level_of,
)

DEAD_ZONE = 0.15
MAX_BINDINGS = 32
_WAYS: Mapping[Shape, tuple[str, ...]] = {
    "button": (),
    "axis": ("negative", "positive"),
    "vector": ("up", "left", "down", "right"),
}
_COMPOSITES = {
    "wasd": ("w", "a", "s", "d"),
    "arrows": ("up", "left", "down", "right"),
    "pad_dpad": ("pad_up", "pad_left", "pad_down", "pad_right"),
}
_ACTION_KEYS = ("bindings", "type", "dead_zone", "in_menus", "doc")
_BINDING_KEYS = ("control", "scale", *DIRECTIONS)
_SPOKEN: Mapping[Shape, str] = {"button": "a button", "axis": "an axis", "vector": "a vector"}


class Binding(NamedTuple):
    """One control under the key `control`, or a button for each of some directions."""

    parts: Mapping[str, str]
    scale: Pair = (1.0, 1.0)

    @property
    def shape(self) -> Shape:
        """What it gives."""
        if "control" in self.parts:
            return SHAPES[self.parts["control"]]
        return "axis" if next(iter(self.parts)) in _WAYS["axis"] else "vector"

    @property
    def is_on_pad(self) -> bool:
        """Whether it is for a gamepad alone."""
        return all(map(is_on_pad, self.parts.values()))

    def written(self) -> Any:
        """What `read_bindings` makes it from."""
        if self.scale != (1.0, 1.0):
            return {**self.parts, "scale": list(self.scale)}
        return self.parts.get("control") or dict(self.parts)

    def value(self, levels: Mapping[str, Pair], dead_zone: float) -> Pair:
        """What it gives now. A diagonal is no longer than a straight push."""
        if control := self.parts.get("control"):
            x, y = level_of(control, levels)
        else:
            sums = [0.0, 0.0]
            for way, part in self.parts.items():
                axis, sign = DIRECTIONS[way]
                sums[axis] += sign * level_of(part, levels)[0]
            x, y = sums
        if not (length := math.hypot(x, y)):
            return REST
        if not (control and control.startswith("mouse")):
            share = beyond_dead_zone(length, dead_zone) / length
            x, y = x * share, y * share
        return x * self.scale[0] + 0.0, y * self.scale[1] + 0.0  # which turns -0.0 into 0.0


class Action(NamedTuple):
    """One entry of the input map."""

    shape: Shape
    bindings: tuple[Binding, ...]
    dead_zone: float = DEAD_ZONE
    in_menus: bool = False  # it is heard through a modal screen


def beyond_dead_zone(length: float, low: float, high: float = 1.0) -> float:
    """0 up to `low`, 1 from `high`, and a straight line between."""
    if length <= low:
        return 0.0
    return 1.0 if length >= high else (length - low) / (high - low)


def name_fault(name: str) -> str | None:
    """Why an action can't have a name, if it can't."""
    if name.isidentifier():
        return None
    return "an action's name is one word of letters, digits and _, since its events end in it."


def read_action(written: Any) -> Action:
    """An action from its bindings alone, or from a table that has them with its settings."""
    is_table = isinstance(written, dict) and (
        not written.keys().isdisjoint(_ACTION_KEYS) or written.keys().isdisjoint(_BINDING_KEYS)
    )
    table: Any = written if is_table else {"bindings": written}
    _refuse_unknown_keys(table, _ACTION_KEYS, "Bindings go in `bindings`.")
    shape, dead_zone = table.get("type"), table.get("dead_zone", DEAD_ZONE)
    if shape not in (None, *get_args(Shape)):
        raise ValueError('`type` must be "button", "axis" or "vector".')
    if not (_is_number(dead_zone) and 0 <= dead_zone < 1):
        raise ValueError("`dead_zone` must be a number from 0 up to 1, such as 0.15.")
    if type(table.get("doc", "")) is not str:
        raise ValueError("`doc` must be text.")
    if type(in_menus := table.get("in_menus", False)) is not bool:
        raise ValueError("`in_menus` must be true or false.")
    bindings = read_bindings(table.get("bindings", []), shape)
    shape = shape or (bindings[0].shape if bindings else "button")
    return Action(shape, bindings, dead_zone, in_menus)


def read_bindings(written: Any, shape: Shape | None) -> tuple[Binding, ...]:
    """One binding or a list of them, which must all have a shape, or with None the first's."""
    items = written if isinstance(written, list | tuple) else [written]
    if len(items) > MAX_BINDINGS:
        raise ValueError(f"it has {len(items):,} bindings, and the limit is {MAX_BINDINGS}.")
    bindings = tuple(map(_read_binding, items))
    for item, binding in zip(items, bindings, strict=True):
        if binding.shape != (wanted := shape or bindings[0].shape):
            ways = ", ".join(f"{way} = …" for way in _WAYS[wanted])
            advice = f" Buttons make one as `{{ {ways} }}`." if ways else ""
            raise ValueError(
                f"{item!r:.80} is {_SPOKEN[binding.shape]}, "
                f"and the action is {_SPOKEN[wanted]}.{advice}"
            )
    return bindings


def _read_binding(written: Any) -> Binding:
    table = {"control": written} if isinstance(written, str) else written
    if type(table) is not dict:
        raise ValueError(f'{written!r:.60} is no binding. Write a name in quotes, such as "space".')
    _refuse_unknown_keys(table, _BINDING_KEYS)
    parts = {key: value for key, value in table.items() if key != "scale"}
    if not any(parts and parts.keys() <= set(ways) for ways in (["control"], *_WAYS.values())):
        raise ValueError(
            "a binding has a `control`, or `negative` and `positive`, "
            "or `up`, `left`, `down` and `right`."
        )
    if isinstance(control := parts.get("control"), str) and control in _COMPOSITES:
        parts = dict(zip(_WAYS["vector"], _COMPOSITES[control], strict=True))
    for way, control in parts.items():
        _check_control(control)
        if way != "control" and SHAPES[control] != "button":
            raise ValueError(f"`{way}` takes a button, and {control!r} is none.")
    scale = table.get("scale", 1.0)
    pair = scale if isinstance(scale, list | tuple) else [scale, scale]
    if len(pair) != 2 or not all(map(_is_number, pair)):
        raise ValueError("`scale` must be a number, or [x, y].")
    return Binding(parts, (float(pair[0]), float(pair[1])))


def _check_control(control: Any) -> None:
    if type(control) is not str:
        raise ValueError(f'{control!r:.60} is no control. Write a name in quotes, such as "space".')
    if control not in SHAPES:
        advice = did_you_mean(control, [*SHAPES, *_COMPOSITES])
        raise ValueError(f"there is no control {control[:60]!r}.{advice}")


def _refuse_unknown_keys(table: Mapping[str, Any], known: Sequence[str], advice: str = "") -> None:
    for key in table:
        if key not in known:
            otherwise = f" The keys are {', '.join(known)}. {advice}".rstrip()
            raise ValueError(f"unknown key {key!r:.60}.{did_you_mean(key, known) or otherwise}")


def _is_number(value: Any) -> bool:
    return type(value) in (int, float) and abs(value) < 1e30


def place_of(bindings: Sequence[Binding], on_pad: bool, direction: str, slot: int) -> int | None:
    """The index of the binding that a row of a controls menu stands for, if it has one."""
    suited = [
        index
        for index, each in enumerate(bindings)
        if each.is_on_pad == on_pad and ("control" in each.parts) != bool(direction)
    ]
    return suited[slot] if 0 <= slot < len(suited) else None


def rebound(action: Action, control: str, direction: str, slot: int) -> tuple[Binding, ...]:
    """An action's bindings, with a control in place of one on the same device, or else added."""
    _check_control(control)
    if direction and direction not in _WAYS[action.shape]:
        ways = ", ".join(_WAYS[action.shape]) or "none"
        raise ValueError(
            f"{_SPOKEN[action.shape]} has no `direction` {direction!r}. It has {ways}."
        )
    if not direction and SHAPES[control] == "button" and action.shape != "button":
        raise ValueError(f"a button needs a `direction` in it: {', '.join(_WAYS[action.shape])}.")
    bindings, part = list(action.bindings), {direction or "control": control}
    if (index := place_of(bindings, is_on_pad(control), direction, slot)) is None:
        bindings.append(Binding(part))
    else:
        bindings[index] = bindings[index]._replace(parts={**bindings[index].parts, **part})
    return read_bindings([each.written() for each in bindings], action.shape)
