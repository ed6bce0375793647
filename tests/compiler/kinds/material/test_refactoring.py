"""Collapsing, expanding and moving, with textures."""

import re

import pytest

from support.graphs import toml
from support.model_files import png
from wirework.compiler import refactoring
from wirework.compiler.kinds.material.previews import material_class
from wirework.compiler.workspace import Workspace

NODES = {
    "near": {"type": "material.texture", "image": {"path": "../a.png", "wrap": "clamp"}},
    "given": {"type": "material.texture", "image": {"from": "inputs.skin"}},
    "screen": {"type": "material.texture", "image": "pipeline:monitor"},
    "both": {
        "type": "math.expression",
        "expression": "a * b * c * tint",
        **{
            p: {"from": f"{n}.color"} for p, n in {"a": "near", "b": "given", "c": "screen"}.items()
        },
    },
}
INPUTS = {
    "tint": {"type": "color", "default": "#ff8800"},
    "skin": {"type": "texture", "default": {"path": "../a.png", "wrap": "mirror"}},
}


@pytest.fixture
def path(write, tmp_path):
    write("wirework.toml", 'format = 1\nname = "looks"\n')
    (tmp_path / "a.png").write_bytes(png([[(1, 2, 3)]]))
    text = toml(kind="material", inputs=INPUTS, nodes=NODES, outputs={"color": {"from": "both"}})
    return write("materials/m.graph.toml", text)


def compiled(path):
    unit = Workspace(path).compile(path)
    assert not unit.diagnostics
    return material_class(unit)


def perform(plan):
    for path, text in plan.texts.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, "utf-8")


def test_nodes_collapse_into_a_fragment_and_expand_again(path, tmp_path):
    before, part = compiled(path), tmp_path / "deep/down/part.graph.toml"
    perform(refactoring.collapse(Workspace(path), path, list(NODES), part))
    assert "fragment = true" in part.read_text("utf-8")
    assert set(compiled(path).samplers.values()) == set(before.samplers.values())
    perform(refactoring.expand(Workspace(path), path, "part"))
    after = compiled(path)
    assert (after.surface_glsl, after.samplers) == (before.surface_glsl, before.samplers)


def test_an_input_of_a_fragment_that_is_left_alone_stays_zero(path, write):
    nodes = {"squares": {"type": "material.checker", "uv": {"from": "inputs.at"}}}
    parts = {"inputs": {"at": {"type": "vec2"}}, "outputs": {"v": {"from": "squares"}}}
    write("part.graph.toml", toml(kind="material", fragment=True, nodes=nodes, **parts))
    nodes, outputs = {"part": {"type": "part.graph.toml"}}, {"color": {"from": "part"}}
    path.write_text(toml(kind="material", nodes=nodes, outputs=outputs))
    perform(refactoring.expand(Workspace(path), path, "part"))
    assert re.search(r"checker\(vec2\(0.0\)", compiled(path).surface_glsl)


def test_a_default_follows_its_image(path, cli, tmp_path):
    assert cli("rename", "file", tmp_path / "a.png", tmp_path / "b.png").code == 0
    assert compiled(path).inputs["skin"].default == "b.png"
