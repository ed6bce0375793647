import mmap

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from support.animated_games import clip
from support.animation_graphs import animation, cross_fade
from support.graphs import toml, wire
from support.studio_hands import LEFT, PLAIN, into
from wirework.runtime.crowds import uncompiled
from wirework.studio.editing.values import set_value
from wirework.studio.editors.animation.session import Session
from wirework.studio.editors.material.staging import Staging

SQUARE = {
    "still": clip("rest"),
    "bent": clip("bend"),
    "swung": clip("swing"),
    "speed": {"type": "animation.speed"},
    "mix": {
        "type": "animation.blend_2d",
        "poses": [wire("still"), wire("bent"), wire("swung")],
        "at": [[0, 0], [2, 0], [0, 2]],
        "x": wire("inputs.side"),
        "y": wire("speed"),
    },
}


@pytest.fixture
def settle(qtbot):
    """Runs some ticks, and gives each box's gauge."""

    def settle(hands, ticks=0):
        preview = hands.window.tools.panel.preview
        for count in (0, *[10] * (ticks // 10), ticks % 10):
            for _ in range(count):
                preview.step()
            qtbot.waitUntil(lambda: preview.painter.is_done and not preview.painter._out)
        return {name: item.gauge for name, item in hands.canvas.mirror.boxes.items()}

    return settle


def test_inputs_motions_and_edits_show_and_a_broken_graph_runs_on(opened, settle):
    hands = opened()
    panel, text = hands.window.tools.panel, hands.document.text
    settle(hands)
    form = panel.controls.form
    form.fields["values", "pace"].edited.emit(0.25)
    form.fields["values", "effort"].edited.emit(0.5)
    gauges = settle(hands, 6)
    assert [gauges[name].weight for name in ("still", "bent", "swing")] == [0.25, 0.75, 0]
    assert (gauges["bent"].seconds, gauges["swing"].marks) == (0.1, (0.5,))
    QTest.mouseClick(form.buttons["strike"], LEFT)
    assert settle(hands, 3)["swing"].weight == 0.2
    assert hands.wire("swing", "motions").share == 0.2
    assert hands.wire("stride", "motions").share == 0
    assert panel.plot.blend.weight == pytest.approx(0.8)
    assert hands.document.text == text

    set_value(hands.editor, into("swing", "speed"), 2.0)
    assert settle(hands, 6)["swing"].seconds == 0.25  # from where it was
    set_value(hands.editor, into("swing", "clip"), "swung")
    assert settle(hands, 10)["swing"].seconds == 0.58
    assert "no clip 'swung'" in panel.view.note
    assert [name for _, name in panel.view.marks] == ["hit"]
    hands.editor.undo()
    QTest.mouseClick(panel.transport.restart, LEFT)
    assert settle(hands)["swing"].weight == 0
    assert (panel.preview.fault, panel.view.marks) == ("", [])


def test_the_plots_point_sets_what_drives_it_or_else_is_held(opened, settle):
    hands = opened(animation(SQUARE, inputs={"side": {"type": "float", "default": 0.0}}))
    panel = hands.window.tools.panel
    settle(hands)
    panel.controls.form.fields["velocity",].edited.emit([0.0, 0.0, 2.0])
    assert settle(hands)["swung"].weight == 1
    QTest.mouseClick(panel.plot, LEFT, PLAIN, panel.plot.place_of(2, 0).toPoint())
    assert settle(hands)["bent"].weight == 1
    assert (panel.preview.take.values, panel.preview.take.velocity) == ({"side": 2}, [0, 0, 0])
    assert not panel.plot.blend.is_held
    assert panel.plot.blend.poses[1] == ("bent", 2, 0, 1)
    set_value(hands.editor, into("mix", "x"), {"expr": "side * 1.0"})
    QTest.mouseClick(panel.plot, LEFT, PLAIN, panel.plot.place_of(0, 2).toPoint())
    assert settle(hands)["swung"].weight == 1
    assert panel.plot.blend.is_held
    QTest.mouseClick(panel.plot, Qt.MouseButton.RightButton)
    assert settle(hands)["swung"].weight == 0.5
    assert panel.plot.blend.point == [2, 2]


def test_a_blend_with_nothing_wired_is_held_and_let_go(opened, settle):
    mix = {"type": "animation.blend", "poses": [wire("still"), wire("bent")], "at": [0, 1]}
    hands = opened(animation({"still": clip("rest"), "bent": clip("bend"), "mix": mix}))
    plot = hands.window.tools.panel.plot
    settle(hands)
    plot.dragged.emit([0.25, 0.0])
    assert settle(hands)["bent"].weight == 0.25
    plot.let_go.emit()
    assert settle(hands)["bent"].weight == 0


def test_an_object_that_is_looked_at_has_a_stand_in_that_can_be_moved(opened, settle):
    look = {"type": "animation.look_at", "pose": wire("still"), "joint": "hand", "object": "prey"}
    hands = opened(animation({"still": clip("rest"), "look": look}))
    panel = hands.window.tools.panel
    settle(hands, 1)
    panel.controls.form.fields["objects", "prey"].edited.emit([1.0, 2.0, 3.0])
    settle(hands, 1)
    assert (panel.preview.fault, panel.preview.answer["objects"]) == ("", {"prey": [1, 2, 3]})


def test_a_subgraph_runs_inside_its_user_and_an_error_marks_its_node(opened, settle, write):
    nodes = {
        "part": {"type": "math.expression", "expression": "5 / (5 - n)", "n": wire("inputs.n")}
    }
    ends = {"inputs": {"n": {"type": "int"}}, "outputs": {"speed": wire("part")}}
    write("fragile.graph.toml", toml("function", nodes=nodes, **ends))
    layer = {
        "odd": {"type": "fragile.graph.toml", "n": wire("inputs.which")},
        "wave": clip("bend", speed=wire("odd")),
        "arms": cross_fade({"calm": "inputs.base", "greet": "wave"}, seconds=0.0),
    }
    which = {"which": {"type": "int", "default": 0}}
    path = write(
        "layer.graph.toml", animation(layer, "", inputs={"base": {"type": "pose"}} | which)
    )
    over = {"type": "layer.graph.toml", "base": wire("still"), "which": wire("inputs.which")}
    hands = opened(animation({"still": clip("rest"), "over": over}, inputs=which))
    hands.window.tabs.open(path)
    panel = hands.window.tools.panel
    panel.preview.play("greet")
    assert settle(hands, 1)["wave"].weight == 1
    panel.controls.form.fields["values", "which"].edited.emit(5)
    settle(hands, 1)
    assert [fault.node for fault in hands.window.project.problems_in(path)] == ["odd"]
    assert "node 'part': ZeroDivisionError" in panel.view.note
    panel.controls.form.fields["values", "which"].edited.emit(0)
    settle(hands, 1)
    assert not hands.window.project.problems_in(path)


def test_the_picture_has_the_pose_and_the_floor_slides_under_root_motion(opened):
    nodes = {"bent": clip("bend"), "steps": clip("walk")}
    nodes |= {"fade": cross_fade({"idle": "bent", "walk": "steps"}, seconds=0.0)}
    nodes |= {"travel": {"type": "animation.root_motion", "pose": wire("fade")}}
    preview = opened(animation(nodes)).window.tools.panel.preview
    memory = mmap.mmap(-1, 4 * 48 * 48)
    session, order = Session(memory), preview._order() | {"assets": 0}
    order["staging"] = Staging(yaw=0, pitch=-40, size=(48, 48))

    def picture(time, **more):
        with uncompiled():
            assert session.draw(order | {"time": time} | more)["fault"] is None
        return np.frombuffer(memory, np.uint8).reshape(48, 48, 4)[..., 0].astype(int)

    upright, *_, bent = (picture(time) for time in (0, 0.25, 0.5, 0.75))
    left = np.s_[8:24, 8:20]  # where the hand swings to
    assert (abs(bent - upright)[left] > 20).sum() > 10
    assert not (bent - upright)[:, 40:].any()
    walked = picture(1.0, asked=[(1, "walk")])
    assert session._rehearsal.ground.under.position[0].tolist() == pytest.approx(
        [0, 0, 0.5], abs=1e-3
    )
    assert (walked - upright)[24:, 40:].any()
