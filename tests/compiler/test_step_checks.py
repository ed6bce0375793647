import pytest

from support.graphs import toml, wire
from support.packs import project
from wirework.compiler.project_checks import project_warnings
from wirework.compiler.workspace import Workspace

SCENE = {
    "land": {"type": "scene.terrain", "children": ["meadow", "wood", "rocks"]},
    "meadow": {"type": "scene.grass"},
    "wood": {"type": "scene.vegetation", "models": ["assets/a.obj"]},
    "rocks": {"type": "scene.vegetation", "models": ["assets/a.obj"], "forms": False},
}


@pytest.mark.parametrize(
    ("step", "is_wired", "lacking"),
    [
        ({"type": "wirework:tiers/visibility.graph.toml"}, True, ""),
        ({"type": "wirework:tiers/visibility.graph.toml"}, False, "land meadow wood"),
        ({"type": "terrain.roam"}, True, "meadow wood"),
        ({"type": "fur.shells", "bypass": True, "objects": wire("cull")}, True, "land wood"),
    ],
)
def test_what_a_pipeline_would_draw_whole_is_warned_of(tmp_path, step, is_wired, lacking):
    nodes = {"step": step, "canvas": {"type": "render.clear"}}
    nodes["cull"] = {"type": "visible.frustum"}
    nodes["tone"] = {"type": "render.tone_map", "color": wire("lit.color")}
    nodes["lit"] = {"type": "render.draw", "target": wire("canvas")}
    outputs = {"screen": wire("tone")} | ({"objects": wire("step")} if is_wired else {})
    files = {"own.graph.toml": toml("render", nodes=nodes, outputs=outputs)}
    workspace = Workspace(project(tmp_path, SCENE, 'pipeline = "own.graph.toml"', files))
    warnings = project_warnings(workspace, [workspace.compile(tmp_path / "main.scene.toml")])
    assert sorted(each.node for each in warnings) == lacking.split()
    assert all("own.graph.toml runs no" in each.message for each in warnings)
