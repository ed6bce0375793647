"""Simpler shapes that are drawn in the places of a view's models."""

import dataclasses
import functools
import itertools
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ..assets import Material, Mesh, Model, Part
from ..assets.model import Floats, placed_corners
from ..assets.rigs import Rig
from ..world.made import Made
from ..world.view import Posed
from .device import LINGER
from .drawing import Drawing
from .gl_device import GlDevice
from .groups import Group
from .models import GpuModel
from .posed_proxies import by_names, jointed_parts
from .shelf import Shelf
from .sights import Sight
from .state import Objects
from .steps import Groups

# A hull has the outermost point in each of these ways, so 98 corners at most.
_WAYS = np.array([each for each in itertools.product(range(-2, 3), repeat=3) if any(each)], "f4")
_FEW_WAYS = _WAYS[(_WAYS % 2 == 0).all(axis=1)]  # 26, for the hull on each joint


class ProxyDrawing(Drawing):
    """Some of a frame's objects, each as a `box`, a `hull` or a model file."""

    def __init__(self, real: Drawing, objects: Objects, proxy: str) -> None:
        used = dict.fromkeys(each.path for each in real.selection.selected(objects))
        super().__init__(_ProxyShelf(real.shelf, list(used), proxy))
        self.selection, self.offered = real.selection, real.offered
        self._stand_ins: dict[Group, Group] = {}

    def groups(self, objects: Objects, sight: Sight, hidden: tuple[str, ...] = ()) -> Groups:
        """Steps choose among the real ones. Whatever form they give those, the proxy is drawn."""
        real = [e for e in super().groups(objects, sight, hidden) if e.path in self.shelf.models]
        for each in real:
            if each not in self._stand_ins:
                self._stand_ins[each] = dataclasses.replace(
                    each.drawn_as(each.path), _shelf=self.shelf
                )
        return tuple(self._stand_ins[each] for each in real)


class _ProxyShelf(Shelf):
    def __init__(self, real: Shelf, paths: Sequence[str], proxy: str) -> None:
        self._real, self._proxy = real, proxy
        used = {path: real.view.models[path] for path in paths}
        super().__init__(real.device, real.folder, real.view, used, real.watch)
        self.close()  # its groups are the real one's

    def made_of(self, form: str | Made) -> None:
        return None

    def model_of(self, form: str | Made) -> GpuModel:
        if self._proxy not in ("box", "hull"):
            return self._real.model_of(self._proxy)
        path = str(form)
        device, model = self.device, self._real.model_of(path)
        assert isinstance(device, GlDevice)

        def make() -> GpuModel:
            is_box = self._proxy == "box"
            still = proxy_of([each.source for each in model.parts], is_box=is_box)
            rig = model.rig and _proxy_rig(model.rig, is_box)
            return GpuModel(device, Path(path), dataclasses.replace(still, rig=rig))

        return device.keep((self._proxy, model), make, LINGER)

    def _poses(self, path: str) -> Posed | None:
        own, real = self.models[path][0].rig, self._real.models[path][0].rig
        if not (own and real and path in self._real.posings):
            return None
        posed = self.view.poses[path]
        return posed if own.skeleton is real.skeleton else by_names(posed, real, own)


def proxy_of(parts: Sequence[Part], *, is_box: bool) -> Model:
    """One closed shape round the triangles that aren't blended. Its faces look outwards."""
    points = [
        _outermost(part.mesh.positions[np.unique(part.mesh.indices)], part.matrices, _WAYS)
        for part in parts
        if part.mesh.indices.shape[1] == 3 and part.material.alpha_mode != "BLEND"
    ]
    if not points:
        return Model(())
    return Model((Part(_shape_round(np.concatenate(points), is_box, _WAYS), Material()),))


def _proxy_rig(rig: Rig, is_box: bool) -> Rig:
    parts = jointed_parts(rig, functools.partial(_shape_round, is_box=is_box, ways=_FEW_WAYS))
    return Rig(rig.skeleton, rig.morphs, parts, proxy_of(rig.fixed, is_box=is_box).parts)


def _shape_round(points: Floats, is_box: bool, ways: Floats) -> Mesh:
    here = np.eye(4, dtype=np.float32)[None]
    corners = _outermost(points, here, ways)
    if is_box:
        corners = placed_corners(np.array([corners.min(axis=0), corners.max(axis=0)]), here)
    return _hull(corners)


def _outermost(points: Floats, matrices: Floats, ways: Floats) -> Floats:
    """Of some points at each of some places. The ways are squeezed to suit a long or flat shape."""
    found: list[Any] = []
    for matrix in matrices:
        placed = points @ matrix[:3, :3].T + matrix[:3, 3]
        evened = np.ascontiguousarray(_in_unit_cube(placed).T)
        found.append(placed[np.unique([(way @ evened).argmax() for way in ways])])
    return np.concatenate(found)


def _in_unit_cube(points: Floats) -> Floats:
    return (points - points.min(axis=0)) / np.maximum(np.ptp(points, axis=0), 1e-30)


def _hull(corners: Floats) -> Mesh:
    from scipy.spatial import ConvexHull

    # Shaken a little, even a flat shape has an inside, and so two sides.
    corners = np.resize(corners, (max(len(corners), 4), 3))
    shaken = _in_unit_cube(corners) + 1e-6 * np.random.default_rng(0).random(corners.shape)
    hull: Any = ConvexHull(shaken)
    a, b, c = shaken[hull.simplices.T]
    is_inward = (np.cross(b - a, c - a) * hull.equations[:, :3]).sum(axis=1) < 0
    indices = np.where(is_inward[:, None], hull.simplices[:, ::-1], hull.simplices)
    return Mesh(indices.astype(np.uint32), corners, np.zeros_like(corners))
