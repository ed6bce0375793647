"""A tube to skin: 2 m tall and 0.2 m in radius, with a seam along +X."""

import numpy as np

from wirework.runtime.assets.model import Mesh


def tube(rings=21, sides=12):
    y, turn = np.meshgrid(np.linspace(0, 2, rings), np.arange(sides + 1) % sides, indexing="ij")
    turn = turn.ravel() * 2 * np.pi / sides
    normals = np.column_stack([np.cos(turn), 0 * turn, -np.sin(turn)])
    positions = normals * 0.2 + y.reshape(-1, 1) * (0, 1, 0)
    firsts = np.arange(y.size).reshape(y.shape)[:-1, :-1].reshape(-1, 1)
    indices = (firsts + np.array([0, 1, sides + 2, 0, sides + 2, sides + 1])).reshape(-1, 3)
    return Mesh(indices.astype("u4"), positions.astype("f4"), normals.astype("f4"))


def write_tube(folder, strokes=""):
    """Gives a graph that skins it to two bones, paints it and saves it."""
    mesh = tube()
    lines = [f"v {x} {y} {z}" for x, y, z in mesh.positions]
    lines += [f"f {a} {b} {c}" for a, b, c in mesh.indices + 1]
    (folder / "tube.obj").write_text("\n".join(lines))
    (folder / "tube.obj.import.toml").write_text(
        '[bones.lower]\nlength = 1\n[bones.upper]\nparent = "lower"\nposition = [0, 1, 0]\n'
    )
    path = folder / "arm.graph.toml"
    path.write_text(
        f"""format = 1
kind = "bake"

[nodes.paint]
type = "bake.paint_weights"
model = {{ from = "skin" }}
{strokes}

[nodes.save]
type = "bake.save_model"
model = {{ from = "paint" }}
file = "baked/arm.glb"

[nodes.skin]
type = "bake.skin"
model = {{ from = "tube" }}

[nodes.tube]
type = "bake.load_model"
file = "tube.obj"
"""
    )
    return path
