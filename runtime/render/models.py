"""A model on the GPU, with the instances that the present frame has of it."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from pyglm import glm

from ..assets import Material, Mesh, Part, TextureMap, load_model
from ..assets.model import Floats
from .device import Device
from .shaders import Program

if TYPE_CHECKING:
    import moderngl

_SRGB8_ALPHA8 = 0x8C43
_MODES = {1: 0x0000, 2: 0x0001, 3: 0x0004}  # points, lines, triangles


class GpuModel:
    """One model file."""

    def __init__(self, device: Device, path: Path) -> None:
        parts = load_model(path).parts
        for part in parts:
            for each in part.material.maps.values():
                device.check_size(each.pixels.shape[1::-1], f"{path}: a texture")
        corners = np.concatenate([part.corners() for part in parts] or [np.zeros((1, 3), "f4")])
        self.box = np.stack([corners.min(axis=0), corners.max(axis=0)])
        self._device = device
        self._textures: dict[tuple[Any, ...], GpuTexture] = {}
        self.parts = [GpuPart(device, part, *self._shading(part.material)) for part in parts]

    def _shading(self, material: Material) -> tuple[list[str], dict[str, Any]]:
        """The macros and uniforms that `surface.glsl` needs for a material."""
        macros = [f"ALPHA_{material.alpha_mode}"]
        uniforms: dict[str, Any] = {
            "material_base_color": material.base_color,
            "material_emissive": material.emissive,
            "material_metallic": material.metallic,
            "material_roughness": material.roughness,
            "material_normal_scale": material.normal_scale,
            "material_occlusion": material.occlusion_strength,
            "material_cutoff": material.alpha_cutoff,
        }
        for slot, source in material.maps.items():
            is_color = slot in ("base_color", "emissive")
            key = id(source.pixels), source.wrap, source.filter, is_color
            if key not in self._textures:
                self._textures[key] = GpuTexture(self._device, source, is_color)
            macros.append(f"{slot.upper()}_UV vertex_uv{source.uv_set}")
            uniforms[f"{slot}_map"] = self._textures[key]
            uniforms[f"{slot}_transform"] = glm.mat3(*source.transform.T.ravel().tolist())
        return macros, uniforms

    def place(self, matrices: Floats, eye: glm.vec3) -> None:
        """Uploads the instances that have these world matrices."""
        mirrored = is_mirrored(matrices)
        for part in self.parts:
            part.place(matrices, mirrored, eye)

    def release(self) -> None:
        """Frees its memory."""
        for part in self.parts:
            part.release()
        for texture in self._textures.values():
            texture._image.release()


class GpuTexture:
    """One image of a material."""

    def __init__(self, device: Device, source: TextureMap, is_color: bool) -> None:
        height, width, _ = source.pixels.shape
        encoding = _SRGB8_ALPHA8 if is_color else None
        data = np.ascontiguousarray(source.pixels)
        self._image = device.gl.texture((width, height), 4, data, internal_format=encoding)
        self._image.build_mipmaps()
        self._image.filter = source.filter
        device.set_wrap(self._image, source.wrap)


class GpuPart:
    """One mesh in one material. Mirrored instances wind the other way, so are drawn apart."""

    def __init__(
        self, device: Device, part: Part, macros: list[str], uniforms: dict[str, Any]
    ) -> None:
        self.source, self.uniforms = part, uniforms
        self.blended = part.material.alpha_mode == "BLEND"
        self.distance = 0.0  # from the eye to its farthest instance, if it is blended
        self._device = device
        self._mirrored = is_mirrored(part.matrices)
        self._at_origin = np.array_equal(part.matrices, np.eye(4)[None])
        columns = _attributes(part.mesh)
        self.macros = "".join(f"#define {each}\n" for each in [*macros, *map(str.upper, columns)])
        self._layout = " ".join(f"{each.shape[1]}f" for each in columns.values()), *columns
        self._vertices = device.gl.buffer(np.hstack(list(columns.values())).astype("f4", order="C"))
        self._indices = device.gl.buffer(np.ascontiguousarray(part.mesh.indices))
        self._instances = {
            side: device.gl.buffer(reserve=64, dynamic=True) for side in ("ccw", "cw")
        }
        self._counts: dict[str, int] = {}

    def world_matrices(self, matrices: Floats) -> Floats:
        """Where the mesh is, for objects with these matrices."""
        if self._at_origin:
            return matrices
        return (matrices[:, None] @ self.source.matrices).reshape(-1, 4, 4)

    def place(self, matrices: Floats, mirrored: Any, eye: glm.vec3) -> None:
        """Uploads its instances: farthest first, if it is blended."""
        matrices = self.world_matrices(matrices)
        mirrored = (mirrored[:, None] ^ self._mirrored).ravel()
        if self.blended:
            centers = matrices[:, :3, :3] @ self.source.mesh.box.mean(axis=0) + matrices[:, :3, 3]
            distances = np.linalg.norm(centers - np.array(eye), axis=1)
            order = np.argsort(-distances, kind="stable")
            matrices, mirrored = matrices[order], mirrored[order]
            self.distance = float(distances[order[0]])
        groups = {"ccw": matrices}
        if mirrored.any():
            groups = {"ccw": matrices[~mirrored], "cw": matrices[mirrored]}
        self._counts = {side: len(group) for side, group in groups.items() if len(group)}
        for side in self._counts:
            self._instances[side].orphan(groups[side].nbytes)
            self._instances[side].write(groups[side])

    def draw(self, program: Program) -> None:
        """Draws every instance, with whatever state and uniforms are set."""
        gl = self._device.gl
        for side, count in self._counts.items():

            def bind(side: str = side) -> "moderngl.VertexArray":
                rows = self._instances[side], "4f 4f 4f 16x/i", "in_row0", "in_row1", "in_row2"
                content = [(self._vertices, *self._layout), rows]
                return gl.vertex_array(program.gl, content, self._indices, skip_errors=True)

            gl.front_face = side
            array = self._device.keep((self, program, side), bind)
            array.render(_MODES[self.source.mesh.indices.shape[1]], instances=count)

    def release(self) -> None:
        """Frees its memory."""
        for buffer in (self._vertices, self._indices, *self._instances.values()):
            buffer.release()


def is_mirrored(matrices: Floats) -> Any:
    """Which matrices have a negative determinant. This is ten times as fast as `linalg.det`."""
    (a, b, c), (d, e, f), (g, h, i) = matrices[:, :3, :3].transpose(1, 2, 0)
    return a * (e * i - f * h) + b * (f * g - d * i) + c * (d * h - e * g) < 0


def _attributes(mesh: Mesh) -> dict[str, Floats]:
    columns = {"in_position": mesh.positions, "in_normal": mesh.normals}
    if mesh.colors is not None:
        columns["in_color"] = mesh.colors
    return columns | {f"in_uv{number}": values for number, values in mesh.uvs.items()}
