import os
import re
import shutil
import sys
import zlib

import numpy as np
import pytest

from support.games import thing
from support.graphs import in_new_process, toml
from support.model_files import Gltf
from support.packs import TRIANGLE, head_of, members_of, packed, project, put
from wirework.compiler.templates import create_project
from wirework.runtime.packs import PackError, open_pack
from wirework.runtime.packs.encoding import decode, encode

NOISE = np.random.default_rng(0).integers(0, 256, (50, 50, 4))  # 10 kB, however it is packed
IDLE = """
    from wirework.nodes import action

    @action("shipped.idle")
    def idle() -> None:
        from ..tools.late import VALUE
"""


def paths_in(file):
    return [each["path"] for each in head_of(file)["files"] if "build/" not in each["path"]]


def running(action):
    nodes = {"s": {"type": "chart.state", "entry": {"to": "it"}}, "it": {"type": action}}
    scene = {"it": thing("chart", model="assets/a.obj"), "chart": {"type": "chart.graph.toml"}}
    return scene, {"chart.graph.toml": toml("statechart", nodes=nodes)}


def test_a_project_gives_the_same_bytes_wherever_and_however_it_lies(tmp_path):
    pairs = []
    for example in ("swarm", "outpost"):
        create_project(root := tmp_path / "here" / example, example)
        copy = shutil.copytree(root, tmp_path / f"ailleurs é {example}")
        for file in copy.rglob("*.*"):
            if file.suffix in (".toml", ".py", ".csv", ".obj", ".mtl"):
                file.write_bytes(file.read_bytes().replace(b"\n", b"\r\n"))
            os.utime(file, (1e9, 1e9))
        put(copy, {"build/senses.py": "stale", "build/gone.py": "stale"})
        pairs.append((packed(root), copy))
    program = """
import sys
from wirework.cli import main
assert [main(["pack", each, "-o", each + "/out"]) for each in sys.argv[1:]] == [0, 0]
"""
    copies = [copy for _, copy in pairs]
    in_new_process(program, *copies, env=os.environ | {"PYTHONHASHSEED": "77"})
    for file, copy in pairs:
        assert file.read_bytes() == (copy / "out").read_bytes()
    commands = head_of(pairs[0][0])["levels"][0]["commands"]
    assert ["import", "build/_rabbit_crowd.py"] in commands
    assert "assets/escapes.csv" not in paths_in(pairs[0][0])


def test_only_what_the_game_uses_goes_in(tmp_path):
    scene, files = running("shipped.idle")
    scene["off"] = thing(model="assets/bypassed.obj", bypass=True)
    files |= {
        "nodes/idle.py": IDLE,
        "nodes/glow.glsl": "",
        "nodes/unused.py": "",
        "nodes/shaders/haze.frag": "",
        "nodes/idle.py~": "",
        "tools/dim.glsl": "",
        "tools/notes.txt": "",
        "tools/__init__.py": "",
        "tools/late.py": "from . import later\nVALUE = 1",
        "tools/later.py": "",
        "tools/exporter.py": "",
        "tests/test_it.py": "",
        "assets/unused.obj": TRIANGLE,
        "assets/bypassed.obj": TRIANGLE,
        "unused.graph.toml": "this is broken",
        "data/deep/a.txt": "",
        "data/.DS_Store": "",
        "data/Thumbs.db": "",
        "data/venv/pyvenv.cfg": "",
        "data/__pycache__/a.pyc": "",
    }
    root = project(tmp_path / "game", scene, '[pack]\ninclude = ["data\\\\**\\\\*"]', files)
    file = packed(root)
    assert paths_in(file) == [
        "assets/a.obj",
        "data/deep/a.txt",
        "nodes/glow.glsl",
        "nodes/idle.py",
        "nodes/shaders/haze.frag",
        *(f"tools/{name}" for name in ("__init__.py", "dim.glsl", "late.py", "later.py")),
    ]
    assert not (root / "build").exists()
    shutil.rmtree(root)
    open_pack(file).game().step()


def test_names_may_be_in_any_script(tmp_path):
    files = {"दरवाज़ा.scene.toml": toml("scene", nodes={"ประตู": thing(model="模型 é.obj")})}
    nodes = {"door": {"type": "दरवाज़ा.scene.toml"}}
    file = packed(project(tmp_path / "game", nodes, files=files | {"模型 é.obj": TRIANGLE}))
    assert paths_in(file) == ["模型 é.obj"]
    assert open_pack(file).game().world.find("door")


