"""A technical artist adds bloom and an outline to the outpost."""

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest

from support import refactoring_hands as refactoring
from support.studio_files import type_lines
from support.studio_hands import LEFT, into, out
from support.workbench_hands import click_item, in_next_dialog
from wirework.studio.editors.render.image_panel import NOTHING_CHOSEN
from wirework.studio.new_graph import templates

OUTLINE = """\
uniform sampler2D color;
uniform sampler2D depth;
uniform float ink = 0.8;

void main() {
float here = metres_at(texture(depth, uv).r);
float edge = step(0.03, fwidth(here) / hear);
vec3 light = texture(color, uv).rgb;
pixel = vec4(light * (1.0 - ink * edge), 1.0);
}"""


def picture(hands):
    if (image := hands.window.playing.player.picture) is None:
        return None
    image = image.convertToFormat(QImage.Format.Format_RGBA8888)
    return np.array(image.constBits(), int).reshape(image.height(), image.width(), 4)[..., :3]


def type_size(hands, size):
    field = hands.window.picture_size
    QTest.mouseClick(field, LEFT)
    field.selectAll()
    QTest.keyClicks(field, f"{size}\r")


def start(studio, root, size="240x135"):
    hands = studio(root / "graphs/dusk.graph.toml", previews=True)
    type_size(hands, size)
    return hands


def drag_out(hands, source):
    """Lets a wire go to the right of all nodes."""
    canvas = hands.canvas
    right = max(rect.right() for rect in canvas.mirror.rects.values())
    spot = QPointF(right + 80, canvas.mirror.rects[source.node].center().y())
    canvas.frame([*canvas.mirror.rects.values(), canvas.mirror.rects[source.node].translated(spot)])
    hands.drag(source, canvas.mapFromScene(spot))


def add_after(hands, source, query):
    drag_out(hands, source)
    hands.type(query)
    hands.press("Return")


def wire(hands, source, target):
    hands.canvas.frame_boxes([source.node, target.node])
    hands.drag(source, target)


