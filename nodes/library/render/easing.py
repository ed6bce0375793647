"""A measurement of the picture that follows it slowly, as an eye or a lens does."""

import math
from collections.abc import Mapping
from typing import Any

from ....runtime.render import Frame, Texture


def eased(frame: Frame, shader: str, uniforms: Mapping[str, Any], seconds: float) -> Texture:
    """The one pixel of a shader that goes a `share` of the way from `before`, which is its last."""
    clock = frame.keep(("eased", frame.name), lambda: [frame.time])
    elapsed, clock[0] = frame.time - clock[0], frame.time
    # When time stands still or is rewound, the picture must not depend on those before it.
    share = -math.expm1(-elapsed / seconds) if elapsed > 0 and seconds > 0 else 1.0
    before = frame.recall((1, 1), settles=True)
    now = frame.target((1, 1), colors=["color32"], clear=None)  # half floats would lose small steps
    frame.fill(now, shader, {**uniforms, "before": before, "share": share})
    frame.remember(result := frame.color(now))
    return result
