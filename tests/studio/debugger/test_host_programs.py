import contextvars
import threading

import pytest

from support.hosted_game import BAT, Compiling, Host, write_project
from wirework.runtime.hosting.debugging import reloader
from wirework.studio.debugger.notes import Place


@pytest.fixture
def host(tmp_path, monkeypatch):
    """One whose loop has a thread of its own."""
    monkeypatch.setattr(reloader, "Compiler", Compiling)
    project, done = write_project(tmp_path.resolve()), threading.Event()
    host = Host(project)
    host.runner.debug(lambda: not done.is_set(), project=project.root)
    host.runner.advance(0)  # which compiles, and so mustn't be beside the studio's compiler

    def run():
        with host.runner:
            while not done.wait(0.002):
                host.runner.step()

    thread = threading.Thread(target=contextvars.copy_context().run, args=[run], daemon=True)
    thread.start()
    yield host
    done.set()
    thread.join()


def test_the_studio_stops_and_edits_a_program_whose_project_has_no_scene(
    studio, host, tmp_path, qtbot
):
    hands = studio(tmp_path / BAT)
    window, player = hands.window, hands.window.playing.player
    window.debugging.notes.toggle([Place(BAT, "flee")])
    window.menus.actions["Attach to Game"].trigger()
    qtbot.waitUntil(lambda: bool(player.moment))
    hands.document.replace_text(hands.document.text.replace("< 25", "< 101"), "Edit")
    window.project.recompile()
    qtbot.waitUntil(lambda: bool(player.moment.stop))
    assert (player.moment.agent.name, player.warning) == ("bat", "")
    window.menus.actions["Detach"].trigger()
    tick = host.runner.tick
    qtbot.waitUntil(lambda: host.runner.tick > tick + 2)
    assert host.bat.states == ["flee"]
