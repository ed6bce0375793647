"""One tree of boxes in Taffy, the flexbox engine that stretchable binds.

It calls the binding itself, and not stretchable's `Node`s. Those all live in one global tree, from
which they are never dropped, and each layout reads every one of them back.
"""

import functools
import logging
import math
import weakref
from collections.abc import Callable, Mapping, Sequence
from typing import Any

Measure = Callable[[int, float | None], tuple[float, float]]

UNITS, MIN_CONTENT = 1, 3  # of its kinds of length


@functools.cache
def _binding() -> Any:
    # Its import calls `logging.basicConfig`, which does nothing while the root has a handler.
    logging.root.addHandler(guard := logging.NullHandler())
    try:
        from stretchable import taffylib  # pyright: ignore[reportAttributeAccessIssue]
    finally:
        logging.root.removeHandler(guard)
    return taffylib


class Solver:
    """It works out again only the boxes that have changed, and those round them."""

    def __init__(self) -> None:
        self._taffy = taffy = _binding()
        self._tree = taffy.init()
        weakref.finalize(self, taffy.free, self._tree).atexit = False
        taffy.disable_rounding(self._tree)  # units aren't pixels
        self._result = taffy.PyLayout()

    def add(self, style: Mapping[str, Any], *, is_measured: bool = False) -> int:
        """A new box, with no parent."""
        node = self._taffy.node_create(self._tree, style)
        if is_measured:
            self._taffy.node_set_measure(self._tree, node, True)
        return node

    def drop(self, node: int) -> None:
        """Frees a box."""
        self._taffy.node_set_measure(self._tree, node, False)
        self._taffy.node_drop(self._tree, node)

    def restyle(self, node: int, style: Mapping[str, Any]) -> None:
        """Replaces its style."""
        self._taffy.node_set_style(self._tree, node, style)

    def remeasure(self, node: int) -> None:
        """Says that its natural size has changed."""
        self._taffy.node_mark_dirty(self._tree, node)

    def disown(self, node: int, count: int) -> None:
        """Takes away all its children."""
        for index in reversed(range(count)):
            self._taffy.node_remove_child_at_index(self._tree, node, index)

    def adopt(self, node: int, children: Sequence[int]) -> None:
        """Gives it more children."""
        for child in children:
            self._taffy.node_add_child(self._tree, node, child)

    def solve(self, root: int, size: tuple[float, float], measure: Measure) -> None:
        """Lays out. `measure` gets a box and the width for its content, or None for any."""
        errors: list[BaseException] = []

        def asked(_w: float, _h: float, across: Any, _down: Any, node: int) -> tuple[float, float]:
            kind = across["dim"]
            width = max(across["value"], 0) if kind == UNITS else 0 if kind == MIN_CONTENT else None
            try:
                return measure(node, width)
            except BaseException as error:  # noqa: BLE001 (the binding would log it, and go on)
                errors.append(error)
                return math.nan, math.nan

        width, height = ({"dim": UNITS, "value": float(side)} for side in size)
        room = {"width": width, "height": height}
        self._taffy.node_compute_layout_with_measure(self._tree, root, room, asked)
        if errors:
            raise errors[0]

    def result(self, node: int) -> Any:
        """Its `x`, `y`, `width`, `height`, `padding_top` and so on, until the next call."""
        self._taffy.node_get_layout(self._tree, node, self._result)
        return self._result
