import contextlib
import json
import shutil
import socket
import sys
import threading
import time

import pytest

from support.debugging import GUARD
from wirework.compiler import load_game
from wirework.runtime.debugging import address_in, attach, listening
from wirework.runtime.replay import Trace


class Studio:
    def __init__(self, address):
        self.link = socket.create_connection((listening.HOST, address.port), timeout=30)
        self.link.sendall(address.greeting())
        self.lines = self.link.makefile("rb")

    def send(self, do, **fields):
        self.link.sendall(json.dumps({"do": do, **fields}).encode() + b"\n")

    def until(self, kind, holds=lambda _: True):
        for message in map(json.loads, self.lines):
            if message["is"] == "moment":
                self.send("taken")
            if message["is"] == kind and holds(message):
                return message
        raise AssertionError(f"no {kind} came")

    def close(self):
        self.lines.close()
        self.link.close()


def until(holds):
    deadline = time.monotonic() + 30
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def is_dropped(link):
    with link, contextlib.suppress(ConnectionResetError):
        return link.recv(1) == b""
    return True


@pytest.fixture
def game(builder):
    """It runs in a loop of its own, whose window shows `game.shown`."""
    with attach(load_game(builder.root, debug=True)) as game:
        game.shown, game.is_open = [], True
        game.show = lambda view: game.shown.append(round(view.time * 60)) or game.is_open

        def loop():
            while game.is_open:
                game.step()
                time.sleep(0.002)

        (thread := threading.Thread(target=loop, daemon=True)).start()
        yield game
        game.is_open = False
        thread.join()
    assert address_in(builder.root) is None


def test_a_studio_attaches_stops_scrubs_reloads_and_dies(game, builder):
    until(lambda: game.clock.tick > 20)
    studio = Studio(address_in(builder.root))
    studio.until("attached")
    studio.send("seek", tick=7)
    studio.until("moment", lambda moment: moment["tick"] == 7)
    until(lambda: game.shown.count(7) > 2)
    studio.send("breakpoints", breakpoints=[{"source": GUARD, "node": "flee"}])
    studio.send(**builder.load(GUARD, "health < 25", "health < 30"))
    assert studio.until("loaded")["failure"] == ""
    studio.send("play")
    moment = studio.until("moment", lambda moment: moment["debug"]["stop"])
    assert (moment["tick"], moment["debug"]["stop"]["agent"]) == (11, "ann")
    until(lambda: game.shown.count(11) > 2)
    studio.link.sendall(b"[1\n")
    assert "JSON" in studio.until("refused")["text"]
    studio.close()
    until(lambda: game.clock.tick > 20)
    assert game.graphs["ann/brain"].states == game.graphs["bob/mind"].states == ["flee"]


def test_a_game_that_was_left_in_its_past_goes_on_from_its_present(game):
    until(lambda: game.clock.tick > 20)
    studio = Studio(game.address)
    studio.send("console", text="game.graphs['ann/brain'].cries = 9")
    studio.send("step")
    studio.send("seek", tick=3)
    last = studio.until("moment", lambda moment: moment["tick"] == 3)["debug"]["timeline"]["last"]
    second = Studio(game.address)
    studio.lines.read()  # which ends, since the second has taken its place
    second.until("moment", lambda moment: moment["tick"] > last)
    assert game.graphs["ann/brain"].cries == 9
    studio.close(), second.close()


def test_only_the_token_gets_in_and_strangers_hold_nobody_up(game, monkeypatch):
    place = listening.HOST, game.address.port
    assert game._listener._server.getsockname() == ("127.0.0.1", game.address.port)
    assert sys.platform == "win32" or game.note.stat().st_mode & 0o777 == 0o600
    silent = [socket.create_connection(place, 30) for _ in range(listening.MAX_STRANGERS + 2)]
    assert is_dropped(silent.pop(0))
    wrong = socket.create_connection(place, 30)
    wrong.sendall(b"0" * 32 + b'\n{"do": "console", "text": "game.quit()"}\n')
    assert is_dropped(wrong)
    monkeypatch.setattr(listening, "GREETING_SECONDS", 0.0)
    assert is_dropped(socket.create_connection(place, 30))
    monkeypatch.undo()
    studio = Studio(game.address)
    assert studio.until("moment")["debug"]["playing"] and not game.finished
    for each in (studio, *silent):
        each.close()


def test_each_game_has_its_own_token_and_a_damaged_note_is_none(game, tmp_path):
    other = listening.Listener(tmp_path)
    assert other.address == address_in(tmp_path) and other.address.token != game.address.token
    for text in ("", "[]", '{"format": 2, "port": 1, "token": "a"}', '{"format": 1, "port": 0}'):
        other.note.write_text(text)
        assert address_in(tmp_path) is None
    other.close()


def test_with_nobody_attached_a_game_quits_and_fails_as_any_does(builder):
    with attach(load_game(builder.root, debug=True)) as game:
        game.graphs["ann/brain"].health = 13.0
        with pytest.raises(AssertionError, match="unlucky"):
            game.step()
    with attach(load_game(builder.root, debug=True)) as game:
        game.quit()
        game.advance(1.0)
        assert game.finished and game.clock.tick == 1


def test_the_trace_is_on_the_disk_as_the_game_goes_and_follows_a_rewind(builder, cli, tmp_path):
    path = tmp_path / "run.trace"
    with attach(lambda: load_game(builder.root, debug=True), record=path) as game:
        game.advance(1.5)
        assert (Trace(path).last, Trace(path).is_ended) == (90, False)
        game._debugger.take({"do": "seek", "tick": 70})
        game._debugger.take({"do": "console", "text": "game.graphs['ann/brain'].health = 5.0"})
        game._debugger.take({"do": "play"})
        game.advance(0.05)
        crashed = shutil.copy(path, tmp_path / "crashed.trace")
    assert Trace(crashed).last == Trace(path).last == 73 and Trace(path).is_ended
    assert cli("replay", crashed)[0] == 0


def test_the_command_says_how_to_attach_and_records(builder, cli, tmp_path):
    flags = "--debug", "--headless", "--frames", "5", "--record", tmp_path / "run.trace"
    status, _, errors = cli("run", builder.root, *flags)
    assert status == 0 and "127.0.0.1:" in errors and "attach.json" in errors
    assert Trace(tmp_path / "run.trace").last == 5 and address_in(builder.root) is None
