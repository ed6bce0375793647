import gc
import shutil
import threading
import time
import weakref
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from support.games import doing, thing
from support.graphs import in_new_process, toml, wire
from support.model_files import Gltf, png
from support.packs import TRIANGLE, forged, packed, project, put
from support.scenery import save_hdr
from wirework.compiler import load_game
from wirework.compiler.places import STOCK
from wirework.compiler.templates import create_project
from wirework.runtime.assets import AssetError, load_image, load_model
from wirework.runtime.assets.hdr import load_hdr
from wirework.runtime.assets.loading import load_geometry
from wirework.runtime.crowds import uncompiled, versions
from wirework.runtime.crowds.chart_kernel import KernelChart
from wirework.runtime.packs import Pack, open_pack
from wirework.runtime.packs.loading_screen import NOTHING, LoadingScreen
from wirework.runtime.paths.images import load_pixels
from wirework.runtime.physics.rigid.fitting import load_heights
from wirework.runtime.render import Renderer

NOISE = np.random.default_rng(1).integers(0, 255, (4, 8, 3))
READER = """
    from pathlib import Path
    from typing import Annotated
    from wirework.nodes import Asset, action

    @action("shipped.read")
    def read(file: Annotated[str, Asset()] = "", name: str = "") -> None:
        print((Path(__file__).parents[1] / (file or name)).read_text())
"""


@pytest.fixture(scope="module")
def rich(tmp_path_factory):
    """A project that reads a file in every way there is."""
    pipeline = (STOCK / "forward.graph.toml").read_text("utf-8")
    nodes = {
        "square": thing("paint", model="assets/square.gltf", position=[0, 1, 0]),
        "paint": {"type": "scene.material", "texture": "assets/noise.png"},
        "fitted": {"type": "scene.collider", "shape": "mesh", "model": "assets/square.gltf"},
        "hills": {"type": "scene.collider", "shape": "height_field", "image": "assets/grey.png"},
        "map": {"type": "scene.path_map", "image": "assets/grey.png"},
        "balls": {"type": "scene.point_masses", "count": 3, "position": [0, 2, 0]},
    }
    files = {
        "assets/noise.png": png(NOISE),
        "assets/grey.png": png(NOISE[..., 0] * 200, np.uint16),
        "look.graph.toml": pipeline.replace('.environment"\n', '.environment"\nfile = "sky.hdr"\n'),
    }
    settings = 'pipeline = "look.graph.toml"\n[window]\nsize = [96, 64]'
    root = project(tmp_path_factory.mktemp("rich") / "game", nodes, settings, files)
    save_hdr(root / "sky.hdr", NOISE / 200 + 0.1)
    model = Gltf()
    model.pbr["baseColorTexture"] = model.texture(NOISE)
    model["materials"][0]["normalTexture"] = model.texture(NOISE)
    model.node(mesh=0, matrix=[0.6, 0.8, 0, 0, -0.8, 0.6, 0, 0, 0, 0, 1, 0, 2, 0, 0, 1])
    model.light("spot", spot={})
    model.camera("perspective", {"translation": [1, 0, 7]}, yfov=1, znear=0.1)
    model.save(root / "assets/square.gltf")
    return root, packed(root)


def plain(value):
    if isinstance(value, np.ndarray):
        return value.dtype, value.tolist()
    if isinstance(value, tuple):
        return type(value), [plain(each) for each in value]
    if fields := getattr(value, "__dataclass_fields__", None):
        return type(value), {name: plain(getattr(value, name)) for name in fields}
    return {key: plain(each) for key, each in value.items()} if isinstance(value, dict) else value


@pytest.mark.parametrize(
    ("read", "path"),
    [
        (load_model, "assets/square.gltf"),
        (load_image, "assets/noise.png"),
        (load_hdr, "sky.hdr"),
        (load_pixels, "assets/grey.png"),
        (load_heights, "assets/grey.png"),
    ],
)
def test_each_reader_gets_from_a_pack_what_it_gets_from_the_file(rich, read, path):
    root, file = rich
    inside = open_pack(file).folder / path
    assert not inside.exists()
    assert plain(read(inside)) == plain(read(root / path))


def test_a_collider_gets_the_same_triangles_and_no_images(rich):
    folders = rich[0], open_pack(rich[1]).folder
    before, after = (load_geometry(each / "assets/square.gltf").parts[0] for each in folders)
    assert plain(after.mesh.indices) == plain(before.mesh.indices)
    assert plain(after.mesh.positions) == plain(before.mesh.positions)
    assert after.matrices.strides[1:] == before.matrices.strides[1:]
    assert not after.material.maps


def test_play_draws_what_run_draws(rich, cli, tmp_path):
    for command, source in zip(("run", "play"), rich, strict=True):
        flags = (
            "--headless",
            "--frames=3",
            "--quality=low",
            f"--screenshot={tmp_path / command}.png",
        )
        assert cli(command, source, *flags) == (0, "", "")
    ran, played = (np.asarray(Image.open(tmp_path / f"{each}.png")) for each in ("run", "play"))
    assert len(np.unique(ran)) > 50
    assert (ran == played).all()


