"""What a material compiles to, and what it refuses."""

import re
import shutil
from pathlib import Path

import pytest
from PIL import Image

from support.graphs import code_of, faults, ruff, toml, wire
from wirework.compiler.kinds import material as material_kind
from wirework.compiler.kinds.material.previews import compile_preview, material_class
from wirework.compiler.workspace import Workspace
from wirework.runtime.materials import MaterialInput, Sampler

DOCS = Path(__file__).parents[4] / "docs"
TEMPLATE = Path(material_kind.__file__).with_name("template.graph.toml")
AMOUNT = {"amount": {"type": "float", "default": 0.5}}


def formula(text, **ports):
    return {"type": "math.expression", "expression": text, **ports}


def typed(code, **ports):
    return {"type": "material.glsl", "code": code, **ports}


@pytest.fixture
def material(write):
    return lambda name="m", **keys: write(f"{name}.graph.toml", toml("material", **keys))


def class_of(path):
    workspace = Workspace(path)
    workspace.require([unit := workspace.compile(path)])
    return material_class(unit)


def statements(text):
    body = text.rpartition("\nvoid ww_")[2].partition("{\n")[2]
    return [line.strip() for line in body.splitlines()[:-1] if line.strip()]


def test_the_manuals_graph_gives_the_manuals_shader(write):
    page = (DOCS / "materials.md").read_text("utf-8")
    graph, shader = (
        re.search(rf"```{each}\n(.*?)```", page, re.DOTALL)[1] for each in ("toml", "glsl")
    )
    assert shader in code_of(write("rust.graph.toml", graph))


def test_dead_nodes_are_dropped_and_constants_keep_their_names(material):
    nodes = {
        "gain": formula("2 * 1.5"),
        "dead": {"type": "noise.perlin"},
        "level": formula("amount * g", g=wire("gain")),
    }
    made = class_of(material(inputs=AMOUNT, nodes=nodes, outputs={"metallic": wire("level")}))
    assert "noise" not in made.surface_glsl
    assert statements(made.surface_glsl) == [
        "const float gain = 3.0;",
        "float level = ww_input_amount * gain;",
        "s.metallic = level;",
    ]
    assert made.surface_nodes == {2: "gain", 3: "level", 4: "outputs.metallic"}
    assert made.inputs == {"amount": MaterialInput("float", 0.5, "ww_input_amount")}


def test_only_what_feeds_the_displacement_is_in_the_vertex_stage(material):
    nodes = {"lift": formula("vec3(0, amount, 0)"), "shine": formula("1 - amount")}
    outputs = {"displacement": wire("lift"), "roughness": wire("shine")}
    made = class_of(material(inputs=AMOUNT, nodes=nodes, outputs=outputs, reach=1))
    assert statements(made.vertex_glsl) == [
        "vec3 lift = vec3(0.0, ww_input_amount, 0.0);",
        "position += lift;",
    ]
    assert "lift" not in made.surface_glsl
    assert made.reach == 1


def test_settings_reach_the_class(material):
    made = class_of(material(blend="mask", cutoff=0.25, double_sided=True, shading="toon"))
    assert (made.alpha_mode, made.alpha_cutoff, made.sides) == ("mask", 0.25, "both")
    assert "s.toon_bands = 3.0;" in made.surface_glsl


