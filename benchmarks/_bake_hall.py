"""A project with a hall to bake: columns, rocks and glowing panels, under a roof with a slot."""

from pathlib import Path

import numpy as np
import trimesh

_MATERIALS = "newmtl stone\nKd 0.7 0.65 0.6\nnewmtl glow\nKd 0.5 0.5 0.5\nKe 30 24 16\n"
_HEAD = 'format = 1\nkind = "scene"\n[nodes.sky]\ntype = "scene.ambient"\n'
_GRAPH = """format = 1
kind = "bake"
[nodes.stage]
type = "bake.scene"
file = "hall.scene.toml"
[nodes.light]
type = "bake.lightmap"
stage = {{ from = "stage" }}
density = {density}
samples = {samples}
[nodes.save]
type = "bake.save_lightmap"
lightmap = {{ from = "light" }}
file = "baked/hall.lightmap"
"""


def write_hall(folder: Path, density: float, samples: int) -> Path:
    """Returns its bake graph."""
    shapes = {
        "box": trimesh.creation.box(),
        "panel": trimesh.creation.box(),
        "column": trimesh.creation.cylinder(0.5, 1, sections=24),
        "rock": trimesh.creation.icosphere(3, 0.5),
    }
    for name, mesh in shapes.items():
        smooth = trimesh.graph.smooth_shade(mesh, 0.6, facet_minarea=None)
        lines = ["mtllib hall.mtl", f"usemtl {'glow' if name == 'panel' else 'stone'}"]
        lines += ["v {} {} {}".format(*each) for each in smooth.vertices]
        lines += ["vn {} {} {}".format(*each) for each in smooth.vertex_normals]
        lines += ["f {0}//{0} {1}//{1} {2}//{2}".format(*each) for each in smooth.faces + 1]
        (folder / f"{name}.obj").write_text("\n".join(lines), "utf-8")
    things = [("box", (0, -0.2, 0), (12, 0.4, 8), 0)]
    for side in (-1, 1):
        things += [
            ("box", (6 * side, 2, 0), (0.4, 4.4, 8), 0),
            ("box", (0, 2, 4 * side), (12, 4.4, 0.4), 0),
            ("box", (0, 4.2, 2.4 * side), (12, 0.4, 3.2), 0),
        ]
        things += [("column", (x, 2, 2 * side), (0.5, 0.5, 4), 90) for x in range(-4, 5, 2)]
        things += [("panel", (x, 2.5, 3.7 * side), (0.3, 0.3, 0.1), 0) for x in (-3, 3)]
    spots = np.random.default_rng(0).uniform((-5, 0, -3), (5, 0.3, 3), (40, 3)).tolist()
    things += [("rock", spot, (0.7, 0.7, 0.7), 0) for spot in spots]
    scene = _HEAD + '[nodes.sun]\ntype = "scene.sun"\n'
    for number, (name, position, scale, tilt) in enumerate(things):
        scene += f'[nodes.{name}{number}]\ntype = "scene.object"\nmodel = "{name}.obj"\n'
        scene += f"position = {[*position]}\nscale = {[*scale]}\nrotation = [{tilt}, 0, 0]\n"
    files = {
        "hall.mtl": _MATERIALS,
        "hall.scene.toml": scene,
        "wirework.toml": 'format = 1\nname = "hall"\nscene = "hall.scene.toml"\n',
        "hall_light.graph.toml": _GRAPH.format(density=density, samples=samples),
    }
    for name, text in files.items():
        (folder / name).write_text(text, "utf-8")
    return folder / "hall_light.graph.toml"
