"""Finds when the small, separate pieces of a surface may be left out: bolts, beads and the like."""

import numpy as np

from ..transforms import Doubles
from .measuring import Shell
from .surfaces import Surface

_MOST_ERROR = 0.08  # a level that lacks more would be for models of a few pixels


def island_errors(surface: Surface) -> Doubles:
    """For each triangle, as a share of the size: the error at which its whole piece goes.

    That is the piece's own size, or twice its gap to pieces at least twice as large, if that is
    more. So a crown of small leaves stays, and so do the largest pieces.
    """
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    places, triangles = surface.places, surface.point_of[surface.wedge_of[surface.triangles]]
    ends = triangles[:, :2].ravel(), triangles[:, 1:].ravel()
    links = coo_array((np.ones(len(ends[0]), bool), ends), (len(places),) * 2)
    count, island_of = connected_components(links, directed=False)
    lows, highs = np.full((count, 3), np.inf), np.full((count, 3), -np.inf)
    np.minimum.at(lows, island_of, places)
    np.maximum.at(highs, island_of, places)
    sizes = np.linalg.norm(highs - lows, axis=1)
    octaves = np.floor(np.log2(np.maximum(sizes, 1e-4)))
    errors, owners = np.full(count, np.inf), island_of[triangles[:, 0]]
    for octave in np.unique(octaves[owners][sizes[owners] <= _MOST_ERROR]):
        if len(hosts := triangles[octaves[owners] > octave + 1]):
            own, points = octaves == octave, np.flatnonzero(octaves[island_of] == octave)
            errors[own] = sizes[own]
            np.maximum.at(
                errors, island_of[points], 2 * Shell(places, hosts).bounds(places[points])
            )
    return np.where(errors <= _MOST_ERROR, errors, np.inf)[owners]