def test_subgraphs_flatten_and_typed_values_fold_through_them(material, write):
    inputs = {"x": {"type": "float"}, "twice": {"type": "bool", "default": True}}
    nodes = {"scaled": formula("2 * x if twice else x"), "spare": formula("sin(x)")}
    outputs = {"class": wire("scaled"), "other": wire("spare")}
    write("f.graph.toml", toml(inputs=inputs, nodes=nodes, outputs=outputs))
    material(
        "part",
        fragment=True,
        inputs={"x": {"type": "float"}, "side": {"choices": ["up", "down"]}},
        nodes={"f": {"type": "f.graph.toml", "x": {"expr": "x if side == 'up' else -x"}}},
        outputs={"y": wire("f.class")},
    )
    nodes = {
        "a": {"type": "part.graph.toml", "x": wire("inputs.amount"), "side": "down"},
        "b": {"type": "part.graph.toml", "x": 0.125, "side": "up"},
    }
    outputs = {"metallic": wire("a"), "roughness": wire("b")}
    made = class_of(material(inputs=AMOUNT, nodes=nodes, outputs=outputs))
    assert statements(made.surface_glsl) == [
        "float a_f_x_in = -ww_input_amount;",
        "float a_f_scaled = 2.0 * a_f_x_in;",
        "const float b_f_scaled = 0.25;",
        "s.metallic = a_f_scaled;",
        "s.roughness = b_f_scaled;",
    ]
    assert made.surface_nodes[3] == "a/f/scaled"


def test_a_texture_is_read_as_it_says_or_else_as_its_port_prefers(material, write):
    write("wirework.toml", 'name = "textured"')
    write("assets/a.png", "")
    skin = {"type": "texture", "default": {"path": "assets/a.png", "wrap_v": "clamp"}}
    nodes = {
        "bumps": {"type": "material.normal_map", "image": "assets/a.png"},
        "paint": {"type": "material.texture", "image": wire("inputs.skin")},
    }
    outputs = {"color": wire("paint.color"), "normal": wire("bumps")}
    made = class_of(material("graphs/m", inputs={"skin": skin}, nodes=nodes, outputs=outputs))
    assert made.inputs["skin"] == MaterialInput("texture", "assets/a.png")
    assert made.samplers == {
        "ww_texture_skin": Sampler(input="skin", wrap=("repeat", "clamp")),
        "ww_texture_bumps": Sampler("assets/a.png", is_color=False, blank=(0.5, 0.5, 1, 1)),
    }


@pytest.mark.parametrize(
    ("node", "advice"),
    [
        ({"type": "math.smooth"}, "remembers nothing"),
        ({"type": "time.previous", "value": 1.0}, "remembers nothing"),
        ({"type": "text.length"}, "GLSL has no text"),
        ({"type": "rotation.slerp"}, "has no GLSL"),
        (formula("len(str(amount))"), "GLSL has no text"),
        (formula("amount * 1e39"), "too big"),
        (formula("int(amount) * 5000000000"), "too big"),
        (formula("[amount][3]"), "outside a list of 1"),
        ({"type": "curve.ease", "shape": {"expr": "'sine' if amount > 0 else 'back'"}}, "Type its"),
        ({"type": "curve.keyed", "keys": []}, "at least one key"),
        ({"type": "material.texture", "image": "missing.png"}, "missing.png"),
        (typed("\nuniform float a;"), "line 2 of its shader: a node has no `uniform`"),
        (typed("float f() {\n  if (true) {\n}"), "line 1 of its shader: this `{` is never closed"),
        (typed("float f(mat4 m) { return 1.0; }"), "can't be a mat4"),
        (typed("void f(float x) {}"), "gives nothing"),
        (typed("float f() { return dFdx(1.0); }"), "only for pixels (it reads `dFdx`)"),
        ({"type": "material.depth_fade"}, "only for pixels"),
    ],
)
def test_what_has_no_glsl_is_refused_at_its_node(material, node, advice):
    path = material(inputs=AMOUNT, nodes={"n": node}, outputs={"displacement": wire("n")})
    (fault,) = faults(path)
    assert "node 'n'" in fault
    assert advice in fault


def test_a_list_that_doubles_and_doubles_is_refused(material):
    nodes = {"n0": formula("[amount]")}
    nodes |= {f"n{i + 1}": formula("a + a", a=wire(f"n{i}")) for i in range(40)}
    nodes["first"] = formula("a[0]", a=wire("n40"))
    (fault,) = faults(material(inputs=AMOUNT, nodes=nodes, outputs={"metallic": wire("first")}))
    assert "node 'n9': its value is over the limit of 500" in fault


