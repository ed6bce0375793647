"""Counts what each pass of a frame does."""

import contextlib
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, fields


@dataclass
class Cost:
    """The work of one pass, or of a whole frame."""

    seconds: float = 0.0  # with the device's share only if `Renderer.timed` is on
    draws: int = 0
    triangles: int = 0
    bytes: int = 0  # of the images that it asked for, whether or not others share them
    target_binds: int = 0
    texture_binds: int = 0
    shader_binds: int = 0
    state_changes: int = 0

    @property
    def binds(self) -> int:
        """Every change of target, texture, shader or state."""
        return self.target_binds + self.texture_binds + self.shader_binds + self.state_changes

    def __add__(self, other: "Cost") -> "Cost":
        return Cost(*(getattr(self, f.name) + getattr(other, f.name) for f in fields(self)))


class Ledger:
    """The costs of the frame being drawn, and of the one before. `""` is the renderer's own."""

    def __init__(self) -> None:
        self.costs: dict[str, Cost] = {}
        self.previous: dict[str, Cost] = {}
        self.current, self.node = Cost(), ""
        self.wait: Callable[[], None] | None = None  # until the device has caught up
        self._since = time.perf_counter()

    def begin_frame(self) -> None:
        """Starts counting afresh."""
        self.previous, self.costs, self.current = self.costs, {}, Cost()
        self.turn_to("")

    @contextlib.contextmanager
    def paused(self) -> Iterator[None]:
        """The time spent inside is charged to no node."""
        if self.wait:
            self.wait()
        self.current.seconds += time.perf_counter() - self._since
        try:
            yield
        finally:
            self._since = time.perf_counter()

    def turn_to(self, node: str) -> None:
        """Charges what follows to a node."""
        if self.wait:
            self.wait()
        now = time.perf_counter()
        self.current.seconds += now - self._since
        self.current, self._since = self.costs.setdefault(node, Cost()), now
        self.node = node
