"""Draws objects that have radiance transfer as finer copies, whose vertices light themselves."""

import dataclasses
import logging
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from pyglm import glm

from ...assets import AssetError, Model, load_model
from ...assets.following import Following
from ...assets.versions import version_of
from ...baked.harmonics import SCALES
from ...baked.transfer import DISTANT_LIGHT, Transfer, Transferring, read_transfer
from ...errors import WireworkError
from ...materials import Sampler
from ...materials.graph import FROM_PIPELINE
from ...node_packs import asset_path
from ...world import Fixture
from ...world.made import Made, MadeTexture, PartShader
from ..groups import Group
from ..made_parts import while_alive
from ..shaders import glsl
from ..tables import WIDTH
from .channel import BAKED
from .lightmaps import numbered

if TYPE_CHECKING:
    from ..shelf import Shelf

_SURFACE = f"""{BAKED}
centroid in vec3 ww_transferred;

void ww_made_shape(inout Surface s) {{
    ww_baked = vec4(ww_transferred, gl_FrontFacing ? -1.0 : 0.0);
}}
"""
_transfers = Following(read_transfer, most=64)


def with_transfer(shelf: "Shelf", groups: Sequence[Group]) -> Iterator[Group]:
    """Objects that share a model and a file still share their draws."""
    view = shelf.view
    tagged = {e.parent_tag: e for e in view.fixtures if isinstance(e.data, Transferring)}
    wearers: dict[Transferring, dict[int, Fixture[Transferring]]] = {}  # by the numbers of looks
    for number, look in enumerate(view.looks if tagged else ()):
        if fixture := next(filter(None, map(tagged.get, look.tags)), None):
            wearers.setdefault(fixture.data, {})[number] = fixture
    for rest in groups:
        is_plain = rest.path in view.model_looks and rest.path not in view.made
        for settings, looks in wearers.items() if is_plain and not rest.is_posed else ():
            if (is_own := np.isin(rest.looks, list(looks))).any():
                _refuse_lightmaps(shelf, own := rest.only(is_own), looks)
                if made := _made(shelf, rest.path, settings):
                    yield own.drawn_as(made)
                    rest = rest.only(~is_own)
        if len(rest):
            yield rest


def _refuse_lightmaps(
    shelf: "Shelf", group: Group, looks: dict[int, Fixture[Transferring]]
) -> None:
    for _, lightmap in numbered(shelf.view.fixtures):
        for mapped in (each for each in lightmap.data.wearers if each.model == group.path):
            if len(both := group.looks[np.isin(group.serials, mapped.serials)]):
                path = looks[int(both[0])].path
                raise WireworkError(
                    f"{path.rpartition('/')[0]!r} has both radiance transfer and a place in "
                    f"{lightmap.data.file}, and can take only one. Remove {path!r}, or bake the "
                    "lightmap without this object"
                )


def _made(shelf: "Shelf", path: str, settings: Transferring) -> Made | None:
    """None, with one warning, if the file can't be used."""
    loaded, file = shelf.models[path][0], asset_path(shelf.folder, settings.file)
    shelf.watch.files[file] = version = version_of(file)

    def fit() -> _Fitted:
        is_outline = path in shelf.outlines
        return _Fitted(
            load_model(asset_path(shelf.folder, path)) if is_outline else loaded.source, file, path
        )

    fitted = while_alive(shelf.device, loaded, ("transfer", file, version), fit)
    if fitted.model is None:
        return None
    shared = {
        "ww_transfer_light": Sampler(FROM_PIPELINE + DISTANT_LIGHT),
        "ww_transfer_shares": (settings.intensity, settings.sun_bounce, settings.glow),
    }
    shaders = {
        number: PartShader(glsl("transfer"), _SURFACE, shared | own)
        for number, own in enumerate(fitted.uniforms)
    }
    return Made(fitted.model, shaders)


class _Fitted:
    """The finer model, whose first parts have `uniforms`."""

    def __init__(self, source: Model, file: Path, name: str) -> None:
        self.model: Model | None = None
        self.uniforms: list[dict[str, object]] = []
        try:
            transfer = _transfers(file)
            if not transfer.fits(source):
                raise AssetError(f"{file}: it was baked from another mesh. Bake it again")
        except AssetError as error:
            logging.getLogger("wirework").warning("%s. Until then %s is lit live", error, name)
        else:
            self._fit(source, transfer)

    def _fit(self, source: Model, transfer: Transfer) -> None:
        weights = np.concatenate([each.weights for each in transfer.parts])
        weights[:, :9] /= SCALES[:, None]
        texels = np.pad(weights.reshape(-1, 4), ((0, -10 * len(weights) % WIDTH), (0, 0)))
        table = MadeTexture(texels.reshape(-1, WIDTH, 4).astype(np.float16), filter="nearest")
        parts, first = [], 0
        for each in transfer.parts:
            part = source.parts[each.part]
            mesh, matrix = each.splits.applied_to(part.mesh), part.matrices[each.place]
            parts.append(dataclasses.replace(part, mesh=mesh, matrices=matrix[None]))
            axes = glm.mat3(*np.linalg.pinv(matrix[:3, :3]).T.ravel().tolist())
            own = {"ww_transfer_table": table, "ww_transfer_first": first}
            self.uniforms.append({**own, "ww_transfer_axes": axes})
            first += len(each.weights)
        baked = {each.part for each in transfer.parts}
        self.model = Model((*parts, *(e for n, e in enumerate(source.parts) if n not in baked)))
