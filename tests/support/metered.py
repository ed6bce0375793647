"""A project of three flickering strips, whose pipeline leaves out those right of a line."""

FILES = {
    "wirework.toml": """
        scene = "main.scene.toml"
        pipeline = "main.graph.toml"
        [window]
        size = [32, 18]
    """,
    "strip.obj": "v -1 -9 0\nv 1 -9 0\nv 1 9 0\nv -1 9 0\nf 1 2 3 4\n",
    "main.scene.toml": """
        kind = "scene"
        [nodes]
        camera = { type = "scene.camera", position = [0, 0, 9] }
        left = { type = "scene.object", model = "strip.obj", position = [-2, 0, 0] }
        middle = { type = "scene.object", model = "strip.obj" }
        right = { type = "scene.object", model = "strip.obj", position = [2, 0, 0] }
    """,
    "main.graph.toml": """
        kind = "render"
        [nodes.canvas]
        type = "render.clear"
        samples = 1
        color = "#000000"
        [nodes.white]
        type = "render.shade"
        target = { from = "canvas" }
        shader = "uniform float n; void main() { pixel = vec4(1.0 - 0.01 * mod(n, 5.0)); }"
        n = { from = "count" }
        [nodes.count]
        type = "time.previous"
        initial = 0.0
        value = { from = "next" }
        [nodes.next]
        type = "math.add"
        a = { from = "count" }
        b = 1.0
        [nodes.stock]
        type = "wirework:tiers/visibility.graph.toml"
        [nodes.cut]
        type = "test.cut"
        objects = { from = "stock" }
        line = 1.0
        [outputs]
        objects = { from = "cut" }
        screen = { from = "white.color" }
    """,
    "nodes/cut.py": '''
        from wirework.nodes import node
        from wirework.runtime.render import EVERYTHING, Frame, Objects


        @node("test.cut")
        def cut(frame: Frame, objects: Objects = EVERYTHING, line: float = 9.0) -> Objects:
            """Leaves out what is right of a line."""

            def step(sight, groups):
                return [each.only(each.matrices[:, 0, 3] < line) for each in groups]

            return frame.with_step(objects, step)
    ''',
}


def write_metered(write):
    """Returns the project's folder."""
    paths = [write(f"metered/{name}", text) for name, text in FILES.items()]
    return paths[0].parent.resolve()