def test_bloom_and_an_outline_from_start_to_end(studio, example, qtbot):
    def until(condition):
        qtbot.waitUntil(lambda: bool(condition()))

    def sees(expected):
        until(lambda: np.array_equal(picture(hands), expected))

    def sees_other_than(former):
        until(lambda: not np.array_equal(picture(hands), former))
        return picture(hands)

    # 1. The lit scene, with no set-up.
    hands = start(studio, root := example("arena"))
    window, dusk = hands.window, hands.document.path
    until(lambda: picture(hands) is not None and picture(hands).shape == (135, 240, 3))
    plain = picture(hands)
    assert plain.std() > 20

    # 2. Only nodes that take a texture are offered.
    drag_out(hands, out("grade", "value"))
    offers = hands.editor.search.found
    assert {"render.threshold", "render.glsl"} <= {offer.type for offer in offers}
    for offer in offers:
        assert any("Texture" in str(port.type) for port in offer.node_type.inputs.values())
    hands.type("thr")
    hands.press("Return")
    assert hands.editor.diagram.boxes["threshold"].culled == "no output needs its result"

    # 3. Two half-size blurs, added back before the tone map.
    for source in ("threshold", "blur"):
        add_after(hands, out(source, "value"), "blur")
        hands.enter(("scale",), "0.5")
    add_after(hands, out("grade", "value"), "mix")
    wire(hands, out("blur_2", "value"), into("mix", "other"))
    wire(hands, out("mix", "value"), into("tone", "color"))
    bloomed = sees_other_than(plain)
    assert bloomed.sum() > plain.sum()

    # 4. A wire's image, and a value above 1.
    hands.canvas.frame_boxes(["blur"])
    hands.click(hands.along(hands.wire("threshold", "blur")))
    image = window.looking.image
    until(lambda: image.title.text().startswith("threshold"))
    reds = image.view.shot.pixels[::-1, :, 0]
    y, x = np.unravel_index(reds.argmax(), reds.shape)
    spot = image.view.place().topLeft() + QPointF(x + 0.5, y + 0.5) * image.view.zoom()
    QTest.mouseClick(image.view, LEFT, pos=spot.toPoint())
    assert float(image.readout.text().split("\n")[1].split()[1]) > 1

    # 5. Depth is no colour.
    text = hands.document.text
    wire(hands, out("main", "depth"), into("threshold", "color"))
    refusal = "'threshold.color' takes Texture, but 'main.depth' gives Depth."
    assert (hands.canvas.bubble.text(), hands.document.text) == (refusal, text)

    # 6. A shader with a typo.
    add_after(hands, out("tone", "value"), "glsl")
    wire(hands, out("glsl", "value"), into("outputs", "screen"))
    until(lambda: "glsl" in window.looking.stepper.order)
    last_good = picture(hands)
    refactoring.select(hands, "glsl")
    QTest.mouseClick(hands.field("shader").button, LEFT)
    hands.press("Ctrl+A")
    type_lines(hands, OUTLINE)
    hands.press("Ctrl+Return")
    wire(hands, out("main", "depth"), into("glsl", "depth"))
    until(window.shader.area.faults)
    assert "hear" in window.shader.area.faults()[7].message
    assert "line 7 of its shader" in hands.canvas.mirror.boxes["glsl"].toolTip()
    assert np.array_equal(picture(hands), last_good)
    window.show_dock("Image")
    until(lambda: window.problems.faults)
    click_item(window.problems, window.problems.item(0))
    hands.press("End", "Left", "Left", "Backspace", "Backspace")
    hands.type("re")
    outlined = sees_other_than(last_good)
    until(lambda: not window.shader.area.faults())
    assert outlined.sum() < bloomed.sum()

    # 7. Bloom as a subgraph, in two pipelines.
    assert refactoring.collapse(hands, "Bloom", "threshold", "blur", "blur_2", "mix") == ""
    assert image.view.hint == NOTHING_CHOSEN  # its wire has gone into the subgraph
    until(lambda: "Bloom/mix" in window.looking.stepper.order)
    sees(outlined)
    refactoring.double_click(hands, "Bloom")
    refactoring.expose(hands, "threshold", "threshold")
    refactoring.expose(hands, "mix", "amount")
    refactoring.select(hands, "inputs")
    hands.enter(("inputs", "amount"), "strength")

    def name_it(dialog):
        dialog.kinds.setCurrentRow(list(templates()).index("render"))
        QTest.keyClicks(dialog.name, "night\r")

    in_next_dialog(window, name_it)
    hands.press("Ctrl+N")
    hands.reactivate()
    night = sees_other_than(outlined)
    add_after(hands, out("main", "color"), "Bloom.graph")
    hands.enter(("threshold",), "0.5")
    hands.enter(("strength",), "3")
    wire(hands, out("Bloom", "mix"), into("tone", "color"))
    assert sees_other_than(night).sum() > night.sum()

    # 8. Bypassed to compare, with the costs and the reasons.
    window.tabs.open(dusk)
    sees(outlined)
    window.show_dock("Passes")
    until(lambda: "Bloom/blur" in window.looking.passes.rows)
    costs = window.looking.passes.rows["Bloom/blur"]
    assert float(costs.text(1)) > 0 and float(costs.text(4)) > 0
    window.show_dock("Renderers")
    refactoring.select(hands, "Bloom")
    hands.press("M")
    assert sees_other_than(outlined).sum() < outlined.sum()
    assert [entry.reason for entry in window.renderers.view.selection()] == ["it is switched off"]
    hands.press("M")

    # 9. Ten steps back and forth, through the collapse, at an odd size.
    hands.press("Ctrl+Shift+S")
    saved = refactoring.files_of(root)
    type_size(hands, "1001 x 563")
    until(
        lambda: (
            picture(hands).shape == (563, 1001, 3) and "Bloom/mix" in window.looking.stepper.order
        )
    )
    final = picture(hands)
    for _ in range(10):
        text = hands.document.text
        hands.press("Ctrl+Z")
        assert hands.document.text != text
    assert "threshold" in hands.document.graph.nodes
    hands.press(*["Ctrl+Shift+Z"] * 10, "Ctrl+Shift+S")
    assert refactoring.files_of(root) == saved
    assert window.close()
    hands = start(studio, root, "1001x563")
    sees(final)
    assert hands.window.project.problems() == []
