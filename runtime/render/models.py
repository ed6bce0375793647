"""A model on the GPU."""

import dataclasses
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from pyglm import glm

from ..assets import Material, Mesh, Model, Part, TextureMap, load_image, load_model
from ..assets.model import Floats
from ..assets.pixels import as_halves, as_linear
from ..node_packs import asset_path
from ..world.looks import Overrides
from .device import LINGER
from .gl_device import GlDevice
from .memory import Form, Image
from .shaders import Program

if TYPE_CHECKING:
    import moderngl

_MATRIX_BYTES = 64
_UNTINTED = np.array([1, 1, 1, 0], np.float32)  # so that an affine matrix's last row is white
_SRGB8_ALPHA8 = 0x8C43
_MODES = {1: 0x0000, 2: 0x0001, 3: 0x0004}  # points, lines, triangles


class Shading(NamedTuple):
    """How a part is drawn in one material."""

    macros: str
    uniforms: dict[str, Any]
    blended: bool


class GpuModel:
    """One model file."""

    def __init__(self, device: GlDevice, path: Path, ready: Model | None = None) -> None:
        model = ready or load_model(path)
        parts, self.cameras, self.lights = model.parts, model.cameras, model.lights
        for part in parts:
            for each in part.material.maps.values():
                device.check_size(each.pixels.shape[1::-1], f"{path}: a texture")
        corners = np.concatenate([part.corners() for part in parts] or [np.zeros((1, 3), "f4")])
        self.box = np.stack([corners.min(axis=0), corners.max(axis=0)])
        self._device = device
        self._textures: dict[tuple[Any, ...], GpuTexture] = {}
        self.parts = [GpuPart(device, part) for part in parts]
        self._shadings = {part: self._shading(part, part.source.material) for part in self.parts}

    def shading(self, part: "GpuPart", overrides: Overrides, folder: Path) -> Shading:
        """A part's material, with some overrides laid over it."""
        material = part.source.material
        fitting = [vars(each) for each in overrides if each.material in ("", material.name)]
        given = {key: value for each in fitting for key, value in each.items() if value is not None}
        if not given:
            return self._shadings[part]
        rgb, alpha = material.base_color[:3], material.base_color[3]
        changes = {key: given[key] for key in ("emissive", "roughness", "metallic") if key in given}
        changes["base_color"] = *given.get("color", rgb), given.get("opacity", alpha)
        if given.get("opacity", 1) < 1:
            changes["alpha_mode"] = "BLEND"
        if "emissive" in given:  # or what the map leaves dark couldn't glow
            changes["maps"] = {k: each for k, each in material.maps.items() if k != "emissive"}
        texture = (
            self._texture_at(asset_path(folder, given["texture"])) if "texture" in given else None
        )
        return self._shading(part, dataclasses.replace(material, **changes), texture)

    def _texture_at(self, path: Path) -> "GpuTexture":
        def upload() -> GpuTexture:
            pixels = load_image(path)
            self._device.check_size(pixels.shape[1::-1], str(path))
            return GpuTexture(self._device, TextureMap(pixels), is_color=True)

        return self._device.keep(("base_color", path), upload, LINGER)

    def _shading(
        self, part: "GpuPart", material: Material, texture: "GpuTexture | None" = None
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
            is_color = slot in ("base_color", "emissive")
            key = id(source.pixels), source.wrap, source.filter, is_color
            if key not in self._textures:
                self._textures[key] = GpuTexture(self._device, source, is_color)
            macros.append(f"WW_{slot.upper()}_UV ww_vertex_uv{source.uv_set}")
            uniforms[f"ww_{slot}_map"] = self._textures[key]
            uniforms[f"ww_{slot}_transform"] = glm.mat3(*source.transform.T.ravel().tolist())
        if texture:
            if "base_color" not in material.maps:
                macros.append("WW_BASE_COLOR_UV ww_vertex_uv0")
                uniforms["ww_base_color_transform"] = glm.mat3()
            uniforms["ww_base_color_map"] = texture
        defines = "".join(f"#define {each}\n" for each in [*macros, *part.attributes])
        return Shading(defines, uniforms, material.alpha_mode == "BLEND")

    def release(self) -> None:
        """Frees its memory."""
        for part in self.parts:
            part.release()
        for texture in self._textures.values():
            texture.release()


class GpuTexture:
    """One image of a material."""

    def __init__(self, device: GlDevice, source: TextureMap, is_color: bool) -> None:
        height, width, _ = source.pixels.shape
        pixels, encoding = source.pixels, None
        if pixels.dtype == np.uint8:
            kind, encoding = "f1", _SRGB8_ALPHA8 if is_color else None
        elif pixels.dtype == np.uint16 and not is_color:
            kind = "nu2"
        else:  # OpenGL has no sRGB of 16 bits
            kind, pixels = "f2", as_halves(as_linear(pixels))
        data = np.ascontiguousarray(pixels)
        texture = device.gl.texture((width, height), 4, data, dtype=kind, internal_format=encoding)
        texture.build_mipmaps()
        texture.filter = source.filter
        device.set_wrap(texture, source.wrap)
        self._image = Image(Form((width, height), "color8" if kind == "f1" else "color16"), texture)

    def release(self) -> None:
        """Frees its memory."""
        self._image.gl.release()


class GpuPart:
    """One mesh in one material."""

    def __init__(self, device: GlDevice, part: Part) -> None:
        self.source = part
        self._device = device
        self.mirrored = is_mirrored(part.matrices)
        self._at_origin = np.array_equal(part.matrices, np.eye(4)[None])
        columns = _attributes(part.mesh)
        self.attributes = [*map(str.upper, columns)]
        self._layout = " ".join(f"{each.shape[1]}f" for each in columns.values()), *columns
        self._vertices = device.gl.buffer(np.hstack(list(columns.values())).astype("f4", order="C"))
        self._indices = device.gl.buffer(np.ascontiguousarray(part.mesh.indices))
        self._instances: list[moderngl.Buffer] = []  # one for each query that has selected it
        self._uploads = 0  # in this frame

    def world_matrices(self, matrices: Floats) -> Floats:
        """Where the mesh is, for objects with these matrices."""
        if self._at_origin:
            return matrices
        return (matrices[:, None] @ self.source.matrices).reshape(-1, 4, 4)

    def instances(self, matrices: Floats, tints: Floats | None) -> Floats:
        """`world_matrices` as mesh.glsl reads them: the last row, which is free, holds the tint."""
        placed = self.world_matrices(matrices)
        if tints is not None:
            placed = placed.copy()
            placed[:, 3] = np.repeat(tints - _UNTINTED, len(self.source.matrices), axis=0)
        return placed

    def begin_frame(self) -> None:
        """Frees its instance buffers for other instances."""
        self._uploads = 0

    def upload(self, matrices: Floats) -> int:
        """Fills an instance buffer for this frame, and returns its number."""
        if self._uploads == len(self._instances):
            self._instances.append(self._device.gl.buffer(reserve=_MATRIX_BYTES, dynamic=True))
        buffer = self._instances[self._uploads]
        buffer.orphan(matrices.nbytes)
        buffer.write(matrices)
        self._uploads += 1
        return self._uploads - 1

    def draw(self, program: Program, buffer: int, first: int, count: int) -> None:
        """Draws a run of instances, with whatever state and uniforms are set."""
        device, indices = self._device, self.source.mesh.indices
        array = device.keep((self, program), lambda: _VertexArray(self, program))
        if array.instances != (buffer, first):  # OpenGL 3.3 can't start a draw at an instance
            array.instances = buffer, first
            for row, location in enumerate(array.rows):
                offset = first * _MATRIX_BYTES + 16 * row
                source = self._instances[buffer]
                array.gl.bind(location, "f", source, "4f", offset, _MATRIX_BYTES, divisor=1)
        array.gl.render(_MODES[indices.shape[1]], instances=count)
        cost = device.ledger.current
        cost.draws += 1
        cost.triangles += count * len(indices) * (indices.shape[1] == 3)

    def release(self) -> None:
        """Frees its memory."""
        for buffer in (self._vertices, self._indices, *self._instances):
            buffer.release()


class _VertexArray:
    """A part's buffers, as one program reads them."""

    def __init__(self, part: GpuPart, program: Program) -> None:
        content = [(part._vertices, *part._layout)]
        self.gl = part._device.gl.vertex_array(program.gl, content, part._indices, skip_errors=True)
        rows = (program.gl.get(f"ww_in_row{row}", None) for row in range(4))
        self.rows = [each.location for each in rows if each]  # a depth pass has no use for the last
        self.instances: tuple[int, int] | None = None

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
