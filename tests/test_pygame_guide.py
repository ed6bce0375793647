"""Follows docs/pygame.md: its own files, its own commands, and what it says will happen."""

import json
import re
import runpy
import shlex
import socket
import sys
import time
import tomllib
from importlib import metadata
from pathlib import Path
from types import SimpleNamespace

import pygame
import pytest

from wirework.runtime.debugging.listening import HOST, address_in

ROOT = Path(__file__).parents[1]
GUIDE = (ROOT / "docs/pygame.md").read_text("utf-8")
FILES = dict(re.findall(r"(?s)ave this as `(.+?)`.*?```\w+\n(.*?)```", GUIDE))
INSTALL, COMPILE, PLAY, STUDIO = map(shlex.split, re.findall(r"```sh\n(.*)\n```", GUIDE))
FRAME = 50  # milliseconds


def test_the_program_is_under_thirty_lines_with_the_blank_ones():
    count = len(FILES["game.py"].splitlines())
    assert count < 30 and f"In {count} lines" in GUIDE and ";" not in FILES["game.py"]


def test_the_other_commands_name_what_there_is(cli):
    assert ["pip", "install", ".[studio]", metadata.distribution("pygame-ce").name] == INSTALL
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    assert "studio" in project["optional-dependencies"]
    assert STUDIO[2] in FILES and f"wirework {STUDIO[1]} " in cli(*STUDIO[1:], "--help").out


def session(game, capsys):
    """A reader at the mouse. Each `yield` lets a frame pass, and says where the mouse is."""
    enemy, hidden, met = game["enemy"].rect, (320, 230), (560, 300)
    for _ in range(100):
        yield hidden  # it walks by, within its reach and its angle
    assert enemy.center == pytest.approx((100 + 5 * 80, 100), abs=4)

    for _ in range(60):
        yield met
    assert pygame.Vector2(enemy.center).distance_to(met) == pytest.approx(24, abs=1)
    assert "Caught!" in capsys.readouterr().out

    def frames_until(is_done, mouse):
        deadline = time.monotonic() + 60
        while not is_done():
            assert time.monotonic() < deadline, capsys.readouterr().err
            time.sleep(0.05)
            yield mouse

    address, messages = address_in(Path.cwd()), bytearray()
    with socket.create_connection((HOST, address.port)) as studio:
        studio.sendall(address.greeting())
        studio.settimeout(0.01)

        def has_heard_a_moment():
            try:
                messages.extend(studio.recv(1 << 20))
            except TimeoutError:
                return False
            return b'"moment"' in messages and messages.endswith(b"\n")

        yield from frames_until(has_heard_a_moment, met)
    moment = next(each for each in map(json.loads, messages.splitlines()) if each["is"] == "moment")
    assert moment["graphs"]["enemy.graph.toml"]["active"] == ["chase"]

    before, after = re.search(r"change `(.+?)` to `(.+?)`", GUIDE).groups()
    Path("enemy.graph.toml").write_text(FILES["enemy.graph.toml"].replace(before, after))
    trail = [pygame.Vector2(enemy.center)]

    def is_quicker():
        trail.append(pygame.Vector2(enemy.center))
        return trail[-1].distance_to(trail[-2]) == pytest.approx(300 * FRAME / 1000, abs=1)

    yield from frames_until(is_quicker, (-900, 0))


def test_the_enemy_patrols_chases_is_attached_to_and_reloads(cli, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    for name, text in FILES.items():
        Path(name).write_text(text)
    assert COMPILE[0] == "wirework" and cli(*COMPILE[1:])[::2] == (0, "")
    game = {}
    reader = session(game, capsys)

    def mouse():
        game.update(sys._getframe(1).f_globals)
        if (place := next(reader, None)) is None:
            pygame.event.post(pygame.event.Event(pygame.QUIT))
        return place or (0, 0)

    monkeypatch.setattr(pygame.mouse, "get_pos", mouse)
    monkeypatch.setattr(pygame, "Clock", lambda: SimpleNamespace(tick=lambda _: FRAME))
    try:
        assert PLAY[0] == "python"
        runpy.run_path(PLAY[1], run_name="__main__")
        assert reader.gi_frame is None  # it has seen all that it came for
        assert game["screen"].get_at(game["enemy"].rect.center) == pygame.Color("red")
    finally:
        if game:
            game["runner"].close()
        pygame.display.quit()
        for name in ("brains", "brains.enemy"):
            sys.modules.pop(name, None)
