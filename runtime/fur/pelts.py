"""What a scene says of some fur, and how that joins a view: an instance for each shell."""

import dataclasses
import functools
import math
import zlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..assets import Model, load_model
from ..assets.following import Following
from ..errors import WireworkError
from ..materials import Sampler
from ..node_packs import asset_path
from ..vegetation.wind import Air, air_of
from ..world import Fixture, GameObject, View, World
from ..world.made import Made, PartShader
from .coats import fins_of, furred, shell_of
from .strands import CELLS, MOST_SHELLS, glsl, mean_height, pattern, shell_heights, wind_glsl


@dataclass(frozen=True)
class Pelt(Made):
    """Its `values` are those that fur_vertex.glsl names."""

    is_fins: bool = False


@dataclass(frozen=True)
class Fur:
    """The fixture of a `scene.fur`. Lengths are in the space of its parent."""

    length: float = 0.04
    density: float = 60_000.0
    thickness: float = 0.6
    droop: float = 0.3
    comb: tuple[float, ...] = (0.0, 0.0, 0.0)
    tufts: float = 0.5
    mask: str = ""
    materials: tuple[str, ...] = ()
    color: tuple[float, ...] = (1.0, 1.0, 1.0)
    tips: tuple[float, ...] = (1.0, 1.0, 1.0)
    bend: float = 1.0
    folder: Path = Path()

    def lay(self, thing: GameObject, folder: Path) -> None:
        """Raises `WireworkError`, so that a fault shows as the scene loads."""
        thing.fixture = dataclasses.replace(self, folder=folder)
        if problem := self._problem(thing.parent.model if thing.parent else None, folder):
            raise WireworkError(f"the fur {thing.path!r}: {problem}")

    def _problem(self, path: str | None, folder: Path) -> str:
        if not path:
            return "its parent has no model. List it in the `children` of an object that has one"
        if not self.mask and not self.materials:
            return ""
        model = _models(asset_path(folder, path))
        names = model.materials()
        if unknown := [each for each in self.materials if each not in names]:
            return f"{path} has no material {unknown[0]!r}. It has {', '.join(map(repr, names))}"
        if self.mask and any(0 not in each.mesh.uvs for each in furred(model, self.materials)):
            return f"it has a `mask`, and {path} has no UVs to lay that by. Choose by `materials`"
        return ""

    @functools.cached_property
    def _name(self) -> str:
        return f"{zlib.crc32(repr(self).encode()):08x}"

    def _add_to(self, view: View, fixture: Fixture["Fur"], world: World) -> View:
        """The first adds it to all who wear the same, so that they share their draws."""
        parent = world._by_path[fixture.path].parent
        path = parent.model if parent else None
        if not path or path not in view.serials or f"fur:{path}:{self._name}" in view.made:
            return view
        same = (e for e in view.fixtures if isinstance(e.data, Fur) and e.data._name == self._name)
        wearers = [each.index for e in same if (each := world._by_path[e.path].parent)]
        rows = np.isin(view.serials[path], world._serials[wearers]).nonzero()[0]
        for is_fins in (False, True) if len(rows) else ():
            view = self._with_pelt(view, path, rows, is_fins)
        return view

    def _with_pelt(self, view: View, path: str, rows: np.ndarray, is_fins: bool) -> View:
        key, each = (
            f"{'fins' if is_fins else 'fur'}:{path}:{self._name}",
            1 if is_fins else MOST_SHELLS,
        )
        ranks, rows = np.tile(np.arange(each), len(rows)), rows.repeat(each)
        matrices = view.models[path][rows]
        values = np.ones((len(rows), 2, 4), np.float32)
        values[:, 0, 0], values[:, 0, 3] = shell_heights()[ranks], 1 / MOST_SHELLS
        values[:, 0, 2] = self.length * np.cbrt(abs(np.linalg.det(matrices[:, :3, :3])))
        values[:, 1, 0], values[:, 1, 1] = ranks, 0
        model = _coat(_models(asset_path(self.folder, path)), self.materials, is_fins)
        shader, reach = _shader(self, air_of(view.fixtures), is_fins), float(values[:, 0, 2].max())
        pelt = Pelt(
            model, shader, reach=reach, values=values, posed_as=(path, rows), is_fins=is_fins
        )

        # The skin has the shadow and the other effects.
        numbers = view.model_looks[path][rows] if path in view.model_looks else 0 * rows
        looks, (own, numbers) = list(view.looks), np.unique(numbers, return_inverse=True)
        bare = [looks[number]._replace(effects=()) for number in own]
        looks += [look for look in dict.fromkeys(bare) if look not in looks]
        added = {
            "models": matrices,
            "made": pelt,
            "model_looks": np.array([looks.index(look) for look in bare], np.int32)[numbers],
            "serials": view.serials[path][rows] * MOST_SHELLS + ranks,
        }
        for name in "tints", "dissolves":
            if path in (columns := getattr(view, name)):
                added[name] = columns[path][rows]
        if inputs := view.material_inputs.get(path):
            added["material_inputs"] = {name: column[rows] for name, column in inputs.items()}
        if overrides := view.model_overrides.get(path):
            added["model_overrides"] = overrides
        changes = {name: {**getattr(view, name), key: value} for name, value in added.items()}
        return dataclasses.replace(view, looks=tuple(looks), **changes)


_models = Following(load_model, most=32)


@functools.lru_cache(maxsize=64)
def _coat(model: Model, materials: tuple[str, ...], is_fins: bool) -> Model:
    return (fins_of if is_fins else shell_of)(model, materials)


@functools.lru_cache(maxsize=64)
def _shader(fur: Fur, air: Air, is_fins: bool) -> PartShader:
    strands = pattern(0.25 + 0.75 * fur.thickness)
    uniforms = air.uniforms | {
        "ww_fur_strands": strands,
        "ww_fur_lie": (*fur.comb, fur.droop),
        "ww_fur_shape": (math.sqrt(fur.density) / CELLS, fur.length, fur.tufts, fur.bend),
        "ww_fur_color": fur.color,
        "ww_fur_tips": (*fur.tips, mean_height(strands)),
    }
    if fur.mask:
        uniforms["ww_fur_mask"] = Sampler(fur.mask, is_color=False)
    macros = "#define WW_FUR_FINS\n" * is_fins + "#define WW_FUR_MASK\n" * bool(fur.mask)
    vertex = macros + wind_glsl(air) + glsl("fur_vertex")
    return PartShader(vertex, macros + glsl("fur_surface"), uniforms)
