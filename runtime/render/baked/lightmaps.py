"""Draws lightmapped objects as copies of their models that have the lightmap's UVs."""

import dataclasses
import functools
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from ...assets import Model, Part, load_model
from ...assets.model import Floats
from ...baked.files import landmarks_of, topology_of
from ...baked.lightmaps import Layout, Lightmap
from ...baked.lightmaps_placed import Laid, Wearers
from ...node_packs import asset_path
from ...world import Fixture
from ...world.made import Made, MadeTexture, PartShader
from ..groups import Group
from ..made_parts import while_alive
from .channel import BAKED

if TYPE_CHECKING:
    from ..shelf import Shelf

NEAR = 0.005  # metres, or radians, by which something may be off the place where it was baked
_UV = "ww_in_lightmap_uv"
# With several samples, a pixel's middle may lie far outside a thin triangle, and so in another
# island. `centroid` keeps it inside.
_VERTEX = f"""
in vec2 {_UV};
centroid out vec2 ww_lightmap_uv;

void ww_made_world(inout vec3 position, inout vec3 normal, mat3x4 object, float time) {{
    vec4 place = ww_value(0);
    ww_lightmap_uv = {_UV} * place.xy + place.zw;
}}
"""
_SURFACE = f"""{BAKED}
centroid in vec2 ww_lightmap_uv;
uniform sampler2D ww_lightmap;
uniform float ww_lightmap_number, ww_lightmap_intensity;

void ww_made_shape(inout Surface s) {{
    vec3 light = textureLod(ww_lightmap, ww_lightmap_uv, 0.0).rgb;
    ww_baked = vec4(light * ww_lightmap_intensity, ww_lightmap_number);
}}
"""
_MOVED = "this has moved since it was baked, and takes its old light along"
_BENT = "this has another shape than when it was baked"
_UNFIT = "this has another mesh than when it was baked, so it is lit live"


def numbered(fixtures: Sequence[Fixture[object]]) -> list[tuple[int, Fixture[Laid]]]:
    """A view's lightmaps, with the numbers by which lamps know their surfaces."""
    laid: list = [each for each in fixtures if isinstance(each.data, Laid)]
    return list(enumerate(laid, 1))


def with_lightmaps(shelf: "Shelf", groups: Sequence[Group]) -> Iterator[Group]:
    """They keep their entries, so steps cull them as before. Having a form, they keep that."""
    wanted: dict[str, list[tuple[int, Fixture[Laid], Wearers]]] = {}
    for number, fixture in numbered(shelf.view.fixtures):
        for wearers in fixture.data.wearers:
            wanted.setdefault(wearers.model, []).append((number, fixture, wearers))
    for rest in groups:
        for number, fixture, wearers in () if rest.is_posed else wanted.get(rest.path, ()):
            serials = rest.serials
            places = wearers.serials.searchsorted(serials).clip(max=len(wearers.serials) - 1)
            is_mapped = wearers.serials[places] == serials
            if is_mapped.any() and (made := _made(shelf, number, fixture.data, wearers)):
                own, places, rest = rest.only(is_mapped), places[is_mapped], rest.only(~is_mapped)
                _check_places(own.matrices, fixture, wearers, places)
                yield own.drawn_as(made).with_values(wearers.places[places, None])
        if len(rest):
            yield rest


def _check_places(now: Floats, fixture: Fixture[Laid], wearers: Wearers, rows: np.ndarray) -> None:
    then = fixture.data.to_world(fixture) @ wearers.matrices[rows]
    if (has_moved := (abs(now - then) > NEAR + 1e-5 * abs(then)).any(axis=(1, 2))).any():
        fixture.data.report(wearers.paths[rows[has_moved]].tolist(), _MOVED)


def _made(shelf: "Shelf", number: int, laid: Laid, wearers: Wearers) -> Made | None:
    """None if the model no longer fits its layout."""
    path, layout = wearers.model, wearers.layout
    loaded = shelf.models[path][0]  # another after each reload

    def fit() -> _Fitted:
        is_outline = path in shelf.outlines
        model = load_model(asset_path(shelf.folder, path)) if is_outline else loaded.source
        return _Fitted(model, layout)

    fitted = while_alive(shelf.device, loaded, layout, fit)
    if fitted.fault:
        laid.report(wearers.paths.tolist(), fitted.fault)
    if fitted.model is None:
        return None
    image = functools.partial(_image, laid.lightmap)
    uniforms = {
        "ww_lightmap": while_alive(shelf.device, laid.lightmap, "lightmap", image),
        "ww_lightmap_number": float(number),
        "ww_lightmap_intensity": laid.intensity,
    }
    shaders = dict.fromkeys(fitted.columns, PartShader(_VERTEX, _SURFACE, uniforms))
    return Made(fitted.model, shaders, attributes=fitted.columns)


def _image(lightmap: Lightmap) -> MadeTexture:
    """With no mip levels, in which islands would mix."""
    return MadeTexture(np.pad(lightmap.pixels, ((0, 0), (0, 0), (0, 1))).astype(np.float16))


class _Fitted:
    """A model with its vertices parted at a layout's seams, and a part for each of its places."""

    def __init__(self, source: Model, layout: Layout) -> None:
        self.model: Model | None = None
        self.columns: dict[int, dict[str, Floats]] = {}
        self.fault = _UNFIT
        if topology_of(source) != layout.topology:
            return
        landmarks, parts = landmarks_of(source), list[Part]()
        is_bent = abs(landmarks - layout.landmarks).max() > 1e-4 * abs(landmarks).max()
        for part, uvs in zip(source.parts, layout.uvs, strict=True):
            if not uvs.size:
                parts.append(part)
                continue
            for matrix, corners in zip(part.matrices, uvs.reshape(len(uvs), -1, 2), strict=True):
                keys = np.column_stack([part.mesh.indices.ravel(), corners])
                distinct, indices = np.unique(keys, axis=0, return_inverse=True)
                mesh = part.mesh.picked(distinct[:, 0].astype(np.intp), indices.reshape(-1, 3))
                self.columns[len(parts)] = {_UV: distinct[:, 1:].astype(np.float32)}
                parts.append(dataclasses.replace(part, mesh=mesh, matrices=matrix[None]))
        self.model, self.fault = Model(tuple(parts)), _BENT if is_bent else ""
