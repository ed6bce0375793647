"""Asks the device whether boxes show. The answers are never read: they stay there, for draws."""

import contextlib
from collections.abc import Iterator, Sequence

from pyglm import glm

from ..gl_device import GlDevice
from ..shaders import glsl
from ..state import State

_ANY_SAMPLES_PASSED, _TRIANGLE_STRIP = 0x8C2F, 0x0005
_QUERY_WAIT = 0x8E13  # the device waits for the answer, and our thread goes on
_TESTING = State(depth="test", cull="none", color=False, clamp=True)


class BoxQueries:
    """A device's pool of queries, each of which is used once in a frame."""

    def __init__(self, device: GlDevice) -> None:
        self._device = device
        self._names: list[int] = []
        self._frame, self._used = -1, 0

    def ask(self, node: str, matrix: glm.mat4, boxes: Sequence[Sequence[float]]) -> list[int]:
        """A query for each box's six numbers, against the depth that is bound. It draws nothing."""
        device, raw = self._device, self._device.raw
        if self._frame != device._frame:
            self._frame, self._used = device._frame, 0
        start, self._used = self._used, self._used + len(boxes)
        self._names += [raw.new_query() for _ in range(self._used - len(self._names))]
        program = device.program(node, glsl("occlusion_box"), "", "void main() {}")
        strip = device.keep(program, lambda: device.gl.vertex_array(program.gl, []))
        device.bindings.state(_TESTING)
        for name, box in zip(names := self._names[start : self._used], boxes, strict=True):
            program.use(node, {"view_projection": matrix, "low": box[:3], "high": box[3:]})
            raw.begin_query(_ANY_SAMPLES_PASSED, name)
            strip.render(_TRIANGLE_STRIP, 14)
            raw.end_query(_ANY_SAMPLES_PASSED)
        device.ledger.current.draws += len(boxes)
        device.ledger.current.triangles += 12 * len(boxes)
        return names

    @contextlib.contextmanager
    def if_it_showed(self, name: int) -> Iterator[None]:
        """The device drops the draws inside, if no sample of a query's box passed."""
        self._device.raw.begin_conditional_render(name, _QUERY_WAIT)
        try:
            yield
        finally:
            self._device.raw.end_conditional_render()

    def release(self) -> None:
        """Frees the queries."""
        while self._names:
            self._device.raw.delete_query(self._names.pop())
