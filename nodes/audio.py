"""The API for writing the nodes of `audio` graphs, which work on a block of samples at a time.

A `Signal` is a float32 array of (frames, 2), which a node must not change. A `Ramped` number is a
float while it stands still, and otherwise an array with a row for each frame, so it broadcasts
against a signal. It is kept within its `Range`, and a signal can be wired to it.
"""

import functools
from collections.abc import Callable
from typing import Annotated, Any, dataclass_transform

import numpy as np

from ..runtime.audio.mixing import RATE, Block, Ramp, Samples, is_silent
from ..runtime.audio.mixing.blocks import cleaned
from ..runtime.audio.mixing.levels import amplitude
from ..runtime.crowds import kernel
from .decorators import Definition, node
from .port_types import SIGNAL, Plain

RAMPED = Plain("float", float)  # equal to any float, and told apart by `is`

Signal = Annotated[Samples, SIGNAL]
Ramped = Annotated[Any, RAMPED, Ramp]  # or `typing` would hand back an equal one from its cache


@dataclass_transform()
def audio_node(name: str, **options: Any) -> Callable[[Definition], Definition]:
    """`@node`, for one that gives signals. They may be of any float type, and mono as (frames, 1).

    A NaN or an infinity in them becomes silence, and the node's memory starts afresh.
    """

    def mark(definition: Any) -> Any:
        if isinstance(definition, type):
            definition.__call__ = _guarded(definition.__call__, has_memory=True)
        else:
            definition = _guarded(definition, has_memory=False)
        return node(name, **options)(definition)

    return mark


def _guarded(function: Callable[..., Any], has_memory: bool) -> Callable[..., Any]:
    def checked(value: Any, owner: Any) -> Any:
        if not isinstance(value, np.ndarray) or is_silent(value):
            return value
        if value.shape[1:] != (2,):
            if value.shape[1:] != (1,):
                raise ValueError(f"a signal's shape is (frames, 2), and not {value.shape}")
            value = value.repeat(2, 1)
        value, was_finite = cleaned(value)
        if has_memory and not was_finite:
            owner.__init__()
        return value

    @functools.wraps(function)
    def guarded(*arguments: Any, **ports: Any) -> Any:
        result, owner = function(*arguments, **ports), arguments[0] if has_memory else None
        if isinstance(result, tuple):
            return type(result)(*(checked(each, owner) for each in result))
        return checked(result, owner)

    return guarded


__all__ = ["RATE", "Block", "Ramped", "Signal", "amplitude", "audio_node", "is_silent", "kernel"]
