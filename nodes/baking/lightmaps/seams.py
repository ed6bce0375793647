"""Makes an image of texels' light, in which the two sides of every seam filter to one colour."""

from typing import Any

import numpy as np

from ....runtime.assets.model import Floats
from ..texels import Texels, padded
from ..tracing import Tracer
from ..tracing.sampling import Array
from .atlas import Atlas
from .joins import joins

_STIFFNESS = 30.0  # how much a step at a seam costs, against the same change to a texel


class Seams:
    """Those of an atlas. Finding them needs no light, so it can be done beforehand."""

    def __init__(self, tracer: Tracer, atlas: Atlas) -> None:
        pairs = joins(tracer.triangles.corners[atlas.rows], tracer.triangles.normals[atlas.rows])
        ends = atlas.uvs.reshape(-1, 2)[pairs] * atlas.size - 0.5
        seams = ends[(ends[:, 0] != ends[:, 1]).any(axis=(1, 2))]
        self._stitches = _stitches(seams, *atlas.size) if len(seams) else None

    def finished(self, texels: Texels, light: Floats) -> Floats:
        """(height, width, channels), stitched and padded."""
        from scipy.sparse.linalg import splu

        pixels = padded(texels.image(light), texels.covered(), 2)
        if self._stitches is None:
            return pixels
        (places, system), flat = self._stitches, pixels.reshape(-1, pixels.shape[2]).copy()
        # Factors leak unless the thread that made them frees them, so they aren't made ahead.
        flat[places] = splu(system).solve(flat[places].astype(np.float64)).clip(0)
        return flat.reshape(pixels.shape)


def _stitches(seams: Array, width: int, height: int) -> tuple[Array, Any]:
    """The texels that seams read, and the matrix of least squares for them.

    `seams` is (n, 2 sides, 2 ends, 2), in texels from the first centre.
    """
    from scipy import sparse

    lengths = np.linalg.norm(seams[:, :, 1] - seams[:, :, 0], axis=2).max(axis=1)
    counts = np.ceil(3 * lengths).astype(np.intp) + 1
    owners = np.repeat(np.arange(len(seams)), counts)
    along = (np.arange(len(owners)) - (counts.cumsum() - counts)[owners] + 0.5) / counts[owners]
    starts, ends = seams[owners, :, 0], seams[owners, :, 1]
    whole, part = np.divmod(starts + (ends - starts) * along[:, None, None], 1)
    square = np.array([(0, 0), (1, 0), (0, 1), (1, 1)])
    spots = (whole[:, :, None].astype(np.intp) + square).clip(0, (width - 1, height - 1))
    weights = np.where(square, part[:, :, None], 1 - part[:, :, None]).prod(axis=3) * [[1], [-1]]
    places, columns = np.unique(spots @ (1, width), return_inverse=True)
    rows = np.repeat(np.arange(len(owners)), 8)
    steps = sparse.csc_array((weights.ravel(), (rows, columns.ravel())))
    system = sparse.eye_array(len(places)) + _STIFFNESS * (steps.T @ steps)
    return places, sparse.csc_array(system)