def test_a_smooth_texture_is_stored_small():
    walk = np.random.default_rng(0).integers(0, 2, (64, 64, 1)).cumsum(axis=0) + NOISE[0, 0]
    pixels = (walk + np.arange(64)[:, None] * 3).astype(np.uint8)
    content = encode(pixels, str)
    assert (decode(content, None) == pixels).all()
    assert len(zlib.compress(content)) < len(zlib.compress(pixels.tobytes())) / 2


def test_one_content_is_stored_once_under_any_name_and_in_any_model(tmp_path, cli):
    names = "a.obj", "twin.obj", "red.gltf", "blue.gltf"
    nodes = {name[:-4].strip("."): thing(model=f"assets/{name}") for name in names}
    root = project(tmp_path / "game", nodes, files={"assets/twin.obj": f"# A copy\n{TRIANGLE}"})
    for name, color in (("red", (1, 0, 0, 1)), ("blue", (0, 0, 1, 1))):
        model = Gltf(color=color)
        model.pbr["baseColorTexture"] = model.texture(NOISE)
        model.save(root / f"assets/{name}.gltf")
    head = head_of(file := packed(root))
    code = {each["content"] for each in head["files"] if "content" in each}
    assert len(members_of(file)) - 1 - len(code) == 4  # three models, and one image
    assert re.search(r"1\d\.\d kB .* assets/red.gltf", cli("contents", file).out)


@pytest.mark.parametrize(
    ("model", "settings", "files", "fault"),
    [
        ("assets/none.obj", "", {}, "main.scene.toml:5: node 'it': port 'model': there is no file"),
        ("../far.obj", "", {"../far.obj": TRIANGLE}, ":5: node 'it': '../far.obj' can't be packed"),
        ("aux.obj", "", {}, "the name of a device"),
        ("bad.glb", "", {"bad.glb": "glTF"}, ":5: node 'it': 'bad.glb' can't be packed"),
        (
            "assets/a.obj",
            'include = ["music/*"]',
            {},
            "wirework.toml:4: `include`: 'music/*' match",
        ),
        ("assets/a.obj", 'include = ["../*"]', {}, "outside the project"),
        ("assets/a.obj", 'include = ["C:/a"]', {}, "outside the project"),
        ("assets/a.obj", 'include = "assets"', {}, "must be a list"),
        ("assets/a.obj", 'include = ["a.py"]', {"a.py": "\ndef"}, "a.py:2: Python can't read"),
    ],
)
def test_a_fault_packs_nothing(tmp_path, cli, model, settings, files, fault):
    if model == "aux.obj":
        if sys.platform == "win32":
            pytest.skip("there can be no such file")
        files = {model: TRIANGLE}
    root = project(tmp_path / "game", {"it": thing(model=model)}, f"[pack]\n{settings}", files)
    (output := tmp_path / "old.wwpack").write_bytes(b"old")
    code, out, err = cli("pack", root, "-o", output)
    assert (code, out, output.read_bytes()) == (1, "", b"old")
    assert fault in err


def test_a_pack_replaces_no_source_and_holds_no_earlier_pack(tmp_path, cli):
    root = project(
        tmp_path / "game", settings='[pack]\ninclude = ["assets"]', files={"notes.txt": "a"}
    )
    for name in ("assets/a.obj", "wirework.toml", "main.scene.toml", "notes.txt"):
        assert "is no pack, so it won't be replaced" in cli("pack", root, "-o", root / name).err
    output, results = root / "assets/game.wwpack", []
    for _ in range(2):
        assert cli("pack", root, "-o", output).out.startswith("Packed shipped: 1 level, 7 modules")
        results.append(output.read_bytes())
    assert results[0] == results[1]
    listed = cli("contents", output).out
    assert "Level main.scene.toml:\n  import   build/main.py\n" in listed
    assert listed.endswith("  model    assets/a.obj\n")


def test_a_node_pack_that_the_game_uses_is_recorded_and_required(tmp_path, monkeypatch):
    site = put(
        tmp_path / "site",
        {
            "rest_nodes.py": IDLE.replace("shipped", "rest").replace("from ..tools", "pass  # "),
            "rest_nodes-1.4.dist-info/METADATA": "Name: rest-nodes\nVersion: 1.4\n",
            "rest_nodes-1.4.dist-info/entry_points.txt": "[wirework.nodes]\nrest = rest_nodes\n",
        },
    )
    monkeypatch.syspath_prepend(site)
    assert head_of(packed(project(tmp_path / "plain")))["node_packs"] == {}
    scene, files = running("rest.idle")
    file = packed(project(tmp_path / "game", scene, files=files))
    assert head_of(file)["node_packs"] == {"rest-nodes": "1.4"}
    monkeypatch.undo()
    with pytest.raises(PackError, match=r'pip install "rest-nodes>=1\.4"'):
        open_pack(file)
