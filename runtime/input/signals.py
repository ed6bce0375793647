"""The plain data as which all input enters a game. A signal is a list that JSON can hold.

[source, x]  [source, x, y]   a key's, button's, trigger's or stick's level; or, for
                              `mouse_motion` and `mouse_wheel`, how far it has gone
["pointer", x, y]             where the pointer is; with no numbers, it has left the picture
["aspect", ratio]             the picture's width over its height
["pads", count]               how many gamepads are plugged in
["text", text]                what the player has typed or pasted
["action", name, x, y]        an action's value, with no control behind it
["bind", name, bindings]      an action's bindings, or with null the project's own
["setting", name, value]      one of the player's settings, or with null its default
"""

import math
from collections.abc import Sequence
from typing import Any

from .actions import Actions
from .bindings import read_bindings
from .controls import MOTIONS, SOURCES, STICKS, Pair, did_you_mean

Signal = list[Any]
MAX_TEXT = 65_536  # characters in one signal
# How many numbers each may have.
_COUNTS = {
    **dict.fromkeys(SOURCES, (1,)),
    **dict.fromkeys((*STICKS, "mouse_motion", "action"), (2,)),
    "pointer": (0, 2),
    "aspect": (1,),
    "pads": (1,),
}


def pair_of(numbers: Sequence[float]) -> Pair:
    """A level, from the one or two numbers of its signal."""
    return numbers[0], numbers[1] if len(numbers) > 1 else 0.0


def checked(signal: Sequence[Any], actions: Actions) -> Signal:
    """A copy of a signal. One that can't be taken is refused now, and not in some later tick."""
    kind, *rest = signal
    if kind == "text":
        return [kind, _checked_text(rest)]
    head = [kind]
    if kind in ("bind", "action"):
        head.append(name := rest.pop(0))
        shape = actions.action(name).shape
        if kind == "bind":
            [written] = rest
            if written is None:
                return [*head, None]
            return [*head, [each.written() for each in read_bindings(written, shape)]]
    if kind not in _COUNTS:
        raise ValueError(f"there is no signal {kind!r}.{did_you_mean(kind, _COUNTS)}")
    numbers = [float(each) for each in rest]
    if len(numbers) not in _COUNTS[kind] or not all(map(math.isfinite, numbers)):
        raise ValueError(f"{head[-1]!r} takes {_COUNTS[kind][-1]} finite numbers, not {rest}")
    if kind == "aspect" and numbers[0] <= 0:
        raise ValueError(f"a picture's aspect must be above 0, not {numbers[0]}")
    low = -1 if kind in STICKS else 0
    if kind in SOURCES and kind not in MOTIONS and not all(low <= n <= 1 for n in numbers):
        raise ValueError(f"{kind!r} goes from {low} to 1, and was given {rest}")
    return [*head, *numbers]


def _checked_text(rest: Sequence[Any]) -> str:
    if len(rest) != 1 or not isinstance(text := rest[0], str):
        raise ValueError(f"'text' takes one piece of text, not {rest!r:.80}")
    if len(text) > MAX_TEXT:
        raise ValueError(f"'text' has {len(text):,} characters, and the limit is {MAX_TEXT:,}")
    return text.encode(errors="replace").decode()  # half a surrogate pair could not be saved
