"""A model on the GPU."""

import dataclasses
import functools
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from pyglm import glm

from ..assets import Material, Mesh, Model, Part, TextureMap, load_model
from ..assets.images import size_of
from ..assets.model import Floats, Slot
from ..assets.tangents import with_tangents
from ..materials import Sampler
from ..world.looks import MaterialOverride, Overrides, Reel, Worn
from .frame_stacks import stack_for
from .gl_device import GlDevice
from .instances import ROW_BYTES, Instances
from .linking import needs_of
from .shaders import Program
from .textures import GpuTexture, Offered, TextureSource, shared_texture, texture_for

_UNTINTED = np.array([1, 1, 1, 0], np.float32)  # so that an affine matrix's last row is white
_MODES = {1: 0x0000, 2: 0x0001, 3: 0x0004}  # points, lines, triangles
_WITH_NEIGHBOURS = 0x000C
_COLOR_SLOTS = "base_color", "emissive"
_ALPHA_MODES = {"opaque": "OPAQUE", "mask": "MASK", "blend": "BLEND", "add": "BLEND"}


class Shading(NamedTuple):
    """How a part is drawn in one material."""

    part: "GpuPart"  # which may have gained tangents
    macros: str
    uniforms: dict[str, Any]
    blended: bool
    double_sided: bool
    worn: Worn | None = None
    attributes: int = 4  # how many rows of each instance: a pose, dissolve or reel takes a fifth
    reel_for: str | None = None  # the `material` of the override whose reel it shows
    adds: bool = False  # to the light behind it, where it would cover that
    own: tuple[str, str] = ("", "")  # a `PartShader`'s vertex stage and surface


class Spans(NamedTuple):
    """The indices that a part is drawn with."""

    buffer: Any
    ranges: tuple[tuple[int, int], ...]  # the first triangle and the count of each draw
    adjacent: bool  # whether the buffer has their neighbours too


class _BaseMap(NamedTuple):
    """What replaces the map of a material's base colour."""

    uniforms: dict[str, Any]
    macros: tuple[str, ...] = ()


