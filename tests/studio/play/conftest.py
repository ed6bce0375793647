import textwrap

import pytest

from wirework.studio.play.player import Player

FILES = {
    "wirework.toml": """
        format = 1
        name = "played"
        scene = "main.scene.toml"
        pipeline = "sky.graph.toml"
    """,
    "main.scene.toml": """
        format = 1
        kind = "scene"

        [nodes.hero]
        type = "scene.object"
        position = [0, 0, 0]
        children = ["brain"]

        [nodes.brain]
        type = "brain.graph.toml"

        [nodes.rock]
        type = "scene.object"
        position = [5, 0, 0]
    """,
    "sky.graph.toml": """
        format = 1
        kind = "render"

        [nodes.sky]
        type = "render.clear"
        color = "#ff0000"

        [nodes.draw]
        type = "render.draw"
        target = { from = "sky" }

        [outputs]
        screen = { from = "draw.color" }
    """,
    "brain.graph.toml": """
        format = 1
        kind = "statechart"
        initial = "idle"

        [inputs]
        stride = { type = "float", default = 1.0 }

        [variables]
        visits = { type = "int", default = 0 }
        ticks = { type = "int", default = 0 }

        [nodes.idle]
        type = "chart.state"
        transitions = [{ after = 0.05, to = "busy" }]

        [nodes.busy]
        type = "chart.state"
        entry = [{ to = "visit" }, { to = "march" }]
        tick = { to = "count" }
        transitions = [{ after = 1000.0, to = "done" }]

        [nodes.done]
        type = "chart.state"

        [nodes.visit]
        type = "variable.set"
        variable = "visits"
        value = { expr = "visits + 1" }

        [nodes.count]
        type = "variable.set"
        variable = "ticks"
        value = { from = "next" }

        [nodes.next]
        type = "math.add"
        a = { from = "variables.ticks" }
        b = 1

        [nodes.march]
        type = "played.march"
        stride = { from = "inputs.stride" }
    """,
    "nodes/march.py": '''
        import os, sys
        from typing import Literal

        from wirework.nodes import Context, Vec3, action


        @action("played.march")
        class March:
            """Goes along X."""

            steps: int = 0

            def tick(self, context: Context, stride: float = 1.0) -> Literal["then"] | None:
                self.steps += 1
                pass
                here = context.world.position(context.object)
                context.world.move(context.object, here + Vec3(stride, 0, 0))
    ''',
}


class Project:
    """A tiny game: after 3 ticks the hero is busy, counts ticks, and marches 1 m a tick."""

    def __init__(self, root):
        self.root = root.resolve()

    def edited(self, name, old, new):
        """The unsaved texts after one edit."""
        text = (self.root / name).read_text("utf-8")
        assert old in text
        return {self.root / name: text.replace(old, new)}

    def edit(self, name, old, new):
        [(path, text)] = self.edited(name, old, new).items()
        path.write_text(text, "utf-8")

    def on_each_step(self, statement):
        self.edit("nodes/march.py", "pass", statement)


@pytest.fixture
def project(tmp_path, write):
    for name, text in FILES.items():
        write(f"my game 游戏/{name}", textwrap.dedent(text))
    return Project(tmp_path / "my game 游戏")


class Watched(Player):
    """A player that remembers all that it has signalled."""

    def __init__(self, root, qtbot):
        super().__init__(root)
        self.log, self.faults, self.traces, self.states = [], [], [], []
        self.logged.connect(self.log.append)
        self.faulted.connect(self.faults.append)
        self.traced.connect(self.traces.append)
        self.state_changed.connect(self.states.append)
        self._qtbot = qtbot

    def until(self, condition):
        self._qtbot.waitUntil(lambda: bool(condition()), timeout=30_000)

    def run_to(self, tick, texts=None):
        self.play(texts or {})
        self.until(lambda: self.tick >= tick)

    def settle(self):
        """Waits until the child has obeyed all commands so far, by asking for another size."""
        width = self.picture.width() % 50 + 1
        self.resize(width, 8)
        self.until(lambda: self.picture.width() == width)

    @property
    def brain(self):
        return self.traces[-1]["brain.graph.toml"]

    @property
    def color(self):
        return self.picture and self.picture.pixelColor(0, 0).name()


@pytest.fixture
def player(project, qtbot):
    player = Watched(project.root, qtbot)
    player.resize(16, 8)
    yield player
    player.stop()