def test_the_modules_lines_lead_to_their_nodes(material):
    path = material(inputs=AMOUNT, nodes={"n": formula("-amount")}, outputs={"metallic": wire("n")})
    unit = Workspace(path).compile(path)
    found = {node: unit.code.splitlines()[line - 1].strip() for line, node in unit.lines.items()}
    assert found == {"n": "float n = -ww_input_amount;", "outputs": "s.metallic = n;"}


def test_a_fault_in_a_subgraph_names_the_node_inside(material, write):
    nodes = {"turn": {"type": "rotation.angle_between"}}
    write("f.graph.toml", toml(nodes=nodes, outputs={"y": wire("turn")}))
    path = material(nodes={"f": {"type": "f.graph.toml"}}, outputs={"metallic": wire("f")})
    (fault,) = faults(path)
    assert "node 'f': in its node 'turn': rotation.angle_between has no GLSL" in fault


def test_typed_glsl_has_the_ports_of_its_last_function(material):
    code = "float two() { return 2.0; }\r\nfloat f(in vec2 uv, int n, out bool b) { return two(); }"
    path = material(nodes={"rings": typed(code)}, outputs={"metallic": wire("rings.value")})
    assert statements(class_of(path).surface_glsl)[:2] == [
        "bool rings_b;",
        "float rings_value = ww_typed_rings_f(ww_uv0, 0, rings_b);",
    ]


def test_all_the_graphs_own_faults_come_at_once(material):
    outputs = {"albedo": "#ff0000", "alpha": 0.5}
    found = faults(material(cutoff=2, inputs={"label": {"type": "str"}}, outputs=outputs))
    expected = ("out of range", "can't take str", "Did you mean 'color'?", "'alpha' is ignored")
    assert [sum(each in fault for fault in found) for each in expected] == [1, 1, 1, 1]


def test_a_node_with_only_glsl_is_refused_elsewhere(write):
    (fault,) = faults(write("f.graph.toml", toml(nodes={"n": {"type": "material.glsl"}})))
    assert "The kinds that take it: material" in fault


def test_a_preview_shows_one_value_whatever_else_is_broken(material):
    nodes = {"big": formula("amount > 0.2"), "broken": formula("1 +")}
    path = material(inputs=AMOUNT | {"skin": {"type": "texture"}}, nodes=nodes)
    workspace = Workspace(path)
    shown = material_class(compile_preview(workspace, path, "big")).surface_glsl
    assert statements(shown)[1:] == ["s.color = vec3(float(big));", "s.unlit = true;"]
    skin = compile_preview(workspace, path, "inputs", "skin").code
    assert "s.color = texture(ww_texture_skin, ww_uv0).rgb;" in skin
    failed = compile_preview(workspace, path, "broken")
    assert not failed.code
    assert "broken" in str(failed.diagnostics[0])


def test_the_commands_take_a_material(cli, write, tmp_path):
    write("wirework.toml", 'name = "shiny"')
    image, before = write("assets/a.png", ""), shutil.copy(TEMPLATE, tmp_path / "before.toml")
    Image.new("RGB", (1, 1)).save(image)
    skin = 'skin = { type = "texture", default = "assets/a.png" }'
    text = TEMPLATE.read_text("utf-8").replace("[inputs]", f"[inputs]\n{skin}")
    sampled = '[nodes.t]\ntype = "material.texture"\nimage = { path = "assets/a.png" }\n'
    path = write("graphs/m.graph.toml", text + sampled)
    assert cli("rename", "node", path, "mottle", "cloud").code == 0
    assert cli("rename", "input", path, "tint", "hue").code == 0
    assert cli("rename", "file", image, "b.png").code == 0
    assert path.read_text("utf-8").count("assets/b.png") == 2
    assert "cloud" in cli("diff", before, path).out
    assert cli("check", tmp_path).code == 0
    assert cli("compile", tmp_path).code == 0
    module = tmp_path / "build/m.py"
    assert "float cloud = " in module.read_text("utf-8")
    assert ruff("check", module) + ruff("format", "--diff", module) == ""