class GpuModel:
    """One model, of a file or made. `further` has more attributes for parts, by their numbers.

    Whoever uploads it piece by piece gives its `parts`, and the `known` sources of its textures.
    """

    def __init__(
        self,
        device: GlDevice,
        path: Path,
        ready: Model | None = None,
        further: Mapping[int, Mapping[str, Floats]] | None = None,
        *,
        parts: "list[GpuPart] | None" = None,
        known: Sequence[TextureSource] = (),
    ) -> None:
        model = ready or load_model(path)
        self.source = dataclasses.replace(model)  # a made one is freed when its own object goes
        own, self.cameras, self.lights = model.parts, model.cameras, model.lights
        self.rig = model.rig
        for part in own:
            for each in part.material.maps.values():
                device.check_size(size_of(each.stored), f"{path}: a texture")
        corners = np.concatenate([part.corners() for part in own] or [np.zeros((1, 3), "f4")])
        self.box = np.stack([corners.min(axis=0), corners.max(axis=0)])
        self._device = device
        self._known = {_key_of(each.image, each.is_color, each.cutoff): each for each in known}
        self._textures: dict[Hashable, GpuTexture] = {}
        further = further or {}
        self.parts = parts or [GpuPart(device, e, further.get(n)) for n, e in enumerate(own)]
        for part in self.parts:
            self._plain_shading(part)

    def shading(
        self, part: "GpuPart", overrides: Overrides, worn: Worn | None, folder: Path
    ) -> Shading:
        """A part's material, with some overrides laid over it, and maybe a graph over those."""
        material = part.source.material
        fitting = [each for each in overrides if each.material in ("", material.name)]
        given = {k: v for each in fitting for k, v in vars(each).items() if v is not None}
        if not given and not worn:
            return self._plain_shading(part)
        opacity = given.pop("opacity", 1.0) if worn else 1.0  # which fades what the graph gives
        rgb, alpha = material.base_color[:3], material.base_color[3]
        changes = {key: given[key] for key in ("emissive", "roughness", "metallic") if key in given}
        changes["base_color"] = *given.get("color", rgb), given.get("opacity", alpha)
        if given.get("opacity", 1) < 1:
            changes["alpha_mode"] = "BLEND"
        if "emissive" in given:  # or what the map leaves dark couldn't glow
            changes["maps"] = {k: each for k, each in material.maps.items() if k != "emissive"}
        material, texture = dataclasses.replace(material, **changes), None
        last = next((e for e in reversed(fitting) if e.reel or e.texture or e.fading), None)
        if last and last.reel and not last.reel.sheet:  # a video's
            material = _showing(material, last.reel, False, given.get("opacity", 1) < 1)
            film = texture_for(self._device, folder, last.reel.sampler)
            texture = _BaseMap({"ww_base_color_map": film})
        elif last and last.reel:
            stack = stack_for(self._device, folder, last.reel.sampler)
            material = _showing(material, last.reel, stack.is_clear, given.get("opacity", 1) < 1)
            texture = _BaseMap({"ww_frames": stack}, ("WW_FRAMES",))
        elif last:
            texture = self._swapped(material, last, folder)
        if worn:
            shading = self._graph_shading(part, material, texture, worn, folder)
        else:
            shading = self._shading(part, material, texture)
        if last and last.reel and ("ww_frames" in shading.uniforms or not last.reel.sheet):
            is_own = not worn or worn.graph.alpha_mode == "model"
            adds = last.reel.blend == "add" if is_own else shading.adds
            shading = shading._replace(adds=adds)
            if last.reel.sheet:
                shading = shading._replace(attributes=5, reel_for=last.material)
        if opacity < 1:
            shading.uniforms["ww_opacity"] = opacity
            return shading._replace(macros=shading.macros + "#define WW_FADED\n", blended=True)
        return shading

    def _swapped(self, material: Material, override: MaterialOverride, folder: Path) -> _BaseMap:
        def texture_at(path: str | None) -> GpuTexture | Offered:
            if not path and "base_color" in material.maps:
                return self._texture(material, "base_color")
            return texture_for(self._device, folder, Sampler(path or ""))

        uniforms: dict[str, Any] = {"ww_base_color_map": texture_at(override.texture)}
        if override.fading is None:
            return _BaseMap(uniforms)
        former, share = override.fading
        uniforms |= {"ww_former_map": texture_at(former), "ww_map_share": share}
        return _BaseMap(uniforms, ("WW_FORMER_MAP",))

    def _texture(self, material: Material, slot: Slot) -> GpuTexture:
        if (key := _key_of(*(use := _use_of(material, slot)))) not in self._textures:
            formats = self._device.capabilities.block_formats
            content = self._known.get(key) or TextureSource(*use, formats=formats)
            self._textures[key] = shared_texture(self._device, content).filled()
        return self._textures[key]

    def _plain_shading(self, part: "GpuPart") -> Shading:
        if part.plain is None:
            part.plain = self._shading(part, part.source.material)
        return part.plain

    def _graph_shading(
        self,
        part: "GpuPart",
        own: Material,
        texture: _BaseMap | None,
        worn: Worn,
        folder: Path,
    ) -> Shading:
        graph, needs = worn.graph, needs_of(worn.graph)
        is_both = own.double_sided if graph.sides == "model" else graph.sides == "both"
        # What it doesn't read is left out, so that models share its program.
        material, texture = (own, texture) if needs.model else (Material(), None)
        changes: dict[str, Any] = {"alpha_mode": own.alpha_mode, "alpha_cutoff": own.alpha_cutoff}
        if graph.alpha_mode != "model":
            changes = {
                "alpha_mode": _ALPHA_MODES[graph.alpha_mode],
                "alpha_cutoff": graph.alpha_cutoff,
            }
        shading = self._shading(
            part.with_tangents if needs.tangents else part,
            dataclasses.replace(material, double_sided=is_both, **changes),
            texture,
        )
        for name, sampler in graph.samplers.items():
            if sampler.input:
                default = graph.inputs[sampler.input].default
                sampler = sampler._replace(path=worn.textures.get(sampler.input, default))
            load = stack_for if sampler.sheet else texture_for
            shading.uniforms[name] = load(self._device, folder, sampler)
        is_solid = needs.model and own.alpha_mode == "OPAQUE"
        macros = shading.macros + "#define WW_MODEL_OPAQUE\n" * is_solid
        return shading._replace(macros=macros, worn=worn, adds=graph.alpha_mode == "add")

    def _shading(
        self, part: "GpuPart", material: Material, texture: _BaseMap | None = None
    ) -> Shading:
        """What `surface.glsl` needs for a material. `texture` replaces its base colour's map."""
        macros = [f"WW_ALPHA_{material.alpha_mode}", *["WW_UNLIT"] * material.unlit]
        uniforms: dict[str, Any] = {
            "ww_material_base_color": material.base_color,
            "ww_material_emissive": material.emissive,
            "ww_material_metallic": material.metallic,
            "ww_material_roughness": material.roughness,
            "ww_material_normal_scale": material.normal_scale,
            "ww_material_occlusion": material.occlusion_strength,
            "ww_material_cutoff": material.alpha_cutoff,
        }
        for slot, source in material.maps.items():
            macros.append(f"WW_{slot.upper()}_UV ww_vertex_uv{source.uv_set}")
            uniforms[f"ww_{slot}_map"] = self._texture(material, slot)
            uniforms[f"ww_{slot}_transform"] = glm.mat3(*source.transform.T.ravel().tolist())
        if texture:
            if "base_color" not in material.maps:
                macros.append("WW_BASE_COLOR_UV ww_vertex_uv0")
                uniforms["ww_base_color_transform"] = glm.mat3()
            uniforms |= texture.uniforms
            macros += texture.macros
        defines = "".join(f"#define {each}\n" for each in [*macros, *part.attributes])
        return Shading(
            part, defines, uniforms, material.alpha_mode == "BLEND", material.double_sided
        )

    def release(self) -> None:
        """Frees its memory."""
        for part in self.parts:
            part.release()
        while self._textures:
            self._textures.popitem()[1].release()


