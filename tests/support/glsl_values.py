"""Runs a graph's outputs as GLSL, on rows of inputs from a texture, and reads the pixels back."""

import numpy as np

from wirework.compiler.emit.callable_graph import read_outputs
from wirework.compiler.glsl.flattening import Flat
from wirework.compiler.glsl.printer import type_name
from wirework.compiler.glsl.shader import Shader
from wirework.compiler.kinds import kinds
from wirework.compiler.kinds.material.flow import MaterialFlow
from wirework.compiler.report import Report
from wirework.compiler.units import Job, Unit
from wirework.compiler.workspace import Workspace
from wirework.nodes import Quat
from wirework.runtime.render.contexts import open_context

_CORNERS = """#version 330 core
void main() { gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1); }"""
_PADDING = {"vec2": ", 0, 0", "vec3": ", 0", "vec4": ""}


def components(value):
    """Any value of a shader, as the four numbers of a pixel."""
    if isinstance(value, Quat):
        return [value.x, value.y, value.z, value.w]
    return [*([value] if isinstance(value, int | float) else value.to_list()), 0, 0, 0][:4]


class _Inputs:
    def name_of(self, value):
        return f"ww_{value.name}"


def _fragment_shader(path, names):
    workspace = Workspace(path)
    graph = workspace.graph(path)
    report = Report(graph.toml)
    job = Job(graph, Unit(path, "", "", ""), report, workspace.catalog, workspace, False)
    flow = MaterialFlow(job, kinds()["material"])
    flat = Flat(flow, None, flow.values.outputs["inputs"])
    results = {name: flat.value(value) for name, value in read_outputs(flow).items()}
    shader = Shader(flat, _Inputs(), ["pixel", "column"])
    shader.add("int column = int(gl_FragCoord.x);")
    for index, name in enumerate(names):
        texel = f"texelFetch(ww_rows, ivec2({index}, gl_FragCoord.y), 0)"
        kind = type_name(flow.inputs[name].port.type)
        shader.add(f"{kind} ww_{name} = {kind}({texel});")
    shader.compute(results.values(), report)
    assert report.diagnostics() == []
    for index, value in enumerate(results.values()):
        padding = _PADDING.get(type_name(value.type), ", 0, 0, 0")
        shader.add(f"pixel = column == {index} ? vec4({shader.text(value)}{padding}) : pixel;")
    head = "#version 330 core\nuniform sampler2D ww_rows;\nout vec4 pixel;\n"
    return head + shader.finish("void main()")[0], list(results)


def in_glsl(path, rows):
    """For each output, an array of a pixel a row. One shader computes them all."""
    source, outputs = _fragment_shader(path, list(rows[0]))
    data = np.array([[components(value) for value in row.values()] for row in rows], "f4")
    gl = open_context(None)
    try:
        with gl:
            gl.texture(data.shape[1::-1], 4, data.tobytes(), dtype="f4").use(0)
            image = gl.texture((len(outputs), len(rows)), 4, dtype="f4")
            gl.framebuffer([image]).use()
            gl.vertex_array(gl.program(_CORNERS, source), []).render(vertices=3)
            pixels = np.frombuffer(image.read(), "f4").reshape(len(rows), len(outputs), 4)
    finally:
        gl.release()
    return dict(zip(outputs, pixels.swapaxes(0, 1), strict=True))
