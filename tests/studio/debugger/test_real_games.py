import contextvars
import socket
import threading

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from support.debugging import GUARD
from support.studio_hands import LEFT
from wirework.compiler import load_game
from wirework.graphs import EditError
from wirework.runtime.debugging import Address, attach, listening
from wirework.studio.debugger.attaching import parse_address
from wirework.studio.debugger.notes import Place


@pytest.fixture
def until(qtbot):
    return lambda condition: qtbot.waitUntil(lambda: bool(condition()))


def test_a_click_in_the_viewport_chooses_and_scrubbing_brings_back_the_picture(studio, root, until):
    hands = studio(root / GUARD)
    window, player = hands.window, hands.window.playing.player
    window.viewport.fix_size((100, 100))
    window.playing.preview()
    until(lambda: player.picture)
    first = player.picture
    hands.press("F5")
    until(lambda: player.tick > 2)

    def click(x, y, *held):
        place = window.viewport.place().topLeft().toPoint() + QPoint(x, y)
        QTest.mouseClick(window.viewport, LEFT, *held, pos=place)

    click(25, 50)  # which is the game's
    tick = player.tick
    until(lambda: player.tick > tick + 60)
    assert player.moment.chosen is None
    click(75, 50, Qt.KeyboardModifier.ControlModifier)
    until(lambda: player.moment.chosen == "bob")
    assert player.moment.agent.marker == pytest.approx((0.7, 0.45, 0.8, 0.55), abs=0.01)
    assert player.picture != first  # Ann has walked off
    window.debugging.timeline.track.go_to(0)
    until(lambda: player.tick == 0)
    assert player.picture == first
    click(25, 50)
    until(lambda: player.moment.chosen == "ann")
    assert window.debugging.agents.isVisible()


@pytest.fixture
def game(root):
    """One that listens, in a thread of its own."""
    game, done = attach(lambda: load_game(root, debug=True)), threading.Event()

    def run():
        while not done.wait(0.005):
            game.step()

    def end():
        done.set()
        game.close()
        thread.join()

    thread = threading.Thread(target=contextvars.copy_context().run, args=[run], daemon=True)
    thread.start()
    game.end = end
    yield game
    end()


def test_it_attaches_edits_detaches_and_outlives_the_game(studio, root, game, until):
    hands = studio(root / GUARD)
    window, player = hands.window, hands.window.playing.player
    window.playing.attach(game.address._replace(token="0" * 32))
    until(lambda: player.state == "stopped")
    assert "didn't take that token" in window.viewport.hint()

    window.debugging.notes.toggle([Place(GUARD, "bleed")])
    window.menus.actions["Attach to Game"].trigger()
    until(lambda: player.moment and player.moment.stop)
    tick = player.tick
    hands.press("F5")  # with nothing edited it goes on, and doesn't start the tick again
    until(lambda: player.moment.stop and player.moment.breakpoints[0].hits == 2)
    assert not [each for each in window.debugging.timeline.track.marks if each.kind == "edit"]
    hands.document.replace_text(hands.document.text.replace("< 25", "< 99"), "Edit")
    window.project.recompile()
    until(lambda: any(each.kind == "edit" for each in window.debugging.timeline.track.marks))
    window.menus.actions["Detach"].trigger()
    until(lambda: game.clock.tick > tick + 3)
    assert (player.state, game.graphs["ann/brain"].states) == ("stopped", ["flee"])

    window.menus.actions["Attach to Game"].trigger()
    until(lambda: player.moment)
    game.end()
    until(lambda: player.state == "stopped")
    assert "has ended" in window.viewport.hint()


def test_the_note_of_a_killed_game_goes_once_nothing_answers(studio, root, until):
    window = studio(root / GUARD).window
    with socket.socket() as unheard:  # which keeps the port from others
        unheard.bind((listening.HOST, 0))
        note = listening._leave_note(root, Address(unheard.getsockname()[1], "ab"))
        window.menus.actions["Attach to Game"].trigger()
        until(lambda: window.playing.player.state == "stopped")
    assert "No game is listening" in window.viewport.hint() and not note.exists()


@pytest.mark.parametrize("text", ["127.0.0.1:501 ab", " LocalHost:501,  ab\n", "501\xa0ab"])
def test_an_address_is_taken_as_people_type_it(text):
    assert parse_address(text) == Address(501, "ab")


@pytest.mark.parametrize("text", ["elsewhere:501 ab", "127.0.0.1:501", "70000 ab", "501 é"])
def test_only_a_whole_address_on_this_machine_is_taken(text):
    with pytest.raises(EditError):
        parse_address(text)
