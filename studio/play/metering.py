"""The child's side of the Meter dock: measures a held game's view, a frame at a time."""

import base64
import dataclasses
import zlib
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from ...runtime.render import Renderer
from ...runtime.render.meter import Measuring, Reading
from ...runtime.world import View
from .probe import source_of

PICTURES = "difference", "plain", "simplified"


class Metering:
    """Each message has the `serial` of the order that it answers."""

    def __init__(self, tell: Callable[..., None]) -> None:
        self._tell = tell
        self._order: Mapping[str, Any] | None = None
        self._frames: Iterator[None] | None = None
        self._readings: dict[str, Reading] = {}

    @property
    def is_wanted(self) -> bool:
        """Whether there is measuring to do."""
        return self._order is not None

    def take(self, order: Mapping[str, Any] | None) -> None:
        """Starts afresh, or with no order stops."""
        self._order, self._frames = order, None

    def interrupt(self) -> None:
        """Something else has been drawn, so it must start again."""
        self._frames = None

    def advance(self, renderer: Renderer, view: Callable[[], View]) -> None:
        """Draws one frame. An error ends the measuring, and is raised."""
        order, self._order = self._order, None
        assert order
        self._frames = self._frames or self._measure(renderer, view(), order)
        try:
            next(self._frames)
        except StopIteration:
            return
        except BaseException as error:
            self._tell("measured", serial=order["serial"], failure=str(error) or repr(error))
            raise
        self._order = order

    def send_picture(self, node: str, which: str) -> None:
        """They go one at a time, and only when they are looked at."""
        if node in self._readings and which in PICTURES:
            pixels = getattr(self._readings[node], which)[..., :3]
            data = base64.b64encode(zlib.compress(pixels.tobytes(), 1)).decode()
            self._tell("meter_picture", node=node, which=which, shape=pixels.shape, data=data)

    def _measure(self, renderer: Renderer, view: View, order: Mapping[str, Any]) -> Iterator[None]:
        paths = (each.split("/") for each in renderer.steps)
        # Each subgraph is measured as a whole too, and listed before its nodes.
        names = dict.fromkeys("/".join(e[: n + 1]) for e in paths for n in range(len(e)))
        work = Measuring(renderer, view, *names, alone=order["alone"], seconds=order["seconds"])
        for _ in work:
            self._tell("measuring", serial=order["serial"], share=work.share)
            yield
        self._readings = {each.node: each for each in work.readings}
        self._tell(
            "measured",
            serial=order["serial"],
            failure="",
            pipeline=source_of(renderer),
            size=renderer.size,
            quality=renderer.quality_in_use,
            readings=[_figures(each) for each in work.readings],
        )


def _figures(reading: Reading) -> dict[str, Any]:
    names = (each.name for each in dataclasses.fields(reading) if each.name not in PICTURES)
    return {name: getattr(reading, name) for name in names}
