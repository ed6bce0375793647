"""Which triangles of a part a draw has: its own, or those that a step has given it."""

import dataclasses

import numpy as np

from ..assets.model import Indices
from ..errors import WireworkError
from .gl_device import GlDevice
from .groups import Triangles
from .made_parts import while_alive
from .models import GpuPart, Spans


def spans_for(device: GlDevice, part: GpuPart, given: Triangles | None, adjacent: bool) -> Spans:
    """Their indices are uploaded if need be."""
    indices, ranges = given or (None, None)
    own = part.source.mesh.indices if indices is None else indices
    if ranges and not all(0 <= first <= first + count <= len(own) for first, count in ranges):
        raise WireworkError(f"a step gave ranges that lie outside a part's {len(own)} triangles")
    if not len(own) or ranges == ():
        return Spans(None, (), adjacent)
    if adjacent and ranges:  # a triangle's neighbours are among those that are drawn

        def gathered() -> Indices:
            return np.concatenate([own[first : first + count] for first, count in ranges])

        chosen = device.keep(("ranges", part, id(own), ranges), lambda: (gathered(), own))[0]
        buffer = _buffer(device, part, chosen, adjacent, is_own=indices is None)
        return Spans(buffer, ((0, len(chosen)),), adjacent)
    if indices is None:
        buffer = part.neighbours if adjacent else part.indices
    else:
        buffer = _buffer(device, part, indices, adjacent, is_own=False)
    return Spans(buffer, ranges or ((0, len(own)),), adjacent)


def _buffer(
    device: GlDevice, part: GpuPart, indices: Indices, adjacent: bool, *, is_own: bool
) -> object:
    def upload() -> object:
        from .adjacency import with_neighbours

        mesh, known = part.source.mesh, None if is_own else part.from_original
        count = len(mesh.positions if known is None else known)
        if (
            indices.shape[1:] != mesh.indices.shape[1:]
            or indices.min() < 0
            or indices.max() >= count
        ):
            raise WireworkError(f"a step gave indices that don't fit a part of {count} vertices")
        own = np.ascontiguousarray(indices if known is None else known[indices], np.uint32)
        if adjacent:
            own = with_neighbours(dataclasses.replace(mesh, indices=own, positions=part.welding()))
        return device.gl.buffer(np.ascontiguousarray(own))

    return while_alive(device, indices, (part, adjacent), upload)
