import numpy as np
import pytest
from PySide6.QtCore import Qt

from support.tubes import write_tube
from wirework.compiler.baking import value_of
from wirework.nodes.baking.skinning.painting import Weights


def test_a_drag_on_a_bent_tube_is_one_undo_and_a_mistyped_stroke_can_be_mended(
    studio, qtbot, tmp_path
):
    path = write_tube(tmp_path)
    hands = studio(path)
    hands.editor.go_to("paint")
    tools = hands.window.tools.panel.node_tools
    qtbot.waitUntil(lambda: bool(tools and tools["bake.paint_weights"].view.weights))
    panel, text = tools["bake.paint_weights"], hands.document.text
    view, before = panel.view, panel.view.weights.of(1)
    panel.joints.setCurrentRow(1)
    panel.radius.setValue(0.3)
    panel.strength.setValue(1)
    panel.axis.setCurrentText("Z")
    panel.bend.setValue(9)  # so the top half lies along -X
    view.orbit = view.orbit.turned(view.orbit.yaw, -view.orbit.pitch)
    start, end = (view.projected(np.array([x, 1.05, 0.2])).toPoint() for x in (-0.6, -0.8))
    red = view.grab().toImage().pixelColor(start)
    assert red.red() > 2 * red.blue()

    control = Qt.KeyboardModifier.ControlModifier
    qtbot.mousePress(view, Qt.MouseButton.LeftButton, control, start)
    qtbot.mouseMove(view, end)
    blue = view.grab().toImage().pixelColor(start)
    assert blue.blue() > blue.red() and hands.document.text == text
    qtbot.mouseRelease(view, Qt.MouseButton.LeftButton, control, end)

    (stroke,) = hands.keys_of("paint")["strokes"]
    assert (stroke["joint"], stroke["mode"]) == ("upper", "subtract") and len(stroke["at"]) > 1
    assert stroke["at"][0] == pytest.approx([0.05, 1.6, 0.19], abs=0.04)  # where that rests
    baked = Weights(value_of(path, "paint", text=hands.document.text)).of(1)
    assert (before - baked).max() > 0.8
    assert view.weights.of(1) == pytest.approx(baked, abs=1e-5)
    hands.editor.undo()
    qtbot.waitUntil(lambda: (view.weights.of(1) == before).all())
    assert hands.document.text == text

    stroke = 'strokes = [{ joint = "uper", at = [[0.2, 1, 0]], mode = "%s" }]\n[nodes.save]'
    hands.document.replace_text(text.replace("[nodes.save]", stroke % "ad"), "Mistype")
    hands.window.project.recompile()
    qtbot.waitUntil(lambda: view.weights is None and "'ad'" in panel.status.text())
    hands.document.replace_text(text.replace("[nodes.save]", stroke % "add"), "Mend")
    hands.window.project.recompile()
    qtbot.waitUntil(lambda: panel.status.text().startswith("Stroke 1 is left out"))
    assert (view.weights.of(1) == before).all()
