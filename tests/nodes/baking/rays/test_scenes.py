import numpy as np
import PIL.Image
import pytest

from wirework.compiler import load
from wirework.compiler.baking import bake, stale_results
from wirework.nodes.baking import Work
from wirework.nodes.baking.lightmaps.choosing import chosen
from wirework.nodes.baking.tracing import Tracer
from wirework.nodes.library.bake.stage import scene
from wirework.runtime.errors import WireworkError

HEAD = 'format = 1\nkind = "scene"\n[nodes]\n'
FILES = {
    "wirework.toml": 'name = "staged"\nscene = "main.scene.toml"\n',
    "tile.obj": "v 0 0 0\nv 0 0 1\nv 1 0 0\nf 1 2 3\n",
    "tiles.csv": "name,position.x\na,1\nb,2\n",
    "tile.scene.toml": HEAD + 'tile = { type = "scene.object", model = "tile.obj" }\n',
    "main.scene.toml": HEAD
    + """
tiles = { type = "tile.scene.toml", table = "tiles.csv" }
yard = { type = "scene.object", position = [0, 5, 0], children = ["tiles", "paint"], tags = ["up"] }
paint = { type = "scene.material", color = [1, 0, 0], emissive = [0, 2, 0], texture = "a.png" }
crate = { type = "scene.object", model = "tile.obj", children = ["body", "box", "torch"] }
body = { type = "scene.body" }
box = { type = "scene.collider" }
torch = { type = "scene.point_light" }
ghost = { type = "scene.object", model = "tile.obj", visible = false }
lift = { type = "scene.object", model = "tile.obj", tags = ["moves"], tint = [0.5, 1, 1] }
land = { type = "scene.terrain", width = 8, resolution = 5, position = [0, -1, 0] }
sun = { type = "scene.sun", intensity = 2 }
air = { type = "scene.ambient", sky = [1, 1, 0], intensity = 0.5 }
probe = { type = "scene.probe", resolution = 32 }
aside = { type = "scene.camera", visible = false }
eye = { type = "scene.camera" }
""",
}


@pytest.fixture(scope="module")
def staged(tmp_path_factory):
    root = tmp_path_factory.mktemp("staged")
    for name, text in FILES.items():
        (root / name).write_text(text)
    PIL.Image.new("RGB", (1, 1), (188, 188, 188)).save(root / "a.png")
    return lambda **ports: scene(Work(root, load=load), "main.scene.toml", **ports)


def test_a_stage_has_what_shows_and_stays_still(staged):
    stage = staged()
    assert [each.path for each in stage.props] == ["land", "lift", "yard/tiles/a", "yard/tiles/b"]
    assert stage.props[3].matrix[:3, 3].tolist() == [2, 5, 0]
    assert stage.light_paths == ("sun",)
    assert stage.environment.sky == (0.5, 0.5, 0)
    assert [each.name for each in stage.cameras] == ["eye", "aside"]
    assert [(each.path, each.resolution) for each in stage.probes] == [("probe", 32)]


def test_rays_find_overrides_tints_and_terrain(staged):
    tracer, down = Tracer(staged()), np.array([[0, -1, 0]] * 3, "f4")
    hits = tracer.hits(np.array([[1.2, 9, 0.2], [0.2, 9, 0.2], [-2, 9, 0.2]]), down)
    surface = tracer.surface(hits, down)
    assert surface.position[:, 1] == pytest.approx([5, 0, -1])
    assert surface.albedo[:2] == pytest.approx(np.array([[0.5, 0, 0], [0.4, 0.8, 0.8]]), abs=0.005)
    assert surface.emission[0].tolist() == [0, 2, 0]


def test_paths_and_tags_leave_out_and_keep(staged):
    stage = staged(leave_out=["moves", "yard"], keep=["crate"])
    assert [each.path for each in stage.props] == ["crate", "land"]
    assert stage.light_paths == ("crate/torch", "sun")
    with pytest.raises(WireworkError, match="'lfit'"):
        staged(leave_out=["lfit"])


def test_texels_are_given_and_denied_by_tags_too(staged):
    assert chosen(staged(), ["up"], ["yard/tiles/a"]) == [3]
    assert chosen(staged(), [], ["up"]) == [1]
    assert chosen(staged(), ["moves"], []) == [1]


LIT = """format = 1
kind = "bake"
[nodes]
room = { type = "bake.scene", file = "main.scene.toml" }
sky = { type = "bake.environment", stage = { from = "room" } }
map = { type = "bake.lightmap", stage = { from = "sky" }, density = 1, samples = 2, bounces = 0 }
shot = { type = "bake.ray_trace", stage = { from = "sky" }, width = 1, height = 1, photons = 0 }
save_map = { type = "bake.save_lightmap", lightmap = { from = "map" }, file = "a.lightmap" }
save_shot = { type = "bake.save_image", image = { from = "shot" }, file = "a.exr" }
"""


def test_moving_a_camera_makes_a_picture_stale_but_no_lightmap(tmp_path, write, monkeypatch):
    def stale(tile, eye):
        nodes = f'tile = {{ type = "scene.object", model = "tile.obj", position = [{tile}, 0, 0] }}'
        nodes += f'\neye = {{ type = "scene.camera", position = [{eye}, 1, 2] }}\n'
        write("main.scene.toml", HEAD + nodes)
        return sorted(each.name for each in stale_results(tmp_path))

    monkeypatch.setenv("WIREWORK_CACHE", str(tmp_path / ".cache"))
    for name in "wirework.toml", "tile.obj":
        write(name, FILES[name])
    write("lit.graph.toml", LIT)
    stale(0, 0)
    bake(tmp_path)
    assert stale(0, 1) == ["a.exr"]
    assert stale(1, 0) == ["a.exr", "a.lightmap"]
