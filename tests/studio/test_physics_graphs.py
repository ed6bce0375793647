"""A physics graph is drawn on the ordinary canvas."""

from PySide6.QtCore import QPoint

from support.graphs import wire
from support.physics_graphs import physics
from support.studio_hands import into, out


def test_fields_and_probes_are_added_and_wired_by_hand(studio, write):
    path = physics(write, {}, events={"crash": {"fields": {"impulse": 0.0}}})
    hands = studio(path)
    for index, query in enumerate(("field.sphere", "field.wind", "probe.contact", "probe.send")):
        hands.add(query, QPoint(40 + 260 * index, 20))
    hands.enter(("event",), "crash")
    hands.drag(out("sphere", "value"), into("wind", "within"))
    hands.drag(out("contact", "impulse"), into("send", "impulse"))
    assert hands.keys_of("wind")["within"] == wire("sphere")
    assert hands.keys_of("send") == {"event": "crash", "impulse": wire("contact.impulse")}
    boxes = hands.editor.diagram.boxes
    assert (boxes["wind"].category, boxes["send"].category) == ("field", "probe")
    assert hands.window.project.unit(path).diagnostics == []
