"""Turns a model's material into a graph that gives the same picture."""

import math
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from ....graphs import GraphBuilder, GraphError, NodeBuilder
from ....graphs.diagnostics import listing, suggestion
from ....graphs.edits import Edit
from ....graphs.layout import Panel
from ....runtime.assets import AssetError, Material, Model, TextureMap, load_model
from ....runtime.assets.model import Slot
from .imported_images import ImageFiles

# By OpenGL's numbers, as a model has them.
_WRAPS = {10497: "repeat", 33071: "clamp", 33648: "mirror"}
_FILTERS = {  # each with how it enlarges, unless it is told otherwise
    9728: ("nearest", "nearest"),
    9729: ("linear", "linear"),
    9984: ("nearest_mipmap", "nearest"),
    9985: ("bilinear", "linear"),
    9986: ("nearest_trilinear", "nearest"),
    9987: ("trilinear", "linear"),
}
_COLOR_SLOTS = ("base_color", "emissive")
_COLUMN, _ROW, _STACKED, _MARGIN = 280, 420, 240, 40  # with room for the thumbnails


def material_names(model: Path) -> list[str]:
    """Its materials, in the order of their use. One that has no name of its own is numbered."""
    return list(_by_name(_loaded(model)))


def import_material(model: Path, graph: Path, name: str | None = None) -> str:
    """The text for a file at `graph`. Textures that need a file get a new one beside it.

    The name can be left out if the model has one material. Raises `GraphError`.
    """
    whole = _loaded(model)
    materials = _by_name(whole)
    if name is None and len(materials) == 1:
        (name,) = materials
    if not materials:
        raise GraphError.at(model, "it has no meshes, and so no materials.")
    if name is None:
        raise GraphError.at(model, f"choose a material with --material: {listing(materials)}.")
    if name not in materials:
        advice = suggestion(name, materials, f"It has {listing(materials)}.")
        raise GraphError.at(model, f"it has no material {name!r}.{advice}")
    material = materials[name]
    meshes = [part.mesh for part in whole.parts if part.material is material]
    builder = GraphBuilder.new(graph, "material", doc=f"Imported from {model.name}: {name}.")
    images = ImageFiles(model, graph)
    paths: dict[Slot, str] = {
        slot: images.path_of(each.pixels, slot, is_color=slot in _COLOR_SLOTS)
        for slot, each in material.maps.items()
    }
    is_painted = any(mesh.colors is not None for mesh in meshes)
    return _Sheet(builder, material, paths).written(is_painted)


def _loaded(model: Path) -> Model:
    try:
        return load_model(model)
    except AssetError as error:
        raise GraphError.at(model, str(error).removeprefix(f"{model}: ")) from None


def _by_name(model: Model) -> dict[str, Material]:
    materials = list(dict.fromkeys(part.material for part in model.parts))
    taken = {each.name for each in materials}
    named: dict[str, Material] = {}
    for number, material in enumerate(materials, 1):
        name = material.name
        while not name or name in named or (name != material.name and name in taken):
            name = f"{name or 'material'}_{number}"
        named[name] = material
    return named


