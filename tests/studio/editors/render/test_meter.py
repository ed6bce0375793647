"""It pays for a game's process, so it follows an artist's whole job."""

from dataclasses import replace

from PySide6.QtTest import QTest

from support.metered import write_metered
from support.studio_hands import LEFT
from wirework.studio import theme
from wirework.studio.editors.render.meter_wording import mark_of


def test_measure_look_turn_a_knob_and_measure_again(studio, write, qtbot, monkeypatch):
    monkeypatch.setattr("wirework.studio.editors.render.meter.SECONDS", 0)
    hands = studio(write_metered(write) / "main.graph.toml")
    window = hands.window
    meter, player = window.looking.meter, window.playing.player
    panel = meter.panel

    def until(condition):
        qtbot.waitUntil(lambda: bool(condition()))

    def marks():
        return hands.canvas.marks.layers.get("meter", {})

    QTest.mouseClick(window.looking.bar.measure, LEFT)
    assert (panel.button.text(), player.state, meter.dock.isVisible()) == ("Cancel", "paused", True)
    until(lambda: panel.view.shot)
    first = meter.readings["cut"]
    assert panel.picture == ("cut", "difference")
    assert panel.rows["stock/frustum"].parent() is panel.rows["stock"]
    assert panel.rows["cut"].text(1) == f"{first.loss:.2%}" != "0.00%"
    assert marks()["cut"].badge.startswith(f"loss {first.loss:.2%}")
    lit = panel.view.shot.pixels.any(axis=(0, 2)).nonzero()[0]
    assert lit.min() > player.picture.width() / 2

    panel.table.itemActivated.emit(panel.rows["stock/levels"], 0)
    assert hands.document.path.name == "visibility.graph.toml"
    assert {"frustum", "levels"} <= marks().keys()
    assert panel.view.hint == "stock/levels changes no pixel."

    window.tabs.open(window.project.root / "main.graph.toml")
    hands.editor.apply("Edit", lambda changes: changes.set("cut", ("line",), -1.0))
    until(lambda: "Measure again" in panel.note.text())
    assert marks()["cut"].color == theme.FAINT
    QTest.mouseClick(panel.button, LEFT)
    until(lambda: not meter.is_measuring)
    assert meter.readings["cut"].loss > 2 * first.loss
    assert f"Was {first.loss:.2%}" in panel.rows["cut"].text(6)

    good = replace(
        first, plain_seconds=3, own_seconds=1, simplified_seconds=1, noise=0.02, loss=0.01
    )
    whole, bad = replace(good, node="stock"), replace(good, node="stock/levels", own_seconds=3)
    panel.show_readings([good, whole, bad], {})
    assert [row.text(6) for row in panel.rows.values()] == ["", "", "Under 1"]
    shown = [mark_of(each, [good, whole, bad], is_stale=False) for each in (good, whole, bad)]
    assert [each.badge.replace("\N{MULTIPLICATION SIGN}", "x") for each in shown] == [
        "loss 1.00%, 1.50x",
        "loss 1.00%, 1.50x: 1 under 1",
        "loss 1.00%, 0.75x: under 1",
    ]
    assert [each.is_outlined for each in shown] == [False, True, True]
    panel.show_readings([doubtful := replace(bad, noise=0.4)], {})
    assert panel.rows["stock/levels"].text(6) == "Under 1, but with 40% of noise"
    assert mark_of(doubtful, [], is_stale=False).color == theme.DIM

    QTest.mouseClick(panel.button, LEFT)
    player.play(window.project.unsaved_texts())
    assert (meter.is_measuring, panel.note.text()) == (False, "Cancelled.")
    until(lambda: player.tick)
    meter.dock.close()
    assert not marks()
    player.stop()
    assert not panel.rows
