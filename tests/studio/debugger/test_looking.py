from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QTextCursor
from PySide6.QtTest import QTest

from support.debugging import GUARD, LEGS
from support.studio_hands import LEFT
from wirework.studio.debugger.notes import MIB, Notes, Place
from wirework.studio.debugger.times import CALLS, NODE
from wirework.studio.debugger.track import clock
from wirework.studio.editors.rules.dialog import RulesDialog
from wirework.studio.editors.statechart.model import ArrowId

FLEEING = ArrowId("patrol")


def on_track(session, tick):
    return QPoint(round(session.debugging.timeline.track.x_of(tick)), 28)


def test_a_designer_scrubs_back_reads_why_and_mends_it(session):
    hands, viewport = session.hands, session.window.viewport
    session.play(30)
    session.choose("ann")
    assert session.player.moment.chosen == "ann"
    boxes = hands.canvas.mirror.boxes
    assert (boxes["patrol"].is_active, boxes["flee"].is_active) == (True, False)  # Bob has fled
    hands.click(FLEEING)
    session.settle()
    card, track = session.debugging.explaining.card, session.debugging.timeline.track
    assert card.title.text() == "Why not patrol → flee?"
    assert "health < 25 was false: health was 25" in card.body.toPlainText()
    assert not card.geometry().intersects(card.subject)

    QTest.mousePress(track, LEFT, pos=on_track(session, 25))
    QTest.mouseMove(track, on_track(session, 10))
    assert track.handle == 10  # before the game has got there
    session.settle()
    assert session.span == (0, 10, 30)
    QTest.mouseRelease(track, LEFT, pos=on_track(session, 10))
    session.settle()
    assert (session.span, viewport.status()) == ((0, 10, 30), "tick 10 · in the past")
    assert "drops the future" in viewport.banner()
    assert "At tick 10, health < 25 was false: health was 30" in card.body.toPlainText()

    hands.enter(("transitions", 0, "if"), "health <= 25")
    session.settle()
    assert (session.span, viewport.banner()) == ((0, 10, 10), "")
    assert [mark.kind for mark in track.marks if mark.tick == 10] == ["edit"]
    session.play(10)
    assert session.debugging.agents.rows["ann/brain", "graph", GUARD].text(1) == "flee"
    assert card.title.text() == "patrol → flee"
    session.press("Shift+F5")
    assert not card.isVisible()
    assert not track.isVisible()


def test_the_timeline_has_keys_marks_a_replay_and_a_budget(session, root):
    session.play(100)
    session.choose("bob")
    timeline, places = session.debugging.timeline, []
    timeline.track.setFocus()
    for key in ("Shift+Left", "Left", "Up", "Right", "Home", "Down", "End", "Up"):
        session.press(key)
        places.append(session.player.tick)
    assert places == [40, 39, 16, 17, 0, 16, 100, 16]
    assert timeline.track.told_at(timeline.track.x_of(16)) == "Tick 16: bob/mind entered flee"
    session.press("Ctrl+F6")
    session.peer.serve(200)
    assert (session.player.state, session.span) == ("paused", (0, 100, 100))
    session.press("Home", "Shift+F6")
    assert session.span == (0, 100, 100)
    timeline.memory.menu().aboutToShow.emit()
    timeline.memory.menu().actions()[0].trigger()
    session.settle()
    assert session.player.moment.timeline.budget == Notes(root).budget == 16 * MIB
    assert [clock(each) for each in (0.5, 59.999, 65, 3600)] == ["0.5 s", "1:00", "1:05", "60:00"]


