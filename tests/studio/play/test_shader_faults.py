from pathlib import Path
from unittest.mock import Mock

import pytest

from support.previews import replace_in, write_previewed
from wirework.compiler.workspace import Workspace
from wirework.graphs import GraphFile
from wirework.graphs.diagnostics import InShader
from wirework.studio.play import player
from wirework.studio.play.flattened import uses_of
from wirework.studio.play.shader_faults import diagnostics_of, in_material, line_in


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "shader",
    [
        '"""\none\n\nTHREE\nfour\n"""',
        "'''one\ntwo \\\nTHREE'''",
        '"""one\\ntwo\nTHREE\n"""  # a comment',
        '"""\\\n  one\ntw\\\n\n   o\nTHREE"""',
        "'''\none \"\"\"\ntwo\nTHREE\n'''",
        '"one\\ntwo\\nTHREE"',
    ],
)
def test_a_line_of_a_shader_is_found_however_the_string_is_written(shader, newline):
    text = f'format = 1\nkind = "render"\n[nodes.a]\ntype = "render.glsl"\nshader = {shader}\nb = 1'
    graph = GraphFile(Path("a.graph.toml"), text.replace("\n", newline))
    assert graph.nodes["a"].keys["shader"].splitlines()[2] == "THREE"
    assert "THREE" in text.split("\n")[line_in(graph, ("nodes", "a", "shader"), 3) - 1]


def test_a_late_error_waits_until_its_text_is_back(write, qapp, monkeypatch):
    monkeypatch.setattr(player, "GameProcess", Mock(return_value=(process := Mock())))
    root, faults = write_previewed(write), []
    game, path = player.Player(root), root / "main.graph.toml"
    game.faulted.connect(faults.append)
    game.preview(typo := {path: path.read_text().replace("vec4(2.0", "vec5(2.0")})
    [folder] = [call.kwargs["folder"] for call in process.send.mock_calls if "load" in call.args]
    game.reload({path: path.read_text().replace("render.blur", "no.such")})
    late = {"folder": folder, "node": "paint", "line": 1, "problem": "no vec5", "message": "no"}
    process.told.connect.call_args.args[0]({"is": "shader", **late})
    assert faults == []
    game.reload(typo)
    game.stop()
    assert [(fault.node, fault.in_shader) for fault in faults] == [("paint", (1, "no vec5"))]


def test_a_materials_error_is_on_its_own_node(write):
    root = write_previewed(write)
    path = write("previewed/m.graph.toml", 'kind = "material"\n[nodes.paint]\ntype = "material.uv"')
    [fault] = in_material(Workspace(root), "m.graph.toml", "paint/inner", "no")
    assert (fault.path, fault.line, fault.node) == (path.resolve(), 2, "paint")


def test_an_error_in_a_python_pass_names_its_file(write):
    root = write_previewed(write)
    write(
        "previewed/nodes/vignette.py",
        '''\
        from wirework.nodes import node
        from wirework.runtime.render import Frame, Texture
        @node("previewed.vignette")
        def vignette(frame: Frame, color: Texture) -> Texture:
            """Darkens the corners."""
            return frame.fullscreen("")
        ''',
    )
    replace_in(root / "main.graph.toml", "render.blur", "previewed.vignette")
    workspace = Workspace(root)

    def message(node):
        [fault] = diagnostics_of(workspace, uses_of(workspace), node, InShader(1, "no"), "typo")
        return fault.message

    assert message("idle") == "typo\npreviewed.vignette is defined in nodes/vignette.py:3."
    assert message("paint") == "typo"