def _use_of(material: Material, slot: Slot) -> tuple[TextureMap, bool, float]:
    """What a `TextureSource` takes."""
    is_mask = slot == "base_color" and material.alpha_mode == "MASK"
    cutoff = material.alpha_cutoff / max(material.base_color[3], 1e-6) if is_mask else 0.0
    return material.maps[slot], slot in _COLOR_SLOTS, cutoff


def _key_of(image: TextureMap, is_color: bool, cutoff: float) -> Hashable:
    return id(image.stored), image.wrap, image.filter, is_color, cutoff


def sources_of(device: GlDevice, parts: Iterable[Any]) -> list[TextureSource]:
    """The textures of some parts' materials, each once."""
    maps = (_use_of(part.material, slot) for part in parts for slot in part.material.maps)
    uses, formats = {_key_of(*each): each for each in maps}, device.capabilities.block_formats
    return [TextureSource(*each, formats=formats) for each in uses.values()]


def mesh_bytes(mesh: Mesh) -> int:
    """What its vertices and indices take on the GPU."""
    return 4 * sum(each.size for each in _attributes(mesh).values()) + mesh.indices.nbytes


def _showing(material: Material, reel: Reel, is_clear: bool, is_faded: bool) -> Material:
    """A material as it is while it shows a reel."""
    mode: Any = _ALPHA_MODES.get(reel.blend, material.alpha_mode)
    if is_faded or (reel.blend == "auto" and mode == "OPAQUE" and is_clear):
        mode = "BLEND"
    unlit, both = material.unlit or reel.unlit, material.double_sided or reel.double_sided
    return dataclasses.replace(material, alpha_mode=mode, unlit=unlit, double_sided=both)


