"""What a compiled render graph takes besides its frame, as its own annotations say."""

import functools
import inspect
import typing
from collections.abc import Callable
from types import NoneType, UnionType
from typing import Any, NamedTuple


class Input(NamedTuple):
    """One of a graph's `[inputs]`."""

    type: Any  # for an optional one, that of its other values
    is_required: bool


def inputs_of(pipeline: Callable[..., Any]) -> dict[str, Input]:
    """By keyword. The pipeline is an instance of a compiled graph, or a function."""
    return _inputs(pipeline if inspect.isroutine(pipeline) else type(pipeline).__call__)


@functools.lru_cache(64)
def _inputs(call: Callable[..., Any]) -> dict[str, Input]:
    return {
        name: Input(_plain(each.annotation), each.default is each.empty)
        for name, each in inspect.signature(call, eval_str=True).parameters.items()
        if each.kind is each.KEYWORD_ONLY
    }


def _plain(hint: Any) -> Any:
    if typing.get_origin(hint) in (typing.Annotated, typing.Union, UnionType):
        return _plain(next(each for each in typing.get_args(hint) if each is not NoneType))
    return hint
