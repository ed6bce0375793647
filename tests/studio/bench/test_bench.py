import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit

from support.studio_hands import LEFT, PLAIN
from wirework.studio.bench import trial as trials
from wirework.studio.editors.rules.dialog import RulesDialog

GUARD = """
    kind = "statechart"
    initial = "alive"

    [inputs]
    patience = { type = "float", default = 5.0 }

    [variables]
    health = { type = "float", default = 100.0, min = 0, max = 100 }
    luck = { type = "float" }

    [events]
    hurt = { outside = true, fields = { damage = { type = "float", default = 10.0 } } }

    [nodes.alive]
    type = "chart.state"
    children = ["patrol", "chase"]
    entry = { to = "toss" }
    transitions = [{ if = "health < 25", to = "flee" }, { on = "hurt", do = { to = "bleed" } }]

    [nodes.patrol]
    type = "chart.state"
    transitions = [{ on = "saw_player", to = "chase", do = { to = "shout" } }]

    [nodes.chase]
    type = "chart.state"
    entry = { to = "close_in" }
    transitions = [{ after = "patience", to = "patrol" }]

    [nodes.flee]
    type = "chart.state"

    [nodes.bleed]
    type = "variable.set"
    variable = "health"
    value = { expr = "health - 100 / (100 / hurt.damage)" }

    [nodes.close_in]
    type = "move.to"
    target = "player"

    [nodes.dice]
    type = "random.number"

    [nodes.toss]
    type = "variable.set"
    variable = "luck"
    value = { from = "dice" }

    [nodes.shout]
    type = "event.send"
    event = "alarm"
    """
LEGS = """
    kind = "behavior"
    variables.health = { default = 70.0, scope = "agent" }
    nodes.stroll.type = "move.wander"
    """
SCENE = """
    kind = "scene"
    [nodes]
    sentry = { type = "scene.object", position = [1, 0, 0], children = ["mind"] }
    mind = { type = "guard.graph.toml", patience = 2.0 }
    player = { type = "scene.object", position = [1, 0, 50], children = ["legs"] }
    legs = { type = "legs.graph.toml" }
    """


class Tester:
    """Works the Try dock."""

    __test__ = False

    def __init__(self, hands, qtbot):
        self.hands, self._qtbot = hands, qtbot
        self.bench = hands.window.bench
        self.trial = self.bench.trial
        hands.press("F7")
        self.wait()

    def wait(self, condition=None):
        self._qtbot.waitUntil(condition or (lambda: not self.trial.is_busy), timeout=30_000)

    def click(self, name, wait=True):
        QTest.mouseClick((self.bench.toolbar.buttons | self.bench.events.form.buttons)[name], LEFT)
        if wait:
            self.wait()

    def line(self, form, *key):
        return getattr(self.bench, form).form.fields[key].findChild(QLineEdit)

    def fill(self, line, text):
        QTest.mouseClick(line, LEFT)
        self.hands.fill(text)
        self.wait()

    def edit(self, node, key, value):
        self.hands.editor.apply("Edit", lambda changes: changes.set(node, key, value))
        self.hands.window.project.settled.emit()
        self.wait()

    @property
    def sight(self):
        return self.trial.sight

    @property
    def log(self):
        return [line.strip() for line in self.bench.history.toPlainText().splitlines()]

    @property
    def lit(self):
        return {name for name, item in self.hands.canvas.mirror.boxes.items() if item.is_active}


@pytest.fixture
def tester(studio, write, qtbot):
    return lambda text=GUARD: Tester(studio(write("guard.graph.toml", text)), qtbot)


def test_a_designer_fires_events_drags_health_and_steps(tester):
    t = tester()
    assert (t.sight.states, t.lit) == (["patrol"], {"alive", "patrol"})
    t.click("saw_player")
    t.click("Step")
    assert t.lit == {"alive", "chase", "close_in"}
    assert t.bench.doing.text() == "in chase · running close_in"
    t.click("Skip")
    t.fill(t.line("events", "hurt", "damage", "float"), "25")
    t.click("hurt")
    t.fill(t.line("events", "other"), "sneeze")
    assert t.log == [
        "0.00 entered alive, patrol",
        "0.00 ran toss",
        "0.00 There is no 'player', so one stands in.",
        "0.00 heard saw_player",
        "0.00 patrol → chase",
        "0.00 ran shout",
        "0.00 sent alarm",
        "0.00 ran close_in",
        "5.00 chase → patrol",
        "5.02 heard hurt (damage: 25)",
        "5.02 ran bleed",
        "5.02 heard sneeze: nothing came of it",
    ]
    health = t.line("values", "variables", "health")
    assert (health.text(), t.line("events", "other").text()) == ("75.0", "")
    assert t.sight.objects["self"][2] > 2  # it has walked up to the stand-in
    QTest.mousePress(health, LEFT, PLAIN, QPoint(110, 5))
    QTest.mouseMove(health, QPoint(0, 5))
    t.wait()
    assert t.sight.variables["health"] == 20
    QTest.mouseRelease(health, LEFT, PLAIN, QPoint(0, 5))
    t.click("Step")
    assert t.lit == {"flee"}
    t.click("Stop")
    assert (t.lit, t.bench.start_button.isVisible(), t.hands.document.modified) == (
        set(),
        True,
        False,
    )


