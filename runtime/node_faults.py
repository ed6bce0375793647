"""Puts a run-time error into words: the node that raised it, and the user's share of the stack."""

import re
import traceback
from pathlib import Path

from .errors import WireworkError
from .packages import BUILD_PACKAGE_PREFIX
from .source_maps import Origin, origins, widget_origin

_WIREWORK = Path(__file__).resolve().parents[1]
_OWN = [_WIREWORK / name for name in ("cli", "compiler", "graphs", "nodes", "runtime", "studio")]


class OtherGraphsError(WireworkError):
    """The fault of a graph that the running one only uses, as a pass does a material."""

    origin: Origin
    cause: str


def node_fault(error: BaseException) -> tuple[Origin, str] | None:
    """The innermost node that an error passed through, if there is one, and what went wrong."""
    if isinstance(error, OtherGraphsError):
        return error.origin, error.cause
    if not (found := origins(error)):
        return None
    *outer, inner = found
    cause = str(error) if isinstance(error, WireworkError) else f"{type(error).__name__}: {error}"
    cause = re.sub(rf"^node '([^']*/)?{re.escape(inner.node)}': ", "", cause)  # as a shader's does
    uses = "".join(
        f", used by {each.node!r} in {each.source}"
        for each in reversed(outer)
        if each.source != inner.source
    )
    return inner, cause + uses


def users_traceback(error: BaseException) -> str:
    """The traceback from the graph's code or a widget's on, if it runs through a user's Python."""
    frames = list(traceback.walk_tb(error.__traceback__))
    generated = [i for i, (frame, _) in enumerate(frames) if _is_generated(frame.f_globals)]
    after = frames[generated[-1] + 1 :] if generated else []
    widgets = [i for i, (frame, _) in enumerate(frames) if widget_origin(frame)]
    if widgets and widgets[-1] > max(generated, default=-1):
        generated, after = widgets, frames[widgets[0] :]
    # Whatever a built-in node calls is ours to answer for.
    if not after or _is_ours(Path(after[0][0].f_code.co_filename)):
        return ""
    while _is_ours(Path(frames[-1][0].f_code.co_filename)):
        frames.pop()
    stack = traceback.StackSummary.extract(iter(frames[generated[0] :]))
    lines = ["Traceback (most recent call last):\n", *stack.format()]
    return "".join([*lines, f"{type(error).__name__}: {error}"])


def _is_generated(scope: dict[str, object]) -> bool:
    return str(scope.get("__name__")).startswith(BUILD_PACKAGE_PREFIX)


def _is_ours(file: Path) -> bool:
    return any(file.resolve().is_relative_to(folder) for folder in _OWN)
