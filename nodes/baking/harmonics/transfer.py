"""How much of the light from each direction reaches each vertex (Sloan, Kautz and Snyder, 2002)."""

import numpy as np

from ....runtime.assets.model import Floats, Mesh, Model
from ....runtime.baked.files import landmarks_of, topology_of
from ....runtime.baked.harmonics import MATT, basis
from ....runtime.baked.transfer import PartTransfer, Transfer
from ..tracing import Hits, Lighting, Tracer, cosine_directions, dot, unit
from ..tracing.sampling import Random, Rows, squares
from ..work import BakeError, Chunk, Work
from .paths import reflected
from .splitting import MOST_VERTICES, split
from .spreading import RAYS_AT_ONCE, filled, lattices, rounds_of

_RAYS_A_SPOT = 16
_REACH = 0.4  # how far a vertex's spots lie towards the far sides of its triangles


class Patch:
    """The vertices of one place of one part, in the model's space.

    Attributes:
        twins: For each vertex, the one that is baked in its stead, so that seams don't show.
    """

    def __init__(self, mesh: Mesh, matrix: Floats) -> None:
        linear = matrix[:3, :3]
        self.positions: Floats = mesh.positions @ linear.T + matrix[:3, 3]
        self.normals: Floats = unit(mesh.normals @ np.linalg.pinv(linear))
        self.twins = _twins(mesh.positions, self.normals)
        self.indices = self.twins[mesh.indices]
        self._sign = np.float32(-1 if np.linalg.det(linear) < 0 else 1)
        self._corners = self.indices.ravel().argsort(kind="stable")  # vertex by vertex
        self.counts = np.bincount(self.indices.ravel(), minlength=len(self.positions))
        self._firsts = self.counts.cumsum() - self.counts

    def spots(self, vertices: Rows, random: Random) -> tuple[Floats, Floats]:
        """A point on a triangle close to each vertex, and that triangle's flat normal.

        The vertex itself may lie in the very plane of a wall, and see both sides of it.
        """
        corners = self._corners[self._firsts[vertices] + random.integers(self.counts[vertices])]
        triangles, first = np.divmod(corners, 3)
        a, b, c = (self.positions[self.indices[triangles, (first + i) % 3]] for i in range(3))
        out, along = 0.02 + 0.96 * squares(random, len(a)).T[..., None]
        offsets = _REACH * np.sqrt(out) * (b + (c - b) * along - a)
        return a + offsets, unit(np.cross(b - a, c - a)) * self._sign

    def links(self) -> Rows:
        """(n, 2): the ends of each edge, both ways round."""
        return self.indices[:, [0, 1, 1, 0, 1, 2, 2, 1, 2, 0, 0, 2]].reshape(-1, 2)


def _twins(positions: Floats, normals: Floats) -> Rows:
    """The first vertex that lies where each does, and faces nearly the same way."""
    places = np.unique(positions + 0.0, axis=0, return_inverse=True)[1].ravel()  # -0 becomes 0
    twins, left = np.arange(len(places)), np.arange(len(places))
    while len(left):
        _, firsts, own = np.unique(places[left], return_index=True, return_inverse=True)
        leaders = left[firsts][own]
        is_twin = (leaders == left) | (dot(normals[left], normals[leaders]) > 0.995)
        twins[left[is_twin]], left = leaders[is_twin], left[~is_twin]
    return twins


def transfer_of(
    work: Work, model: Model, spacing: float | None, samples: int, bounces: int
) -> Transfer:
    """With no samples it is unshadowed, and needs no rays or new vertices. Raises `BakeError`."""
    places = [
        (number, place, part.mesh, matrix)
        for number, part in enumerate(model.parts)
        if part.mesh.indices.shape[1] == 3 and len(part.mesh.indices)
        for place, matrix in enumerate(part.matrices)
    ]
    if not places:
        raise BakeError("the model has no triangles")
    if model.rig:
        work.warn("the model can be posed, and one that is posed is lit live, with no transfer")
    longest = spacing or float(np.linalg.norm(np.ptp(model.corners(), axis=0))) / 32
    lighting, parts, room = Lighting(Tracer(model)) if samples else None, [], MOST_VERTICES
    every = []
    for *_, mesh, matrix in places:
        points = mesh.positions @ matrix[:3, :3].T
        every.append(split(points, mesh.indices, longest if lighting else np.inf, room))
        room -= len(points) + len(every[-1].ends)
    done, total = 0, MOST_VERTICES - room
    for (number, place, mesh, matrix), splits in zip(places, every, strict=True):
        patch = Patch(splits.applied_to(mesh), matrix)
        own = work.part(done / total, (done + len(patch.positions)) / total)
        weights = (
            shadowed(own, lighting, patch, samples, bounces, done)
            if lighting
            else unshadowed(patch)
        )
        parts.append(PartTransfer(number, place, splits, weights))
        done += len(weights)
    return Transfer(tuple(parts), topology_of(model), landmarks_of(model))


def unshadowed(patch: Patch) -> Floats:
    """(vertices, 10, 4): no colour has bounced, and the straight light is a cosine lobe."""
    result = np.zeros((len(patch.normals), 10, 4), np.float32)
    result[:, :9, 3] = basis(patch.normals) * MATT
    return result