def test_an_agents_variables_are_changed_watched_and_timed(session):
    hands = session.hands
    session.play(2)
    session.choose("ann")
    panel = session.debugging.agents
    panel.watches.line.setFocus()
    hands.fill("health * 2")
    panel.tree.type_in(panel.rows["ann/brain", "variable", "health"])
    hands.press("Ctrl+A")
    hands.type("health + ")
    session.peer.send("step")  # a new value doesn't overwrite the typing
    session.settle()
    hands.type("13")
    session.press("Return")
    assert panel.watches.cells.topLevelItem(0).text(1) == "100"
    panel.tree.type_in(panel.rows["ann/brain", "variable", "health"])
    hands.fill('"<b>"')
    session.settle()
    assert "'health' is a float" in session.window.statusBar().currentMessage()

    session.window.menus.actions["Time the Nodes"].trigger()
    session.play(4)
    times = session.debugging.times
    assert times.rows[Place(GUARD, "less")].text(CALLS) == "4"  # Ann's alone
    assert session.badges("times")["less"].endswith("s a tick")
    times.cells.sortByColumn(NODE, Qt.SortOrder.DescendingOrder)
    assert times.cells.topLevelItem(0).text(NODE) == "walk (legs)"
    times.switch.click()
    assert session.badges("times") == {}

    row = panel.tree.visualItemRect(panel.rows["ann/legs", "graph", LEGS])
    QTest.mouseClick(panel.tree.viewport(), LEFT, pos=row.center())
    assert hands.document.path.name == LEGS
    panel.clear_button.click()
    session.settle()
    assert [panel.list.topLevelItem(n).text(0) for n in range(2)] == ["ann", "bob"]


def test_the_console_has_blocks_completion_and_a_history(session, root):
    hands = session.hands
    session.play(1)
    session.choose("bob")
    session.press("Ctrl+K")
    console = session.debugging.console
    for line in ("for n in range(2):", "print('<b>', n)", ""):
        hands.type(line)
        session.press("Return")
    hands.type("heal")
    session.press("Tab", "Return")
    lines = console.output.toPlainText().splitlines()
    assert lines[1:] == ["...     print('<b>', n)", "<b> 0", "<b> 1", ">>> health", "39.0"]
    hands.type("game.s")
    session.press("Tab", "Tab")
    first = console.input.toPlainText()
    session.press("Tab")
    assert "game.s" < first < console.input.toPlainText()
    assert "snapshot" in console.options.text().split()
    draft = console.input.toPlainText()
    session.press("Up")
    assert console.input.toPlainText() == "health"
    session.press("Down")
    assert console.input.toPlainText() == draft
    assert Notes(root).history == ["for n in range(2):\n    print('<b>', n)", "health"]


def test_a_rule_is_explained_in_the_text_of_its_graph(sessions, studio, root, write):
    rules = write(
        "mood.graph.toml",
        """
        kind = "rules"
        inputs.health.type = "float"
        outputs.afraid.from = "afraid"
        nodes.afraid = { type = "rules.fact", rules = [{ from = "weak" }] }
        nodes.weak = { type = "rules.rule", when = [{ expr = "health < 10" }] }
        """,
    )
    text = (root / GUARD).read_text("utf-8").replace('"health < 25"', '{ from = "mood" }')
    write(GUARD, f'{text}\n[nodes.mood]\ntype = "mood.graph.toml"\nhealth.expr = "health"\n')
    session = sessions(studio(rules))
    session.play(3)
    session.press("F7")
    page = session.hands.editor.findChild(RulesDialog).text
    page.window().activateWindow()
    session.settle()
    page.area.moveCursor(QTextCursor.MoveOperation.Start)
    assert page.area.find("weak")
    session.settle()
    assert page.why.text().count("not (health < 10), as health = 37") == 1


def test_wires_stand_for_places_and_a_trees_condition_is_explained(sessions, studio, root, write):
    write(
        LEGS,
        """
        kind = "behavior"
        variables.health = { default = 40.0, scope = "agent" }
        nodes.root = { type = "behavior.sequence", children = ["weak", "rest"] }
        nodes.weak = { type = "behavior.condition", condition = { expr = "health < 30" } }
        nodes.rest = { type = "flow.wait" }
        """,
    )
    session = sessions(studio(root / GUARD))
    hands = session.hands
    for target in ("wound", "bleed"):
        hands.canvas.click_wire(hands.wire("patrol", target))
        session.press("Ctrl+B")
    notes = session.debugging.notes
    assert list(notes.breakpoints) == [Place(GUARD, "patrol", 1), Place(GUARD, "bleed")]
    session.window.menus.actions["Remove All Breakpoints"].trigger()
    session.window.tabs.open(root / LEGS)
    session.play(3)
    hands.click("weak")
    session.settle()
    assert "health < 30 was false" in session.debugging.explaining.card.body.toPlainText()
