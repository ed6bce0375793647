"""A test's own values as graphs hold them, so that `(1, 0, 0)` will do for a vector."""

import inspect
import json
from collections.abc import Mapping
from typing import Any

from ..errors import SnapshotError
from ..plain_data import from_plain, to_plain
from .names import unknown

__tracebackhide__ = True


def typed(value: Any, annotation: Any, what: str) -> Any:
    """A copy of that type, or a `TypeError`."""
    try:
        return from_plain(json.loads(json.dumps(to_plain(value, ""))), annotation, "")
    except SnapshotError:
        kind = annotation.__name__ if isinstance(annotation, type) else annotation
        raise TypeError(f"{what} takes a {kind}, and was given {value!r:.80}") from None


def typed_inputs(taker: Any, inputs: Mapping[str, Any], source: str) -> dict[str, Any]:
    """The keywords for a graph's constructor or call."""
    parameters = inspect.signature(taker).parameters.values()
    known = {each.name: each for each in parameters if each.kind is each.KEYWORD_ONLY}
    if strays := sorted(inputs.keys() - known.keys()):
        raise unknown(source, "input", strays[0], known)
    for name in (n for n, each in known.items() if each.default is each.empty and n not in inputs):
        raise TypeError(f"{source} needs a value for its input {name!r}")
    return {name: typed(each, known[name].annotation, repr(name)) for name, each in inputs.items()}


def as_payload(fields: Mapping[str, Any]) -> dict[str, Any]:
    """Whoever hears an event makes vectors of its lists."""
    return {name: list(each) if type(each) is tuple else each for name, each in fields.items()}