def shadowed(
    work: Work, lighting: Lighting, patch: Patch, samples: int, bounces: int, seed: int
) -> Floats:
    """(vertices, 10, 4): as `PartTransfer.weights`."""
    used = np.flatnonzero(patch.counts)
    rounds, spots = rounds_of(-(-samples // _RAYS_A_SPOT), most=16)

    def job(chunk: Chunk) -> tuple[Floats, Floats]:
        vertices = used[chunk.rows]
        total, good = _round(lighting, patch, vertices, spots, bounces, chunk.random)
        for _ in range(rounds - 1):
            work.check()
            more, count = _round(lighting, patch, vertices, spots, bounces, chunk.random)
            total, good = total + more, good + count
        return (total / np.maximum(good, 1)[:, None, None]).astype(np.float32), good

    result, is_good = np.zeros((len(patch.counts), 10, 4), np.float32), patch.counts == 0
    size = RAYS_AT_ONCE // (spots * _RAYS_A_SPOT)
    means, counts = zip(*work.spread(job, len(used), size, seed), strict=True)
    result[used], is_good[used] = np.concatenate(means), np.concatenate(counts) > 0
    links = patch.links()
    result = filled(result, is_good, links)
    if result[..., :3].any():  # that light is the noisiest, and changes slowly
        result[..., :3] = _smoothed(result[..., :3], patch, links)
    return result[patch.twins]


def _round(
    lighting: Lighting, patch: Patch, vertices: Rows, spots: int, bounces: int, random: Random
) -> tuple[Floats, Floats]:
    """The sums over some rays for each vertex, and how many of those began in the open."""
    tracer, count, each = lighting.tracer, len(vertices), spots * _RAYS_A_SPOT
    points, faces = patch.spots(vertices.repeat(spots), random)
    # A spot takes every so many of its vertex's directions, which lie all round it.
    points, faces = (
        np.tile(e.reshape(count, spots, 3), (1, _RAYS_A_SPOT, 1)).reshape(-1, 3)
        for e in (tracer.lifted(points, faces), faces)
    )
    normals = patch.normals[vertices].repeat(each, axis=0)
    directions = cosine_directions(normals, lattices(random, count, each))
    # A smooth normal sends some rays into their own triangle. They go as if mirrored in it.
    ways = directions - 2 * np.minimum(dot(directions, faces), 0)[:, None] * faces
    hits = tracer.hits(points, ways)
    is_back = (hits.triangle >= 0) & (dot(tracer.triangles.faces[hits.triangle], ways) > 0)
    is_open = is_back.reshape(count, -1, spots).mean(axis=1) < 0.9
    counted = np.tile(is_open, _RAYS_A_SPOT).ravel()
    total = np.zeros((count, 10, 4), np.float32)
    straight = (counted & (hits.triangle < 0)).astype(np.float32).reshape(count, 1, each)
    total[:, :9, 3] = (straight @ basis(directions).reshape(count, each, 9))[:, 0]
    if bounces:
        exits, colors = _exits(tracer, hits, ways, bounces, random)
        colors *= counted[:, None]
        terms = basis(exits).reshape(count, each, 9).swapaxes(1, 2)
        total[:, :9, :3] = terms @ colors.reshape(count, each, 3)
    if lighting.emitters or lighting.all_lamps:
        own = lighting.glow(points, normals, random, rivals=1)
        own += (
            tracer.materials.emission(hits) * lighting.glow_share(hits, ways, normals, 1)[:, None]
        )
        own += reflected(lighting, hits, ways, bounces, random)
        total[:, 9, :3] = (own * counted[:, None]).reshape(count, each, 3).sum(axis=1)
    return total, is_open.sum(axis=1, dtype=np.float32) * _RAYS_A_SPOT


def _exits(
    tracer: Tracer, hits: Hits, directions: Floats, bounces: int, random: Random
) -> tuple[Floats, Floats]:
    """Where each ray that has met a surface leaves the model, and the colour that it has left."""
    exits, colors = directions.copy(), np.zeros_like(directions)
    rows, left = np.arange(len(directions)), np.ones_like(directions)
    for _ in range(bounces):
        met = np.flatnonzero(hits.triangle >= 0)
        if not len(met):
            break
        surface = tracer.surface(hits.picked(met), directions[met])
        rows, left = rows[met], left[met] * surface.albedo * ~surface.is_inside[:, None]
        directions = cosine_directions(surface.normal, squares(random, len(rows)))
        hits = tracer.hits(surface.start, directions)
        out = np.flatnonzero(hits.triangle < 0)
        exits[rows[out]], colors[rows[out]] = directions[out], left[out]
    return exits, colors


def _smoothed(values: Floats, patch: Patch, links: Rows) -> Floats:
    """Each vertex shares with the neighbours that face its way."""
    takers, givers = links.T
    weights = np.maximum(dot(patch.normals[takers], patch.normals[givers]), 0) ** 8 / 2
    totals = 1 + np.bincount(takers, weights, len(values)).astype(np.float32)
    result = values.copy()
    for term in range(10):  # one at a time, which bounds the memory
        for _ in range(2):
            given = result[givers, term] * weights[:, None]
            shared = np.stack([np.bincount(takers, e, len(values)) for e in given.T], axis=1)
            result[:, term] = (result[:, term] + shared) / totals[:, None]
    return result
