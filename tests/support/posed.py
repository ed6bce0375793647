"""Poses for views, and the same shapes as still models, both by the specification's formulas."""

import dataclasses

import numpy as np

from support import gltf_formulas
from support.passes import drawn
from wirework.runtime.assets import Material, Mesh, Model, Part, load_model
from wirework.runtime.render import State
from wirework.runtime.world.view import Posed, Scenery

_WIDTH = 128
# Each corner of each triangle goes to a pixel of its own.
_CORNERS = f"""
layout(triangles) in;
layout(points, max_vertices = 9) out;
in vec3 ww_vertex_normal[];
TANGENTS
uniform int height;
flat out vec3 value;

void main() {{
    for (int i = 0; i < 9; i++) {{
        int at = 9 * gl_PrimitiveIDIn + i;
        vec2 place = (vec2(at % {_WIDTH}, at / {_WIDTH}) + 0.5) / vec2({_WIDTH}, height);
        gl_Position = vec4(2.0 * place - 1.0, 0.0, 1.0);
        value = i < 3 ? corner(i) : i < 6 ? ww_vertex_normal[i - 3] : ww_vertex_tangent[i - 6].xyz;
        EmitVertex();
    }}
}}
"""


def read_back(view, triangles, tangents=False):
    """The positions, normals and tangents of each triangle's corners, summed over what is drawn."""
    height = -(-9 * triangles // _WIDTH)
    declared = "in vec4 ww_vertex_tangent[];" if tangents else "vec4 ww_vertex_tangent[3];"

    def make(frame):
        target = frame.target(colors=["color32"])
        frame.draw_models(
            target,
            "flat in vec3 value; void main() { pixel = vec4(value, 1.0); }",
            {"height": height},
            parts="all",
            state=State("add", cull="none"),
            geometry=_CORNERS.replace("TANGENTS", declared),
        )
        return frame.color(target)

    found = drawn(make, (_WIDTH, height), view)[..., :3].reshape(-1, 3)[: 9 * triangles]
    return found.reshape(-1, 3, 3, 3).swapaxes(0, 1)


class Puppet:
    """A file whose nodes have names. A pose is {(a node's name, glTF's path): value}."""

    def __init__(self, file, path):
        self.path, self.formulas = str(file.save(path)), gltf_formulas.Gltf(path)
        self.model = load_model(path)
        self._numbers = {each["name"]: n for n, each in enumerate(self.formulas.nodes)}

    def _animated(self, pose):
        return {(self._numbers[name], path): value for (name, path), value in pose.items()}

    def shapes(self, pose):
        return self.formulas.drawn(self._animated(pose))

    def posed(self, poses):
        """For those of some instances whose pose isn't None. One node at most has morphs."""
        rig, joints, morphs = self.model.rig, [], []
        for pose in (each for each in poses if each is not None):
            world = self.formulas.world_matrices(self._animated(pose))
            joints.append([world[self._numbers[name]] for name in rig.skeleton.names])
            weights = (value for (_, path), value in pose.items() if path == "weights")
            morphs.append(next(weights, rig.morphs.rest))
        instances = np.flatnonzero([each is not None for each in poses])
        return Posed(instances, np.array(joints, "f4"), np.array(morphs, "f4"))

    def view(self, view, placed, **more):
        """A view with an instance for each pair of a matrix and a pose."""
        matrices, poses = zip(*placed, strict=True)
        models = view.models | {self.path: np.array(matrices)}
        return dataclasses.replace(
            view, models=models, poses={self.path: self.posed(poses)}, **more
        )

    def baked(self, view, placed):
        """The same view, with a still model in the shape of each pose. They need normals."""
        statues = {}
        for _, pose in placed:
            parts = (
                Part(Mesh(triangles_of(self.formulas, e), *np.float32(e[2:])), Material())
                for e in self.shapes(pose or {})
            )
            statues[f"{self.path} {pose}"] = Model(tuple(parts))
        models = {name: matrix[None] for name, (matrix, _) in zip(statues, placed, strict=True)}
        scenery = Scenery(None, (), statues)
        return dataclasses.replace(view, models=view.models | models, scenery=scenery)


def triangles_of(formulas, shape):
    given = shape.primitive.get("indices")
    indices = np.arange(len(shape.positions)) if given is None else formulas.accessor(given)
    return indices.reshape(-1, 3).astype(np.uint32)
