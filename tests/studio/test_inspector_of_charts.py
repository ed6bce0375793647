import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from support.studio_hands import LEFT
from wirework.nodes.port_types import BOOL
from wirework.studio.editors.statechart.model import ArrowId
from wirework.studio.inspector.scopes import scope_of

CHART = """
    kind = "statechart"
    initial = "alive"

    [variables]
    health = 100.0

    [events]
    noise = { type = "float", outside = true }

    [nodes.alive]
    type = "chart.state"
    children = ["patrol", "chase", "was"]

    [nodes.chase]
    type = "chart.state"
    id = "on the hunt"

    [nodes.patrol]
    type = "chart.state"
    transitions = [{ on = "noise", to = "chase" }, { after = 5.0, to = "dead" }]

    [nodes.was]
    type = "chart.history"

    [nodes.dead]
    type = "chart.state"

    [nodes.shout]
    type = "flow.log"
    """


@pytest.fixture
def hands(studio, write):
    write("wirework.toml", 'name = "kit"\nevents.hurt.fields.damage = { type = "float" }')
    return studio(write("guard.graph.toml", CHART))


def pick(hands, key, *texts):
    menu = hands.field(*key).menu
    menu.aboutToShow.emit()
    for text in texts:
        action = next(each for each in menu.actions() if each.text() == text)
        menu = action.menu()
    action.trigger()


def press(hands, button):
    QTest.mouseClick(hands.window.inspector.form.buttons[button], LEFT)


def tick(hands, *key):
    QTest.mouseClick(hands.field(*key).box, LEFT, pos=QPoint(6, 7))


def choose(hands, key, last):
    QTest.keyClick(hands.field(*key).choices, Qt.Key.Key_End if last else Qt.Key.Key_Down)


def test_a_selected_arrow_shows_every_key_and_stays_selected_as_it_moves(hands):
    hands.canvas.select_arrow(ArrowId("patrol", number=1))
    at = "transitions", 1
    assert {key[:2] for key in hands.window.inspector.form.fields} == {at}
    hands.enter((*at, "if"), "health < 25")
    hands.enter((*at, "weight"), "2")
    hands.enter((*at, "poll", "seconds"), "0.5")
    hands.enter((*at, "poll", "frames"), "10")
    hands.enter((*at, "doc"), "Bored.")
    tick(hands, *at, "internal")
    pick(hands, (*at, "do"), "shout")
    pick(hands, (*at, "to"), "Add Another", "chase")
    press(hands, "Move Up")
    assert hands.keys_of("patrol")["transitions"][0] == {
        "after": 5.0,
        "to": ["dead", "chase"],
        "if": "health < 25",
        "weight": 2,
        "poll": {"frames": 10},
        "doc": "Bored.",
        "internal": True,
        "do": {"to": "shout"},
    }
    assert hands.canvas.selected_transition == ("patrol", 0)
    assert "transition 1" in hands.window.inspector.message.text()  # both can't be active
    press(hands, "Remove")
    press(hands, "All keys of transition 1")
    assert hands.canvas.selected_transition == ("patrol", 0)
    assert hands.keys_of("patrol")["transitions"] == [{"on": "noise", "to": "chase"}]


def test_events_are_picked_from_the_project_the_graph_and_the_engine(hands):
    hands.canvas.select(["patrol"])
    on = "transitions", 0, "on"
    pick(hands, on, "hurt")
    pick(hands, on, "Add Another", "input.press", "input.press.space")
    pick(hands, on, "Add Another", "done.state.alive")
    pick(hands, on, "Add Another", "noise")
    expected = ["hurt", "input.press.space", "done.state.alive", "noise"]
    assert hands.keys_of("patrol")["transitions"][0]["on"] == expected


def test_a_states_start_id_and_sort(hands):
    hands.canvas.select(["was"])
    tick(hands, "deep")
    pick(hands, ("default",), "chase")
    assert hands.keys_of("was") == {"deep": True, "default": {"to": "chase"}}
    hands.canvas.select(["alive"])
    pick(hands, ("initial",), "chase")
    hands.enter(("id",), "a.1")
    assert hands.keys_of("alive") == {"initial": {"to": "chase"}, "id": "a.1"}
    choose(hands, ("sort",), last=True)
    assert "can't have `children`" in hands.window.inspector.form.refusal.text()
    choose(hands, ("sort",), last=False)
    hands.canvas.select(["dead"])
    choose(hands, ("sort",), last=True)
    nodes = hands.document.graph.nodes
    assert (nodes["alive"].type, nodes["dead"].type) == ("chart.parallel", "chart.final")
    assert hands.keys_of("alive") == {"id": "a.1"}


def test_scopes_and_events_are_declared(hands):
    before = hands.document.text
    QTest.keyClicks(hands.field("variables", "health", "scope").choices, "s")  # squad
    assert hands.document.graph.variables["health"] == {"default": 100.0, "scope": "squad"}
    press(hands, "Add event")
    hands.enter(("events", "event"), "saw_player")
    press(hands, ("events", "saw_player", "Add Field"))
    hands.enter(("events", "saw_player", "fields", "field"), "place")
    pick(hands, ("events", "saw_player", "fields", "place", "type"), "vec3")
    hands.enter(("events", "saw_player", "fields", "place", "default"), "2", part=1)
    press(hands, ("events", "noise", "Add Field"))
    hands.enter(("events", "noise"), "bang")
    assert hands.document.graph.events == {
        "bang": {
            "outside": True,
            "fields": {"value": {"type": "float"}, "field": {"type": "float", "default": 0.0}},
        },
        "saw_player": {"fields": {"place": {"type": "vec3", "default": [0, 2, 0]}}},
    }
    assert hands.keys_of("patrol")["transitions"][0]["on"] == "bang"
    assert hands.window.project.unit(hands.document.path).code
    for _ in range(9):
        hands.editor.undo()
    assert hands.document.text == before


def test_expressions_know_states_and_payloads(hands):
    scope = scope_of(hands.editor, BOOL)
    assert scope.fault('In(chase) and In("on the hunt") and hurt.damage > noise.value') == ""
    assert "Did you mean 'damage'" in scope.fault("hurt.damag > 1")
    assert "no state 'was'" in scope.fault("In(was)")
    assert scope.completions("input.press.") == ("", ["name", "position"])
    assert scope.completions('In("on t') == ('"on t', ['"on the hunt")'])
    hands.canvas.select(["patrol"])
    line = hands.field("transitions", 0, "if").line
    QTest.mouseClick(line, LEFT)
    for typing in ("hu", "", " > 1 and In", "ch"):
        QTest.keyClicks(line, typing)
        if typing.endswith("In"):
            QTest.keyClicks(line, "(")
        else:
            QTest.keyClick(line, Qt.Key.Key_Tab)
    QTest.keyClick(line, Qt.Key.Key_Return)
    assert hands.keys_of("patrol")["transitions"][0]["if"] == 'hurt.damage > 1 and In("chase")'


def test_a_kinds_own_keys_have_their_own_types(studio, write):
    hands = studio(write("combo.graph.toml", 'kind = "nfa"\nnodes.made.type = "chart.final"'))
    tick(hands, "anywhere")
    choose(hands, ("on_match",), last=False)
    assert hands.document.graph.settings == {"anywhere": False, "on_match": "restart"}
    tick(hands, "while_paused")
    assert hands.document.graph.settings["while_paused"] is True
