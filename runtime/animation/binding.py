"""Fits a clip to a rig by its joints' names."""

from ..assets.clips import Clip
from .poses import Body
from .sampling import Bound


def bind(clip: Clip, body: Body) -> Bound:
    """Raises LookupError if the clip moves nothing that the body has."""
    return Bound(clip, body)
