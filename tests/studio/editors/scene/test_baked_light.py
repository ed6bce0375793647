import numpy as np

from support.graphs import toml
from support.model_files import Gltf
from wirework.compiler import load
from wirework.runtime.assets import load_model
from wirework.runtime.baked.lightmaps import Layout, Lightmap, Mapped, lightmap_bytes
from wirework.runtime.baked.lightmaps_placed import Laid
from wirework.runtime.world import view_of
from wirework.studio.editors.scene.session import _blueprint_of


def test_the_editors_world_finds_its_lightmap_in_the_project(write, tmp_path):
    Gltf().save(tmp_path / "wall.gltf")
    model = load_model(tmp_path / "wall.gltf")
    layout = Layout.of(model, [np.zeros((*model.parts[0].mesh.indices.shape, 2))])
    wall = Mapped("wall", np.eye(4, dtype=np.float32), 0)
    made = Lightmap(np.ones((1, 1, 3)), (layout,), (wall,), ())
    (tmp_path / "a.lightmap").write_bytes(lightmap_bytes(made))
    nodes = {
        "wall": {"type": "scene.object", "model": "wall.gltf"},
        "baked": {"type": "scene.lightmap", "lightmap": "a.lightmap"},
    }
    scene = load(write("main.scene.toml", toml("scene", nodes=nodes)))
    view = view_of(_blueprint_of(scene, tmp_path).world)
    assert [type(each.data) for each in view.fixtures] == [Laid]
