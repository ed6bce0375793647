"""What it costs to put one wedge in another's place: quadrics with attributes (Hoppe, 1999)."""

import numpy as np

from ..geometry import BATCH, Numbers, unit
from ..transforms import Doubles
from .surfaces import Surface
from .vectors import cross, dot

_ROWS, _COLUMNS = np.triu_indices(4)
_TWICE = np.where(_ROWS == _COLUMNS, 1.0, 2.0)
_OUTLINE = 2.0  # what the line of a seam or a border weighs, beside the triangle that has it


class Quadrics:
    """A wedge's row of `_sums`, times another's of `_terms`, is an error, squared and by area."""

    def __init__(self, surface: Surface, corners: Numbers, on_outline: np.ndarray) -> None:
        """`corners` are wedges, and `on_outline` tells of the edge that starts at each."""
        places, values = surface.places[surface.point_of], surface.values
        whole = np.column_stack([places, np.ones(len(places))])
        mixed = -2 * (values[:, :, None] * whole[:, None]).reshape(len(whole), -1)
        self._terms = np.column_stack([_squared(whole) * _TWICE, mixed, dot(values, values)])
        self._sums = np.zeros_like(self._terms)
        for start in range(0, len(corners), 8 * BATCH):
            own = corners[start : start + 8 * BATCH]
            rows = _of_triangles(places[own], values[own])
            for column, each in enumerate(rows.T):
                self._sums[:, column] += np.bincount(own.ravel(), each.repeat(3), len(places))
        triangles, sides = np.nonzero(on_outline)
        a, b, c = (corners[triangles, (sides + turn) % 3] for turn in range(3))
        across = cross(places[b] - places[a], places[c] - places[a])
        walls = _planes(unit(cross(places[b] - places[a], across)), places[a])
        rows = _squared(walls) * _OUTLINE * np.sqrt(dot(across, across))[:, None]
        for ends in a, b:
            np.add.at(self._sums[:, : len(_ROWS)], ends, rows)

    def areas(self, wedges: Numbers) -> Doubles:
        """Of the surface that each stands for."""
        return self._sums[wedges, -1]

    def costs(self, going: Numbers, staying: Numbers) -> Doubles:
        """For pairs of wedges."""
        costs = np.empty(len(going))
        for start in range(0, len(going), BATCH):
            some = slice(start, start + BATCH)
            costs[some] = dot(self._sums.take(going[some], 0), self._terms.take(staying[some], 0))
        return costs

    def merge(self, going: Numbers, staying: Numbers) -> None:
        """Those that stay then answer for both."""
        np.add.at(self._sums, staying, self._sums[going])


def _of_triangles(places: Doubles, values: Doubles) -> Doubles:
    first, u, v = places[:, 0], places[:, 1] - places[:, 0], places[:, 2] - places[:, 0]
    across = cross(u, v)
    squares = dot(across, across)[:, None]
    duals = np.stack([cross(v, across), cross(across, u)], axis=1)
    duals /= np.maximum(squares, 1e-24)[:, None]
    slopes = (values[:, 1:] - values[:, :1]).transpose(0, 2, 1) @ duals  # (n, k, 3)
    ramps = np.concatenate([slopes, values[:, 0, :, None] - slopes @ first[:, :, None]], axis=2)
    both = np.concatenate([ramps, _planes(unit(across), first)[:, None]], axis=1)
    square = (both.transpose(0, 2, 1) @ both)[:, _ROWS, _COLUMNS]
    rows = np.column_stack([square, ramps.reshape(len(first), -1), np.ones(len(first))])
    return rows * np.sqrt(squares)


def _planes(normals: Doubles, through: Doubles) -> Doubles:
    return np.column_stack([normals, -dot(normals, through)])


def _squared(vectors: Doubles) -> Doubles:
    return vectors[:, _ROWS] * vectors[:, _COLUMNS]
