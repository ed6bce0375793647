"""The curves of `render.tone_map`, on arrays."""

import numpy as np

from ...library.render.tone import Curve
from ..tracing.sampling import Floats

_KNEE = 0.7


def toned(light: Floats, curve: Curve) -> Floats:
    """Linear RGB of any brightness, brought within 0 to 1."""
    light = light.clip(0, 65504)
    if curve == "aces":
        light = light * 0.6
        return np.minimum(light * (2.51 * light + 0.03) / (light * (2.43 * light + 0.59) + 0.14), 1)
    if curve == "hable":
        return (_film(2 * light) / _film(np.full(3, 11.2, np.float32))).clip(0, 1)
    peak = np.maximum(light.max(axis=-1, keepdims=True), _KNEE)
    shown = _KNEE + (peak - _KNEE) / (1 + (peak - _KNEE) / (1 - _KNEE))
    bleach = (peak - shown) / (peak - shown + 8)
    return (light / peak * (1 - bleach) + bleach) * shown


def _film(x: Floats) -> Floats:
    return (x * (0.15 * x + 0.05) + 0.004) / (x * (0.15 * x + 0.5) + 0.06) - 0.02 / 0.3
