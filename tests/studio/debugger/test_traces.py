import pytest
from PySide6.QtWidgets import QFileDialog

from support.debugging import GUARD, LEGS
from support.studio_hands import Hands
from wirework.compiler.testing import Harness
from wirework.runtime.replay import TraceError
from wirework.studio import application


@pytest.fixture
def app(sessions, qtbot):
    yield (studio := application.Studio())
    if studio.window:
        studio.window.playing.player.stop()
        studio.window.hide()
        studio.window.deleteLater()
    qtbot.wait(1)


def failed(folder, load, message):
    """The trace of a test that fails after 20 ticks."""
    with Harness(folder / "test_it.py") as wirework:
        load(wirework).advance(20 / 60)
        return wirework._write_traces("test_it.py::test_<b>", message)[0]


def test_a_saved_run_opens_paused_at_its_end(session, app, sessions, tmp_path_factory, monkeypatch):
    path = tmp_path_factory.mktemp("elsewhere") / "fight"
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(path), ""))
    session.play(20)
    session.window.menus.actions["Save Trace…"].trigger()
    session.settle()
    session.press("Shift+F5")
    app.open(path.with_suffix(".trace").rename(path))  # it is known by its contents
    opened = sessions(Hands(app.window))
    opened.settle()
    assert app.window.project.root == session.window.project.root
    assert (opened.player.state, opened.span) == ("paused", (0, 20, 20))
    assert not opened.debugging.explaining.card.isVisible()


def test_a_failed_tests_stubs_agent_and_failure_are_shown(app, sessions, root):
    def load(wirework):
        wirework.stub("less", 3.0)
        return wirework.game("main.scene.toml")

    app.open(failed(root, load, "expected bob/mind to be in 'patrol'\n\nAt tick 20"))
    session = sessions(Hands(app.window))
    session.settle()
    card = session.debugging.explaining.card
    assert card.title.text() == "Failed: test_it.py::test_<b>"
    assert card.body.toPlainText() == "expected bob/mind to be in 'patrol'\nAt tick 20"
    assert (session.player.moment.chosen, session.hands.document.path.name) == ("bob", GUARD)
    session.player.seek(1)
    session.settle()
    assert session.player.moment.agent.graphs[0].variables["health"] == "20"  # 39 with no stub


def test_of_an_agents_graphs_the_one_that_failed_is_opened(app, sessions, root):
    app.open(failed(root, lambda wirework: wirework.game("main.scene.toml"), "expected ann/legs"))
    session = sessions(Hands(app.window))
    session.settle()
    assert (session.player.moment.chosen, session.hands.document.path.name) == ("ann", LEGS)


def test_a_lone_graphs_trace_needs_no_project(app, sessions, root):
    (root / "wirework.toml").unlink()
    app.open(failed(root, lambda wirework: wirework.graph(LEGS), "assert 1 == 2"))
    session = sessions(Hands(app.window))
    session.settle()
    assert (session.hands.document.path.name, session.player.moment.chosen) == (LEGS, "self")
    assert "no picture" in app.window.viewport.hint()
    app.window.menus.actions["Step"].trigger()
    session.settle()
    assert session.span == (0, 21, 21)


@pytest.mark.parametrize(("content", "said"), [(b"x = 1", "not a trace"), (None, "can't read")])
def test_what_is_no_trace_is_refused_before_any_window(tmp_path, content, said):
    if content:
        (tmp_path / "a.trace").write_bytes(content)
    with pytest.raises(TraceError, match=said):
        application.run(tmp_path / "a.trace", play=False)