class _Sheet:
    """A graph with one framed row for each of a material's maps, read from left to right."""

    def __init__(self, graph: GraphBuilder, material: Material, paths: Mapping[Slot, str]) -> None:
        self._graph, self._material, self._paths = graph, material, paths
        self._rows: dict[str, list[list[NodeBuilder]]] = {}  # by title, each a list of columns

    def written(self, is_painted: bool) -> str:
        material = self._material
        self._graph.set(
            shading="unlit" if material.unlit else "lit",
            blend=material.alpha_mode.lower(),
            cutoff=_rounded(material.alpha_cutoff) if material.alpha_mode == "MASK" else None,
            double_sided=material.double_sided,
        )
        self._base_color(is_painted)
        if not material.unlit:
            self._finish()
            self._normal()
            self._occlusion()
        self._emissive()
        return self._laid_out()

    def _base_color(self, is_painted: bool) -> None:
        graph = self._graph
        color = graph.input("base_color", "color", default=_all_rounded(self._material.base_color))
        if texel := self._read("base_color"):
            color = graph.add("textured", "math.multiply", a=color, b=texel.port("color"))
            self._put("base_color", color)
        if is_painted:
            paint = graph.add("paint", "material.vertex_color")
            color = graph.add("painted", "math.multiply", a=color, b=paint)
            self._put("base_color", paint)
            self._put("base_color", color)
        graph.output("color", color)

    def _finish(self) -> None:
        graph, texel, products = self._graph, self._read("metallic_roughness"), []
        for name, channel in (("metallic", "b"), ("roughness", "g")):
            default = _rounded(getattr(self._material, name))
            value = graph.input(name, "float", default=default, min=0, max=1)
            if texel:
                value = graph.add(f"mapped_{name}", "math.multiply", a=value, b=texel.port(channel))
                products.append(value)
            graph.output(name, value)
        if products:
            self._put("metallic_roughness", *products)

    def _normal(self) -> None:
        if bent := self._read("normal", "material.normal_map"):
            scale = _rounded(self._material.normal_scale)
            bent["strength"] = self._graph.input("normal_strength", "float", default=scale)
            self._graph.output("normal", bent)

    def _occlusion(self) -> None:
        if texel := self._read("occlusion"):
            graph, default = self._graph, _rounded(self._material.occlusion_strength)
            strength = graph.input("occlusion_strength", "float", default=default, min=0, max=1)
            openness = graph.add("openness", "math.lerp", a=1.0, b=texel.port("r"), t=strength)
            graph.output("occlusion", self._put("occlusion", openness))

    def _emissive(self) -> None:
        graph, material = self._graph, self._material
        if any(material.emissive) or "emissive" in material.maps:
            glow = graph.input("emissive", "color", default=_all_rounded((*material.emissive, 1)))
            if texel := self._read("emissive"):
                glow = graph.add("glow", "math.multiply", a=glow, b=texel.port("color"))
                self._put("emissive", glow)
            graph.output("emissive", glow)

    def _read(self, slot: Slot, reader: str = "material.texture") -> NodeBuilder | None:
        """The node that samples a map, after those that give it its coordinates."""
        if (source := self._material.maps.get(slot)) is None:
            return None
        graph, uv = self._graph, {}
        if source.uv_set:
            second = graph.add(f"{slot}_set", "material.uv", uv_set="second")
            uv = {"uv": self._put(slot, second)}
        if moves := _moves(source):
            moved = graph.add(f"{slot}_uv", "material.uv_transform", **uv, **moves)
            uv = {"uv": self._put(slot, moved)}
        default = _sampling(source, self._paths[slot], slot in _COLOR_SLOTS)
        image = graph.input(f"{slot}_map", "texture", default=default)
        return self._put(slot, graph.add(f"{slot}_texel", reader, image=image, **uv))

    def _put(self, row: Slot, *column: NodeBuilder) -> NodeBuilder:
        self._rows.setdefault(row.replace("_", " ").capitalize(), []).append([*column])
        return column[0]

    def _laid_out(self) -> str:
        """Rows end side by side, next to the outputs."""
        widest = max(map(len, self._rows.values()), default=0)
        left, y, frames = _COLUMN + 4 * _MARGIN, 0, []
        for title, columns in self._rows.items():
            x = left + (widest - len(columns)) * _COLUMN
            for across, column in enumerate(columns):
                for down, node in enumerate(column):
                    node.place(x + across * _COLUMN, y + down * _STACKED)
            height = max(_ROW, max(map(len, columns)) * _STACKED + 2 * _MARGIN)
            size = len(columns) * _COLUMN, height - _MARGIN // 2
            frames.append(Panel(title, (x - _MARGIN / 2, y - _MARGIN), size))
            y += height
        edit, middle = Edit(self._graph.text), max(y - _ROW, 0) // 2
        right = left + widest * _COLUMN + _MARGIN
        edit.move_nodes({"inputs": (0, middle), "outputs": (right, middle)})
        for frame in frames:
            edit.add_panel("frame", frame)
        return edit.text()


def _moves(source: TextureMap) -> dict[str, Any]:
    """The ports of a `material.uv_transform` that does what a map's matrix does."""
    (a, b, x), (c, d, y), _ = source.transform.tolist()
    angle = math.atan2(-c, a) if c else math.atan2(b, d) if b else 0.0
    cos, sin = math.cos(angle), math.sin(angle)
    ports = {
        "scale": (_all_rounded((a * cos - c * sin, b * sin + d * cos)), [1, 1]),
        "rotation": (round(math.degrees(angle), 4), 0),
        "offset": (_all_rounded((x, y)), [0, 0]),
    }
    return {name: value for name, (value, neutral) in ports.items() if value != neutral}


def _sampling(source: TextureMap, path: str, is_color: bool) -> dict[str, str] | str:
    """A texture as a graph spells it, less whatever is the default."""
    across, down = (_WRAPS[each] for each in source.wrap)
    (shrunk, usually), (enlarged, _) = (_FILTERS[each] for each in source.filter)
    fields = {
        "content": ("color" if is_color else "data", "color"),
        "wrap": (across, "repeat"),
        "wrap_v": (down, across),
        "filter": (shrunk, "trilinear"),
        "enlarged": (enlarged, usually),
    }
    given = {name: value for name, (value, default) in fields.items() if value != default}
    return {"path": path, **given} if given else path


def _rounded(value: float) -> float:
    """Without the tail of digits that a float32 grows."""
    return float(f"{value:.6g}") + 0.0


def _all_rounded(values: Iterable[float]) -> list[float]:
    return [_rounded(each) for each in values]
