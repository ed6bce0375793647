"""An error in a preview's child, as its answer tells it."""

import sys

from ...runtime import WireworkError
from ...runtime.node_faults import node_fault, users_traceback
from ...runtime.source_maps import origins

Fault = tuple[dict[str, str], str]  # the node that it passed through in each file, and a message


def fault_of(error: Exception) -> Fault:
    """A stack through the user's Python goes to standard error, which the Log shows."""
    if stack := users_traceback(error):
        print(stack, file=sys.stderr)
    if found := node_fault(error):
        inner, message = found
        nodes = {each.source: each.node for each in origins(error)}
        return nodes, f"{inner.source}: node {inner.node!r}: {message}"
    is_ours = isinstance(error, WireworkError)
    return {}, str(error) if is_ours else f"{type(error).__name__}: {error}"
