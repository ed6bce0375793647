"""Which camera a picture is from, and its rays."""

import math

import numpy as np

from ....runtime.assets.model import Viewpoint
from ....runtime.render.framing import Subject
from ....runtime.render.lenses import view_matrix
from ..stage import Stage
from ..tracing import unit
from ..tracing.sampling import Floats
from ..work import BakeError


def viewpoint(stage: Stage, name: str, aspect: float) -> Viewpoint:
    """The stage's camera of some name, or else its first, or else one that frames it all."""
    for each in stage.cameras:
        if name in ("", each.name):
            return each
    if name:
        known = ", ".join(repr(each.name) for each in stage.cameras) or "none"
        raise BakeError(f"the stage has no camera {name!r}. It has {known}")
    parts = [(part, e.matrix @ part.matrices) for e in stage.props for part in e.model.parts]
    return Viewpoint("", *Subject(parts).camera(aspect, list(stage.lights)))


def rays(view: Viewpoint, across: Floats, up: Floats, aspect: float) -> tuple[Floats, Floats]:
    """Their starts on the near plane and their directions, for places from -1 to 1 in a picture."""
    lens, axes = view.lens, np.array(view_matrix(view.matrix).to_list())[:3, :3].T
    is_flat = lens.projection == "orthographic"
    top = lens.height / 2 if is_flat else math.tan(math.radians(lens.fov / 2))
    top *= max((lens.aspect or 0) / aspect, 1)
    aside = np.stack([across * top * aspect, up * top], axis=1) @ axes[:2]
    ways = np.broadcast_to(-axes[2], aside.shape) if is_flat else aside - axes[2]
    starts = view.matrix[:3, 3] + ways * lens.near + aside * is_flat
    return starts.astype(np.float32), unit(ways).astype(np.float32)