def test_the_outpost_plays_the_same_with_its_project_gone_and_no_compiler(tmp_path):
    create_project(root := tmp_path / "post", "outpost")
    file, game = packed(root), load_game(root, seed=3)
    game.advance(1)
    shutil.rmtree(root)
    program = """
import sys
from wirework.cli import main
from wirework.runtime.packs import open_pack
assert main(["play", sys.argv[1], "--headless", "--frames", "2"]) == 0
game = open_pack(sys.argv[1]).game(seed=3)
game.advance(1)
banned = "wirework.compiler", "wirework.graphs", "networkx", "PySide6", "torch", "skfuzzy", "PIL"
assert not [name for name in banned if name in sys.modules]
assert not [name for name in sys.modules if name.startswith("wirework.runtime.assets.gltf")]
print(game.folder)
print(game.snapshot())
"""
    folder, snapshot = in_new_process(program, file).splitlines()
    assert snapshot == str(game.snapshot())
    assert not Path(folder).exists()


def test_a_stored_pack_of_format_1_still_plays():
    """It stands for those that users have shipped. Once there is a release, never replace it."""
    game = open_pack(Path(__file__).with_name("starter-1.wwpack")).game()
    game.advance(2.5)
    assert list(game.graphs["block/spinner"].states) == ["resting"]
    assert game.world.forward(game.world.find("block")).z == pytest.approx(-0.94, abs=0.02)
    assert len(load_model(game.folder / "assets/block.obj").parts[0].mesh.indices) == 12


def test_a_stored_pack_of_format_1_still_gives_each_form_of_asset():
    """It is the `rich` project. Once there is a release, never replace it."""
    folder = open_pack(Path(__file__).with_name("assets-1.wwpack")).folder
    model = load_model(folder / "assets/square.gltf")
    for pixels in (
        load_image(folder / "assets/noise.png"),
        *(each.pixels for each in model.parts[0].material.maps.values()),
    ):
        assert (pixels[..., :3] == NOISE).all()
    assert (len(model.parts[0].material.maps), len(model.lights)) == (2, 1)
    assert model.cameras[0].matrix[:3, 3].tolist() == [1, 0, 7]
    assert load_hdr(folder / "sky.hdr") == pytest.approx(NOISE / 200 + 0.1, abs=0.01)
    assert load_heights(folder / "assets/grey.png") == pytest.approx(NOISE[..., 0] * 200 / 65535)
    assert load_pixels(folder / "assets/grey.png").shape == (4, 8)


@pytest.fixture
def levels(tmp_path):
    cave = {name: thing(model=f"assets/{name}.obj") for name in ("b", "shared")}
    files = {
        "cave.scene.toml": toml("scene", nodes=cave),
        "assets/b.obj": TRIANGLE.replace("v 1", "v 2"),
        "assets/shared.obj": TRIANGLE.replace("v 1", "v 3"),
    }
    nodes = {name: thing(model=f"assets/{name}.obj") for name in ("a", "shared")}
    return packed(project(tmp_path / "game", nodes, 'levels = ["cave.scene.toml"]', files))


def test_a_levels_commands_drive_its_loading_and_progress(levels):
    def turn_round(head):
        head["levels"][1]["commands"].reverse()

    for file in (levels, forged(levels, turn_round)):
        pack, told = open_pack(file), []
        game = pack.game(level="cave.scene.toml", progress=lambda *each, to=told: to.append(each))
        doing, shares = zip(*told, strict=True)
        assert doing[:-2] == tuple(f"Loading {c.path}" for c in pack._manifest.levels[1].commands)
        assert "Loading assets/b.obj" in doing
        assert "Loading assets/a.obj" not in doing
        assert (shares[0], shares[-1], list(shares)) == (0, 1, sorted(set(shares)))
        assert game.level == "cave.scene.toml"


def test_a_later_level_loads_aside_shares_assets_and_frees_the_rest(levels, monkeypatch):
    game, threads, run = open_pack(levels).game(), [], Pack._run
    first, shared = (
        weakref.ref(load_model(game.folder / f"assets/{n}.obj")) for n in ("a", "shared")
    )
    assert first()

    def noted(pack, command):
        threads.append(threading.current_thread().name)
        return run(pack, command)

    monkeypatch.setattr(Pack, "_run", noted)
    game.threaded = True
    game.load_level("cave.scene.toml")
    deadline = time.monotonic() + 30
    while game.level != "cave.scene.toml" and time.monotonic() < deadline:
        game.step()
        time.sleep(0.001)
    gc.collect()
    assert (
        threads == ["wirework level"] * 8
    )  # the loader's, and then the world's, which read nothing
    assert game.view().scenery.models["assets/shared.obj"] is shared()
    assert first() is None


