"""The trial's own end, with no process and no window round it."""

import queue

import pytest

from wirework.compiler.projects import require_project
from wirework.compiler.workspace import Workspace
from wirework.studio.bench.orders import Advance, Load, Send, Set
from wirework.studio.bench.planning import plan_of
from wirework.studio.bench.session import Session
from wirework.studio.play.building import Shelf


class Tried:
    def __init__(self, write, shelf):
        self._write, self._shelf, self.log = write, shelf, []
        self._session = Session(queue.SimpleQueue(), self._hear)
        self._root = write("wirework.toml", 'name = "tried"').parent

    def load(self, text, restart=True):
        path = self._write("it.graph.toml", text)
        workspace = Workspace(require_project(self._root), debug=True)
        plan = plan_of(workspace, workspace.compile(path), None)
        choices = {"seed": 0, "home": "", "inputs": {}, "added": [], "restart": restart}
        return self.order(Load(self._shelf.put(plan.build), **choices, **plan.order))

    def order(self, order):
        """Returns the new lines of the log."""
        session, self.log = self._session, []
        session._obey({"do": type(order).__name__, "serial": 1, "fields": vars(order)})
        while session._owed >= 1:
            session._pass_time(session._game)
        session._report()
        return self.log

    def _hear(self, kind, **fields):
        if kind == "report":
            self.report = fields
            self.log += [text for _, _, text in fields["lines"]]


@pytest.fixture
def tried(write):
    yield Tried(write, shelf := Shelf())
    shelf.close()


SWING = """
    kind = "activity"
    [nodes]
    hit = { type = "on.event", event = "blade_hit", then = { to = "wound" } }
    peek = { type = "object.variable", variable = "alert", otherwise = false, object = "foe" }
    [nodes.wound]
    type = "object.add_to_variable"
    variable = "health"
    amount = -10
    object = "foe"
    then = { to = "tire" }
    [nodes.tire]
    type = "object.set_variable"
    variable = "seen"
    value = { from = "peek" }
    """


def test_a_stand_in_has_the_variables_that_are_asked_of_it(tried):
    assert tried.load(SWING) == ["There is no 'foe', so one stands in."]  # no trigger has fired
    tried.order(Set("health", 25.5, "foe"))
    tried.order(Set("alert", True, "foe"))
    assert tried.order(Send("blade_hit", {})) == [
        "heard blade_hit", "ran hit", "ran wound", "ran tire",
    ]  # fmt: skip
    assert tried.load(SWING.replace('"alert"', '"asleep"'), restart=False) == []
    assert tried.report["others"] == {
        "self": {"seen": ("bool", True)},
        "foe": {"health": ("float", 15.5), "asleep": ("bool", False)},
    }


def test_a_tree_tells_of_results_and_aborts(tried):
    tree = """
        kind = "behavior"
        repeat = false
        variables.health = 100.0
        [nodes]
        root = { type = "behavior.selector", reactive = true, children = ["weak", "roam"] }
        weak = { type = "behavior.guard", condition = { expr = "health < 9" }, children = ["hide"] }
        hide = { type = "flow.wait" }
        roam = { type = "move.wander" }
        """
    assert tried.load(tree) + tried.order(Advance(5)) == ["weak failed", "ran roam"]
    tried.order(Set("health", 1))
    assert tried.order(Advance(99)) == [
        "ran hide", "aborted roam", "hide succeeded", "the tree succeeded",
    ]  # fmt: skip


def test_a_job_ends_with_no_event_in_the_log_also_if_an_edit_has_added_it(tried, write):
    source = """
        from wirework.nodes import background

        @background("game.think")
        def think() -> int:
            return 1
        """
    write("nodes/slow.py", source)
    chart = """
        kind = "statechart"
        initial = "busy"
        [nodes]
        busy = { type = "chart.state", entry = { to = "think" } }
        think = { type = "game.think", done = { to = "idle" } }
        idle = { type = "chart.state" }
        """
    tried.load(chart)
    assert tried.order(Advance(9)) == ["busy → idle"]

    tried.load(
        chart.replace(', entry = { to = "think" }', ', transitions = [{ on = "a", to = "idle" }]')
    )
    tried.load(chart, restart=False)  # an edit adds the job to a state that is active
    assert tried.order(Advance(9)) == ["busy → idle"]


def test_an_unknown_order_is_an_error(tried):
    tried.load(SWING)
    assert "there is no order 'Jump'" in tried.order(type("Jump", (), {})())[0]


def test_an_actions_event_sets_what_nodes_read_and_a_camera_has_a_stand_in(tried, write):
    write("wirework.toml", 'name = "tried"\n[input]\nmove = "wasd"\nrun = "shift"')
    tried.load("""
        kind = "statechart"
        initial = "still"
        [nodes]
        still = { type = "chart.state", transitions = [{ if.from = "fast", to = "going" }] }
        going = { type = "chart.state", entry.to = "cut" }
        cut = { type = "camera.switch", camera = "chase" }
        move = { type = "input.vector", action = "move" }
        run = { type = "input.button", action = "run" }
        [nodes.fast]
        type = "math.expression"
        expression = "run and move.y > 0"
        run.from = "run.held"
        move.from = "move"
    """)
    tried.order(Send("action.change.move", {"vector": [0, 1]}))
    tried.order(Advance(3))
    assert tried._session._actor.states == ["still"]
    log = tried.order(Send("action.press.run", {})) + tried.order(Advance(3))
    assert tried._session._actor.states == ["going"] and "ran cut" in log
    assert [line for line in log if "Error" in line] == []


def test_levels_are_left_alone_and_modifiers_have_stand_ins(tried, write):
    write("cave.scene.toml", 'kind = "scene"')
    graph = """
        kind = "activity"
        variables.angle = 0.0
        [nodes]
        start = { type = "on.start", then = { to = "leave" } }
        leave = { type = "level.load", level = "cave.scene.toml", then = { to = "quit" } }
        quit = { type = "level.quit" }
        go = { type = "on.event", event = "go", then = { to = "swing" } }
        swing = { type = "modifier.steer", modifier = "eye/orbit", angle = 30, then.to = "skip" }
        skip = { type = "modifier.set", modifier = "./rail", progress = 0.5, then.to = "note" }
        orbit = { type = "modifier.read", modifier = "eye/orbit" }
        note = { type = "variable.set", variable = "angle", value.from = "orbit.angle" }
        """
    assert "ran quit" in tried.load(graph)
    tried.order(Advance(5))
    tried.load(graph, restart=False)
    assert tried.order(Send("go", {}))[-2:] == ["ran skip", "ran note"]
    tried.order(Advance(5))
    assert (tried.report["tick"], tried.report["variables"]["angle"]) == (10, 30)
