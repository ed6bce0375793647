"""No gamepad can be plugged in here, so glfw's is mocked: with its real constants and record."""

import json
from types import SimpleNamespace

import glfw
import pytest

from support.inputs import game_with, names, overhear
from wirework.runtime import Game
from wirework.runtime.input.controls import KEYS, PAD_BUTTONS
from wirework.runtime.input.devices import Devices
from wirework.runtime.input.gamepads import poll_gamepads
from wirework.runtime.input.saved_bindings import keep_bindings
from wirework.runtime.window_input import _names_by_code


@pytest.fixture
def game(write):
    return game_with(write)


def pad(*buttons, **axes):
    state = glfw._GLFWgamepadstate()
    for name, value in ({"left_trigger": -1, "right_trigger": -1} | axes).items():
        state.axes[getattr(glfw, f"GAMEPAD_AXIS_{name.upper()}")] = value
    for name in buttons:
        state.buttons[getattr(glfw, f"GAMEPAD_BUTTON_{name.upper()}")] = glfw.PRESS
    return state.unwrap()


def poll(game, devices, pads, **options):
    constants = {name: value for name, value in vars(glfw).items() if name.isupper()}
    poll_gamepads(SimpleNamespace(**constants, get_gamepad_state=pads.get), devices, **options)
    devices.send_to(game)
    game.step()


def test_the_names_are_those_of_glfws_keys_and_buttons():
    assert set(_names_by_code(glfw).values()) == set(KEYS)
    for index, name in enumerate(PAD_BUTTONS):
        spelled = name.upper().removeprefix("PAD_")
        spelled = f"DPAD_{spelled}" if spelled in ("UP", "DOWN", "LEFT", "RIGHT") else spelled
        assert getattr(glfw, f"GAMEPAD_BUTTON_{spelled}") == index


def test_pads_come_and_go_and_act_as_one(game):
    devices, heard = Devices(), overhear(game)
    poll(game, devices, {3: pad(left_x=0.01), 4: pad(left_trigger=0, right_trigger=0)})
    assert [(event.name, event.payload["count"]) for event in heard] == [("input.pads", 2)]
    poll(game, devices, {3: pad("a", left_x=0.3), 4: pad(left_y=-1, right_trigger=1)})
    assert tuple(game.input["move"].vector) == (0, 1)
    assert game.input["jump"].held and game.input["fire"].held
    poll(game, devices, {3: pad("a")})
    assert game.input["jump"].held and game.input["fire"].released
    poll(game, devices, {3: pad("a")}, has_focus=False)
    assert game.input["jump"].released


def test_repeats_are_dropped_motion_is_summed_and_lost_focus_releases(game):
    devices = Devices()
    for name in ("w", "w", "shift"):
        devices.set_level(name, 1)
    for step in range(1, 5):
        devices.add_motion("mouse_motion", 2, 1)
        devices.set_fact("pointer", step / 4, 0)
    devices.set_level("mouse_left", 1)
    devices.set_fact("pointer", 0, 0)
    devices.release_all()
    devices.send_to(game)
    game.step()
    assert game.input.taken == [
        *(["w", 1], ["shift", 1], ["mouse_motion", 8, 4], ["pointer", 1, 0], ["mouse_left", 1]),
        *(["pointer", 0, 0], ["w", 0], ["shift", 0], ["mouse_left", 0]),
    ]


def test_after_a_restore_the_game_learns_which_keys_are_really_down(game):
    devices, heard = Devices(), overhear(game)
    for name in ("w", "e"):
        devices.set_level(name, 1)
    poll(game, devices, {})
    saved = game.snapshot()
    devices.set_level("w", 0)
    devices.set_level("s", 1)
    poll(game, devices, {})
    game.restore(saved)
    heard.clear()
    poll(game, devices, {})
    assert names(heard, "input") == ["input.press.s", "input.release.w"]


def launched(game, path, warnings):
    new = Game(game.settings, game.folder)
    keep_bindings(new, path, warnings.append)
    new.step()
    return new


def test_bindings_outlast_a_launch_and_unusable_ones_stay_in_the_file(game, tmp_path):
    path, warnings = tmp_path / "player" / "bindings.json", []
    first = launched(game, path, warnings)
    assert not path.parent.exists()
    first.input.bind("jump", ["k"])
    first.step()
    saved = json.loads(path.read_text())
    assert saved == {"format": 1, "actions": {"jump": ["k"]}} and not warnings
    saved["actions"] |= {"fly": ["f"], "move": ["f"]}
    path.write_text(json.dumps(saved), "utf-8-sig")
    second = launched(game, path, warnings)
    assert second.input.bindings("jump") == ["k"] and len(warnings) == 2
    second.input.reset()
    second.step()
    assert json.loads(path.read_text())["actions"] == {"fly": ["f"], "move": ["f"]}


def test_an_old_save_leaves_the_player_their_bindings_and_a_replay_gets_its_own(game, tmp_path):
    path = tmp_path / "bindings.json"
    game.input.bind("fire", "f")
    game.step()
    saved = game.snapshot()
    played = launched(game, path, [])
    played.input.bind("jump", "k")
    played.step()
    kept = path.read_text()
    for each in (played, replayed := Game(game.settings, game.folder)):
        each.restore(saved)
        each.input.tap("k", "f")
        each.step()
    assert (played.input["jump"].held, played.input["fire"].held) == (True, False)
    assert (replayed.input["jump"].held, replayed.input["fire"].held) == (False, True)
    assert path.read_text() == kept


@pytest.mark.parametrize("text", ["", "[1]", '{"format": 2, "actions": {"jump": "k"}}', "[" * 9999])
def test_a_file_that_cant_be_read_is_warned_of_and_never_overwritten(game, write, text):
    path, warnings = write("bindings.json", text), []
    new = launched(game, path, warnings)
    assert new.input.bindings("jump") == ["space", "pad_a"]
    new.input.bind("jump", "l")
    new.step()
    assert path.read_text() == text and len(warnings) == 1 and "neither read" in warnings[0]
