"""Explains the mistakes that a pass's author can make, in the words of the API."""

import contextlib
import functools
import inspect
import itertools
import re
import traceback
import typing
from collections.abc import Collection, Iterator
from types import FrameType
from typing import Any

from ..errors import WireworkError
from .costs import Ledger
from .images import Sampled, Target
from .state import Blend, Cull, DepthUse, State, Stencil, StencilChange, StencilTest


class NotAnImageError(WireworkError):
    """A Target, or nothing, stands where a Texture should."""


def check_word(node: str, what: str, word: object, words: Collection[str]) -> None:
    """Refuses a word that isn't one of some."""
    if word not in words:
        choices = ", ".join(map(repr, words))
        raise WireworkError(f"node {node!r}: `{what}` is one of {choices}, not {word!r}")


def check_state(node: str, state: State, target: Target) -> None:
    """Refuses a state with a wrong word, or one that the target can't follow."""
    if not isinstance(state, State):
        raise WireworkError(f"node {node!r}: `state` must be a State, and is {described(state)}")
    check_word(node, "blend", state.blend, words_of(Blend))
    check_word(node, "depth", state.depth, words_of(DepthUse))
    check_word(node, "cull", state.cull, words_of(Cull))
    if state.stencil is not None:
        _check_stencil(node, state.stencil)
        if not (target._depth and target._depth._image.form.format == "stencil"):
            raise WireworkError(
                f"node {node!r}: its target has no stencil. Make it with `stencil=True`"
            )


def _check_stencil(node: str, stencil: Stencil) -> None:
    if not isinstance(stencil, Stencil):
        raise WireworkError(
            f"node {node!r}: `stencil` must be a Stencil, and is {described(stencil)}"
        )
    check_word(node, "test", stencil.test, words_of(StencilTest))
    for what in "passed", "hidden":
        check_word(node, what, getattr(stencil, what), words_of(StencilChange))
    for what in "value", "read", "write":
        if not isinstance(number := getattr(stencil, what), int) or not 0 <= number <= 255:
            raise WireworkError(f"node {node!r}: `{what}` is an int from 0 to 255, not {number!r}")
    if stencil.back is not None:
        _check_stencil(node, stencil.back)


@functools.cache
def words_of(literal: Any) -> tuple[str, ...]:
    """The words of a `Literal`."""
    return typing.get_args(literal)


def described(value: object) -> str:
    """Such as `None` or `a Target`."""
    return "None" if value is None else f"a {type(value).__name__}"


@contextlib.contextmanager
def wrong_inputs_explained(ledger: Ledger) -> Iterator[None]:
    """If a pass fails on an input of the wrong type, blames the pass that returned that.

    It looks only after the failure, so that sound frames pay nothing.
    """
    try:
        yield
    except (AttributeError, TypeError, NotAnImageError) as error:
        calls = [call for call, _ in traceback.walk_tb(error.__traceback__)]
        for caller, call in itertools.pairwise(calls):
            if problem := _wrong_input(caller, call, ledger.costs):
                raise WireworkError(problem).with_traceback(error.__traceback__) from None
        raise


def _wrong_input(caller: FrameType, call: FrameType, nodes: Collection[str]) -> str | None:
    function, given = call.f_globals.get(call.f_code.co_name), call.f_locals
    if not inspect.isfunction(function) or function.__code__ is not call.f_code:
        return None
    frames = [each for each in given.values() if hasattr(each, "draw_models")]
    for port, hint in function.__annotations__.items() if frames else ():
        kind = typing.get_args(hint)[0] if typing.get_origin(hint) is typing.Annotated else hint
        is_image = inspect.isclass(kind) and issubclass(kind, Sampled | Target)
        if is_image and port in given and not isinstance(given[port], kind):
            # Generated code keeps each pass's result in a variable that is named after the node.
            variables = {name for name, each in caller.f_locals.items() if each is given[port]}
            sources = [node for node in nodes if re.sub(r"\W", "_", node) in variables]
            source = f", {sources[0]!r}," if len(sources) == 1 else ""
            return (
                f"node {frames[0].name!r}: its input {port!r} is {described(given[port])}. "
                f"The pass wired to it{source} must return a {kind.__name__}"
            )
    return None
