from wirework.runtime.render import Cost, Residency
from wirework.runtime.render.residency.readout import Holding
from wirework.studio.editors.render.bar import PreviewBar
from wirework.studio.editors.render.passes_panel import PassesPanel
from wirework.studio.play.sights import Drawn


def test_a_history_is_one_pipelines_and_a_colour_one_names(qtbot):
    def draw(pipeline, *names):
        panel.take(Drawn(pipeline, {n: Cost() for n in names}, True, 0, "high", "", None, {}, {}))
        qtbot.waitUntil(lambda: tuple(panel.rows) == names)
        return panel.curves["tone"].opts["pen"], len(panel.curves["tone"].yData)

    qtbot.addWidget(panel := PassesPanel())
    color, _ = draw("dusk", "sky", "tone")
    assert draw("dusk", "sky", "blur", "tone") == (color, 2)
    assert len({curve.opts["pen"] for curve in panel.curves.values()}) == 3
    assert draw("night", "tone") == (color, 1)


def test_the_bars_note_has_the_room_that_the_step_leaves(qtbot):
    qtbot.addWidget(bar := PreviewBar(None))
    bar.show_step([], "")
    bar.note.show_text(note := "No preview: it has no screen, and no pipeline or object uses it.")
    bar.resize(bar.minimumSizeHint().width() + bar.fontMetrics().horizontalAdvance(note) + 20, 30)
    bar.show()
    assert bar.note.fitted() == note
    bar.resize(bar.width() - 100, 30)
    assert bar.note.fitted().startswith("No preview") and bar.note.fitted().endswith("…")


def test_a_budgets_files_are_listed_with_those_in_trouble_first(qtbot):
    def draw(*files):
        held = Residency(8 << 20, 3 << 20, files, 0, 0) if files else None
        panel.take(Drawn("p", {"tone": Cost()}, True, 0, "high", "", None, {}, {}, held))
        qtbot.waitUntil(lambda: panel.files.table.topLevelItemCount() == len(files) or not files)
        rows = map(panel.files.table.topLevelItem, range(len(files)))
        return [[row.text(column) for column in range(4)] for row in rows]

    qtbot.addWidget(panel := PassesPanel())
    wall = Holding("wall.glb", "resident", 3 << 20, 0.9, True, 2, "")
    assert draw(wall, Holding("door.glb", "failed", 0, 0.5, True, 0, "damaged")) == [
        ["door.glb", "failed", "0.50", "0.0"],
        ["wall.glb", "resident at 1/4", "0.90", "3.0"],
    ]
    assert panel.files.summary.text() == "3.0 of 8.0 MiB: 1 failed, 1 resident"
    assert len(draw(wall)) == 1 and panel.tabs.count() == 2
    draw()
    qtbot.waitUntil(lambda: panel.tabs.count() == 1)