class GpuPart:
    """One mesh in one material.

    One that bends has `further` attributes, and tells by `welding` which vertices never part.
    """

    def __init__(
        self,
        device: GlDevice,
        part: Part,
        further: Mapping[str, Floats] | None = None,
        welding: Callable[[], Floats] | None = None,
    ) -> None:
        self.source = part
        self.plain: Shading | None = None  # in its own material
        self._device, self._further = device, dict(further or {})
        self.from_original: Any = None  # one of its vertices for each that it was split from
        self.welding = welding or (lambda: part.mesh.positions)
        self.mirrored = is_mirrored(part.matrices)
        self._at_origin = np.array_equal(part.matrices, np.eye(4)[None])
        columns = _attributes(part.mesh) | self._further
        self.attributes = [*map(str.upper, columns)]
        self._layout = " ".join(f"{each.shape[1]}f" for each in columns.values()), *columns
        self._vertices = device.gl.buffer(np.hstack(list(columns.values())).astype("f4", order="C"))
        self.indices = device.gl.buffer(np.ascontiguousarray(part.mesh.indices))
        self._instances: list[Instances] = []  # one for each query that has selected it
        self._uploads = 0
        self._frame = -1  # in which those were made
        self._later: list[Any] = []  # what it has made on demand

    @functools.cached_property
    def with_tangents(self) -> "GpuPart":
        """Itself, unless it lacks tangents and has the UVs to make them from."""
        mesh = self.source.mesh
        if mesh.tangents is not None or 0 not in mesh.uvs or mesh.indices.shape[1] < 3:
            return self
        split = with_tangents(mesh, mesh.uvs[0])
        origins = np.zeros(len(split.positions), np.intp)  # the triangles keep their order
        origins[split.indices] = mesh.indices
        further = {name: each[origins] for name, each in self._further.items()}
        source = dataclasses.replace(self.source, mesh=split)
        twin = GpuPart(self._device, source, further, lambda: self.welding()[origins])
        twin.from_original = np.zeros(len(mesh.positions), np.uint32)
        twin.from_original[mesh.indices] = split.indices
        self._later.append(twin)
        return twin

    @functools.cached_property
    def neighbours(self) -> Any:
        """Its indices with adjacency, on the GPU."""
        from .adjacency import with_neighbours

        mesh = dataclasses.replace(self.source.mesh, positions=self.welding())
        indices = np.ascontiguousarray(with_neighbours(mesh))
        self._later.append(buffer := self._device.gl.buffer(indices))
        return buffer

    def world_matrices(self, matrices: Floats, places: Floats | None = None) -> Floats:
        """Where the mesh is, for objects with these matrices, and maybe `places` of their own."""
        if places is not None:
            return (matrices[:, None] @ places).reshape(-1, 4, 4)
        if self._at_origin:
            return matrices
        return (matrices[:, None] @ self.source.matrices).reshape(-1, 4, 4)

    def instances(self, matrices: Floats, tints: Floats | None, places: Floats | None) -> Floats:
        """`world_matrices` as mesh.glsl reads them: the last row, which is free, holds the tint."""
        placed = self.world_matrices(matrices, places)
        if tints is not None:
            placed = placed.copy()
            placed[:, 3] = np.repeat(tints - _UNTINTED, len(self.source.matrices), axis=0)
        return placed

    def upload(self, rows: Floats, attributes: int) -> Instances:
        """Puts instances on the GPU, until the frame ends."""
        if self._frame != self._device._frame:
            self._frame, self._uploads = self._device._frame, 0
        if self._uploads == len(self._instances):
            self._instances.append(Instances(self._device))
        instances = self._instances[self._uploads]
        instances.write(rows, attributes)
        self._uploads += 1
        return instances

    def draw(
        self, program: Program, instances: Instances, first: int, count: int, spans: Spans
    ) -> None:
        """Draws a run of instances, with whatever state and uniforms are set."""
        device, corners = self._device, self.source.mesh.indices.shape[1]
        key = self, program, id(spans.buffer)
        array = device.keep(key, lambda: _VertexArray(self, program, spans.buffer))
        if array.instances != (instances, first):  # OpenGL 3.3 can't start a draw at an instance
            array.instances = instances, first
            for row, location in array.rows:
                source, stride = instances.attributes, instances.stride
                offset = first * stride + ROW_BYTES * row
                array.gl.bind(location, "f", source, "4f", offset, stride, divisor=1)
        mode, each = (_WITH_NEIGHBOURS, 6) if spans.adjacent else (_MODES[corners], corners)
        cost = device.ledger.current
        for start, length in spans.ranges:
            array.gl.render(mode, length * each, start * each, count)
            cost.draws += 1
            cost.triangles += count * length * (corners == 3)

    def release(self) -> None:
        """Frees its memory."""
        for buffer in (self._vertices, self.indices, *self._instances, *self._later):
            buffer.release()
        self.plain = None  # which refers back to it


class _VertexArray:
    """A part's buffers, as one program reads them."""

    def __init__(self, part: GpuPart, program: Program, indices: Any) -> None:
        content = [(part._vertices, *part._layout)]
        self.gl = part._device.gl.vertex_array(program.gl, content, indices, skip_errors=True)
        rows = ((row, program.gl.get(f"ww_in_row{row}", None)) for row in range(5))
        self.rows = [(row, each.location) for row, each in rows if each]  # that it has a use for
        self.instances: tuple[Instances, int] | None = None

    def release(self) -> None:
        self.gl.release()


def is_mirrored(matrices: Floats) -> Any:
    """Which matrices have a negative determinant. This is ten times as fast as `linalg.det`."""
    (a, b, c), (d, e, f), (g, h, i) = matrices[:, :3, :3].transpose(1, 2, 0)
    return a * (e * i - f * h) + b * (f * g - d * i) + c * (d * h - e * g) < 0


def _attributes(mesh: Mesh) -> dict[str, Floats]:
    columns = {"ww_in_position": mesh.positions, "ww_in_normal": mesh.normals}
    if mesh.colors is not None:
        columns["ww_in_color"] = mesh.colors
    if mesh.tangents is not None:
        columns["ww_in_tangent"] = mesh.tangents
    return columns | {f"ww_in_uv{number}": values for number, values in mesh.uvs.items()}