def test_a_level_reads_each_asset_once_and_only_by_its_commands(levels, monkeypatch):
    root = put(levels.with_name("game"), {"assets/b.obj": TRIANGLE.replace("v 1", "v 4")})
    game, read, reads = (pack := open_pack(packed(root))).game(), Pack._read, []
    saved = load_game(root, level="cave.scene.toml").snapshot()
    monkeypatch.setattr(Pack, "_read", lambda pack, name: reads.append(name) or read(pack, name))
    game.restore(saved)
    (cave,) = (each for each in pack._manifest.files if each.path == "assets/b.obj")
    assert reads == [cave.forms["model"]]
    drawn, solid = (load(pack.folder / cave.path) for load in (load_model, load_geometry))
    assert drawn.parts[0].mesh is solid.parts[0].mesh
    assert len(reads) == 1


def reading(root, settings="", **ports):
    state = {"type": "chart.state", "entry": {"to": "read"}}
    chart = toml("statechart", nodes={"s": state, "read": {"type": "shipped.read", **ports}})
    files = {"nodes/reader.py": READER, "chart.graph.toml": chart, "data/poem.txt": "A poem"}
    nodes = {"it": thing("chart"), "chart": {"type": "chart.graph.toml"}}
    return packed(project(root, nodes, settings, files))


def test_python_reads_a_file_that_is_included_or_that_its_port_names(tmp_path, cli):
    listed = reading(tmp_path / "a", '[pack]\ninclude = ["data/*.txt"]', name="data/poem.txt")
    for file in (listed, reading(tmp_path / "b", file="data/poem.txt")):
        assert cli("play", file, "--headless", "--frames=1") == (0, "A poem\n", "")


def test_a_file_that_was_left_out_is_named_with_the_remedy(tmp_path, cli):
    file = reading(tmp_path / "game", name="data/poem.txt")
    code, _, err = cli("play", file, "--headless", "--frames=1")
    assert code == 1
    assert f'File "{file / "nodes" / "reader.py"}", line 8' in err
    assert "chart.graph.toml: node 'read': 'data/poem.txt' was left out of the pack" in err
    with pytest.raises(AssetError, match=r"'assets/a.obj' was left out.*`include`"):
        load_model(open_pack(file).folder / "assets/a.obj")


def test_an_error_names_its_node_and_a_wrong_call_is_told_apart(tmp_path, cli):
    nodes = {
        "s": {"type": "chart.state", "transitions": [{"if": wire("broken"), "to": "s"}]},
        "broken": {"type": "math.expression", "expression": "1 / x > 0", "x": wire("inputs.x")},
    }
    chart = toml("statechart", inputs={"x": {"type": "float", "default": 0.0}}, nodes=nodes)
    scene = {"it": thing("chart"), "chart": {"type": "chart.graph.toml"}}
    file = packed(project(tmp_path / "game", scene, files={"chart.graph.toml": chart}))
    code, _, err = cli("play", file, "--headless", "--frames=2")
    assert code == 1
    assert err.startswith("chart.graph.toml: node 'broken': ZeroDivisionError")
    assert cli("play", file, "--headless", "--level=nowhere").code == 2
    assert cli("play", tmp_path / "game", "--headless").code == 1


def test_the_loading_bar_is_lit_as_far_as_the_load_has_come(tmp_path):
    with Renderer(LoadingScreen(0.25), tmp_path, (200, 200)) as renderer:
        renderer.draw(NOTHING)
        row = renderer.read()[100, :, 0]
    assert ((row > 200).sum(), (row > 40).sum()) == (20, 80)


def test_traces_and_saves_pass_between_a_project_and_its_pack(levels, cli, tmp_path):
    root, flags = levels.with_name("game"), ("--headless", "--frames=5")
    for command, source in (("run", root), ("play", levels)):
        trace = tmp_path / f"{command}.trace"
        assert cli(command, source, *flags, "--level=cave.scene.toml", "--record", trace).code == 0
        for against in ((), (root,), (levels,)):
            assert cli("replay", trace, *against) == (0, "Identical: ticks 0 to 5.\n", "")
    game = load_game(root, level="cave.scene.toml")
    game.advance(1)
    game.save(tmp_path / "cave.save")
    shutil.rmtree(root)
    assert (
        cli("play", levels, *flags, "--load", tmp_path / "cave.save", "--record", trace).code == 0
    )
    assert cli("replay", trace).out.startswith("Identical")
    (played := open_pack(levels).game()).load(tmp_path / "cave.save")
    assert (played.level, played.clock.tick) == ("cave.scene.toml", 60)


def test_a_crowd_keeps_its_kernel_under_a_later_node_library(tmp_path, monkeypatch):
    nodes = {
        "herd": {"type": "scene.crowd", "count": 3, "children": ["chart"]},
        "chart": {"type": "chart.graph.toml"},
    }
    files = {"chart.graph.toml": doing("flow.wait", seconds=1)}
    file = packed(project(tmp_path / "game", nodes, files=files))
    monkeypatch.setattr(versions, "version_of", lambda *_: "later")
    with uncompiled():
        (crowd,) = open_pack(file).game().crowds.values()
    assert "wirework.nodes.library.flow" in crowd.SOURCES
    assert isinstance(crowd, KernelChart)
