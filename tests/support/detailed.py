"""Meshes with many triangles, and slow and plain ways to judge what is left of them."""

from collections import Counter

import numpy as np

from wirework.runtime.assets import Material, Mesh, Part


def grid(columns, rows=None):
    """UVs and triangles."""
    rows = rows or columns
    uvs = np.indices((rows + 1, columns + 1)).reshape(2, -1).T[:, ::-1] / (columns, rows)
    a = np.array([row * (columns + 1) + n for row in range(rows) for n in range(columns)])
    above = a + columns + 1
    return uvs, np.uint32([a, a + 1, above + 1, a, above + 1, above]).T.reshape(-1, 3)


def sheet(side=8, **columns):
    """A flat square from (0, 0) to (1, 1). Further columns are functions of x and y."""
    uvs, indices = grid(side)
    positions = np.float32(np.pad(uvs, ((0, 0), (0, 1))))
    more = {name: np.float32(each(*uvs.T)).T for name, each in columns.items()}
    return Mesh(indices, positions, np.float32([[0, 0, 1]] * len(uvs)), **more)


def globe(side=10):
    """Of radius 1, with a seam in its UVs."""
    uvs, indices = grid(2 * side, side)
    around, up = 2 * np.pi * uvs[:, 0], np.pi * uvs[:, 1]
    points = np.float32([np.sin(up) * np.sin(around), -np.cos(up), np.sin(up) * np.cos(around)]).T
    return Mesh(indices, points, points, uvs={0: np.float32(uvs)})


def part(mesh, name=""):
    return Part(mesh, Material(name))


def obj_of(**meshes):
    """The text of a file with an object for each."""
    lines, first = [], 1
    for name, mesh in meshes.items():
        lines += [f"o {name}", "s 1", *("v {} {} {}".format(*each) for each in mesh.positions)]
        lines += ["f {} {} {}".format(*each) for each in mesh.indices + first]
        first += len(mesh.positions)
    return "\n".join(lines)


def corners_of(parts):
    return np.concatenate([each.mesh.positions[each.mesh.indices] for each in parts])


def open_edges(corners):
    """Those that no triangle runs along the other way."""
    places = [[*map(tuple, each)] for each in corners.round(5).tolist()]
    edges = Counter((each[n - 1], each[n]) for each in places for n in range(3))
    return [(a, b) for (a, b), count in edges.items() if edges[b, a] != count]


def blended(mesh, values, points):
    """What a flat mesh in XY makes of its vertices' values at some points."""
    corners = np.insert(mesh.positions[mesh.indices][..., :2], 2, 1, axis=2)
    shares = np.einsum("pi,tij->ptj", np.insert(points, 2, 1, axis=1), np.linalg.inv(corners))
    inside = shares.min(axis=2).argmax(axis=1)
    own = shares[np.arange(len(points)), inside]
    return np.einsum("pk,pk...->p...", own, values[mesh.indices[inside]])