def test_a_restart_keeps_inputs_and_follows_the_seed(tester):
    t = tester()
    first = t.sight.variables["luck"]
    t.fill(t.line("values", "variables", "patience"), "1")
    t.fill(t.line("values", "variables", "health"), "50")
    t.fill(t.line("values", "variables", "health"), "500")
    assert "out of range" in t.bench.values.form.refusal.text()
    t.click("Run", wait=False)
    t.wait(lambda: t.sight.tick > 5)
    t.click("Run")
    t.click("Restart")
    assert (t.sight.tick, t.sight.variables) == (0, {"patience": 1, "health": 100, "luck": first})
    t.fill(t.bench.toolbar.seed, "7")
    assert t.sight.variables["luck"] != first


def test_edits_keep_the_state_and_errors_are_taken_back(tester):
    t = tester()
    t.click("saw_player")
    t.fill(t.line("events", "hurt", "damage", "float"), "0")
    t.click("hurt")
    assert t.log[-1].startswith("0.00 Node 'bleed': ZeroDivisionError")
    t.hands.window.project.settled.emit()
    assert "ZeroDivisionError" in t.hands.editor.diagram.boxes["bleed"].faults[0].message
    t.edit("bleed", ("value",), {"expr": "helth"})
    assert "last good code" in t.bench.warning.text() and "helth" in t.bench.warning.text()
    t.edit("bleed", ("value",), {"expr": "health - hurt.damage - 1"})
    t.click("hurt")
    assert (t.sight.states, t.sight.variables["health"]) == (["chase"], 99)
    assert not t.bench.warning.isVisible() and not t.hands.editor.diagram.boxes["bleed"].faults
    t.edit("flee", ("transitions",), [{"if": "health < 25", "to": "patrol"}])
    t.fill(t.line("values", "variables", "health"), "1")
    t.click("Skip")
    assert "still going round" in t.log[-1] and "'flee'" in t.log[-1]
    assert (t.sight.tick, t.sight.states) == (0, ["chase"])


def test_in_a_project_it_runs_in_the_scene_with_no_other_graph(studio, write, qtbot):
    write("wirework.toml", 'name = "yard"\nscene = "main.scene.toml"')
    write("main.scene.toml", SCENE)
    write("legs.graph.toml", LEGS)
    t = Tester(studio(write("guard.graph.toml", GUARD)), qtbot)
    t.click("saw_player")
    t.click("Skip")
    assert "2.00 chase → patrol" in t.log
    assert t.sight.objects["player"] == [1, 0, 50] and t.sight.objects["sentry"][2] > 1
    assert t.line("values", "objects", "player", "health").text() == "70.0"
    t.fill(t.line("values", "objects", "player", "health"), "60")
    t.edit("close_in", ("target",), "playr")
    t.click("saw_player")
    t.click("Step")
    assert "no object 'playr'" in t.log[-1]
    t.fill(t.line("values", "other"), "playr")
    t.click("saw_player")
    t.click("Step")
    assert t.sight.running == ["close_in"]
    peek = {"variable": "health", "object": "player"}
    t.hands.editor.apply("Add", lambda c: c.edit.add_node("peek", "object.variable", peek))
    t.edit("bleed", ("value",), {"from": "peek"})
    t.click("hurt")
    assert t.sight.variables["health"] == 60  # the player's graph is off, but has declared it
    t.bench.toolbar.homes.setFocus()
    t.hands.press("End")
    t.wait()
    assert (list(t.sight.objects), t.sight.variables["patience"]) == (
        ["self", "player", "playr"],
        5,
    )

    t.hands.window.tabs.open(t.hands.window.project.root / "legs.graph.toml")
    QTest.mouseClick(t.bench.switch_button, LEFT)
    t.wait()
    assert (t.sight.home, t.lit) == ("player", {"stroll"})

    t.hands.window.tabs.open(write("bad.graph.toml", 'kind = "activity"\nnodes.a.type = "no.such"'))
    QTest.mouseClick(t.bench.switch_button, LEFT)
    assert "cannot run" in t.bench.warning.text()
    assert t.bench.events.form.fields == t.bench.values.form.fields == {}


def test_f7_opens_the_rules_dialog_or_says_why_it_cannot_try(studio, write):
    hands = studio(write("sum.graph.toml", 'kind = "function"'))
    hands.press("F7")
    assert "can't be tried" in hands.window.statusBar().currentMessage()
    hands.window.tabs.open(write("law.graph.toml", 'kind = "rules"'))
    hands.press("F7")
    assert hands.editor.findChild(RulesDialog).isVisible()


def test_endless_python_never_holds_the_studio(studio, write, qtbot, monkeypatch):
    monkeypatch.setattr(trials, "SILENT_SECONDS", 0.1)
    write("wirework.toml", 'name = "stuck"')
    python = """
        from wirework.nodes import action

        @action("stuck.spin")
        def spin() -> None:
            print("<b>here</b>")
            while True:
                pass
        """
    write("nodes/spin.py", python)
    text = """
        kind = "activity"
        inputs.needed = { type = "vec3" }
        nodes.asked = { type = "on.event", event = "go", then = { to = "spin" } }
        nodes.spin = { type = "stuck.spin" }
        """
    t = Tester(studio(write("spin.graph.toml", text)), qtbot)
    t.click("go", wait=False)
    t.wait(lambda: "not responding" in t.bench.warning.text() and "<b>here</b>" in t.log)
    t.click("Restart")
    t.click("Step")
    assert (t.sight.tick, t.bench.warning.text()) == (1, "")
