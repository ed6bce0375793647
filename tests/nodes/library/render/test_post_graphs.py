"""The post-processing nodes and the stock effects, as graphs use them."""

import dataclasses

import numpy as np
import pytest

from support.graphs import code_of, faults, ruff, toml, wire
from support.model_files import Gltf
from support.passes import renderer
from support.pictures import facing_view, pose
from wirework.compiler import load, plan
from wirework.runtime.render import ShaderError
from wirework.runtime.world.looks import Look

OUTLINE, GLOW = "wirework:effects/outline.graph.toml", "wirework:effects/glow.graph.toml"

EDGES = """\
uniform sampler2D color, depth;
uniform vec2 resolution;
uniform float jump = 1.0;  // 0..100 In metres.
uniform vec4 ink = vec4(0.0, 1.0, 0.0, 1.0);

void main() {
    float here = metres_at(texture(depth, uv).r);
    float next = metres_at(texture(depth, uv + vec2(1.0, 0.0) / resolution).r);
    pixel = abs(next - here) > jump ? ink : texture(color, uv);
}
"""


def picture(pipeline, view, quality="high"):
    shared = renderer()
    shared.pipeline, shared.quality = pipeline(), quality
    shared.resize((64, 64))
    shared.draw(view)
    shared.quality = "high"
    return shared.read()[..., :3].astype(int)


@pytest.fixture
def square(tmp_path):
    return Gltf(color=(0.2, 0.2, 0.2, 1)).save(tmp_path / "square.gltf")


@pytest.fixture
def inked(write):
    def inked(name="inked", shader=EDGES, **more):
        edges = {"type": "render.glsl", "shader": shader, "depth": wire("flat.depth")}
        nodes = {
            "canvas": {"type": "render.clear", "color": "#000000", "samples": 1},
            "flat": {"type": "render.shade", "target": wire("canvas"), "depth_use": "write"},
            "edges": edges | {"color": wire("flat.color"), **more},
        }
        text = toml("render", nodes=nodes, outputs={"screen": wire("edges")})
        return write(f"{name}.graph.toml", text)

    return inked


def test_a_typed_shader_takes_wires_typed_values_and_defaults(inked, square, tmp_path):
    view = facing_view({square: [pose(scale=(0.5, 0.5, 1))]})
    for name, more, ink in [("green", {}, (0, 255, 0)), ("blue", {"ink": "#0000ff"}, (0, 0, 255))]:
        row = picture(load(inked(name, **more)), view)[32]
        assert np.flatnonzero((row == ink).all(axis=-1)).tolist() == [15, 47]
    (module := tmp_path / "inked.py").write_bytes(code_of(inked()).encode())
    assert EDGES in module.read_text("utf-8")
    assert not ruff("check", module) + ruff("format", "--diff", module)


def test_a_typo_compiles_and_then_names_its_node_and_line(inked, square):
    view = facing_view({square: [pose(scale=(0.5, 0.5, 1))]})
    good = picture(load(inked()), view)
    with pytest.raises(ShaderError) as caught:
        picture(load(inked("typo", EDGES.replace("next - here", "next - hear"))), view)
    assert (caught.value.node, caught.value.line) == ("edges", 9)
    assert (renderer().read()[..., :3] == good).all()


@pytest.mark.parametrize(
    ("more", "words"),
    [
        ({"color": wire("flat.depth")}, ["Depth", "Texture"]),
        ({"jump": 101}, ["'jump'", "100"]),
        ({"shader": EDGES.replace("vec4 ink", "mat2 ink")}, ["line 4 of its shader", "'mat2'"]),
    ],
)
def test_a_fault_in_its_ports_is_one_diagnostic(inked, more, words):
    (fault,) = faults(inked(**more))
    assert all(word in fault for word in ["node 'edges'", *words])


def test_every_pass_can_be_planned_with_no_device(write):
    kinds = "exposure threshold blur bloom glsl compute tone_map fxaa overlay"
    nodes, last = {"first": {"type": "render.mask"}}, "first"
    for kind in kinds.split():
        nodes[kind], last = {"type": f"render.{kind}", "color": wire(last)}, kind
    nodes["exposure"]["automatic"] = True
    path = write("all.graph.toml", toml("render", nodes=nodes, outputs={"screen": wire(last)}))
    assert plan(path, size=(1001, 563)).order == list(nodes)


@pytest.mark.parametrize(
    ("pipeline", "quality"), [("forward", "high"), ("forward", "low"), ("deferred", "low")]
)
def test_the_stock_effects_show_round_what_is_seen_of_their_objects(
    write, square, pipeline, quality
):
    nodes = {"thing": {"type": "scene.object", "model": square.name, "effects": [OUTLINE, GLOW]}}
    scene = write("a.scene.toml", toml("scene", nodes=nodes))
    merged = load(f"wirework:{pipeline}.graph.toml", scene=scene)
    # The middle 16 by 16 pixels, whose right half is behind a wall.
    view = facing_view({square: [pose(scale=(0.25, 0.25, 1)), pose((1, 0, 1))]})

    def with_effects(*effects):
        looks = {
            "looks": (Look(effects=effects), Look()),
            "model_looks": {str(square): np.r_[0, 1]},
        }
        return picture(merged, dataclasses.replace(view, **looks), quality)

    plain = with_effects()
    reds = with_effects(OUTLINE)[32, :, 0]
    assert np.flatnonzero(reds > 220).tolist() == [22, 23, 32, 33]
    assert not np.delete(reds - plain[32, :, 0], np.r_[21:25, 31:35]).any()  # FXAA blends one more
    blues = (with_effects(GLOW) - plain)[32, :, 2]
    assert (np.diff(blues[12:23]) > 0).all()
    assert blues[22] > 4 * blues[28] > 0
    assert blues[56:].max() <= 1


def test_a_bypassed_shader_passes_on_its_color_wherever_that_is_declared(write, square):
    shader = "uniform sampler2D mask, color; void main() { pixel = texture(mask, uv); }"
    inputs = {"mask": wire("white"), "color": wire("red.color")}
    nodes = {
        "canvas": {"type": "render.clear", "color": "#ff0000"},
        "red": {"type": "render.depth", "target": wire("canvas")},
        "white": {"type": "render.mask"},
        "off": {"type": "render.glsl", "shader": shader, "bypass": True, **inputs},
    }
    path = write("off.graph.toml", toml("render", nodes=nodes, outputs={"screen": wire("off")}))
    assert (picture(load(path), facing_view({square: [pose()]})) == (255, 0, 0)).all()


def test_the_stock_effects_draw_nothing_while_no_object_lists_them_but_a_plan_has_them(
    write, square
):
    nodes = {"thing": {"type": "scene.object", "model": square.name, "effects": [OUTLINE, GLOW]}}
    scene, pipeline = (
        write("a.scene.toml", toml("scene", nodes=nodes)),
        "wirework:forward.graph.toml",
    )
    picture(load(pipeline, scene=scene), facing_view({square: [pose()]}))
    passes = "outline/mask", "outline/line", "glow/mask", "glow/halo", "glow/shine"
    assert "opaque" in renderer().costs
    assert not renderer().costs.keys() & passes
    assert "outline/line" in str(plan(pipeline, scene=scene).images)
