import pytest

from wirework.runtime.input import NAMES, Input
from wirework.runtime.window_input import _names_by_code


class Heard(list):
    def send(self, event, **payload):
        self.append((event, payload))


def test_repeats_are_dropped_and_losing_the_keyboard_releases_what_is_held():
    gathered, heard = Input(), Heard()
    gathered.release("tab", (0, 0))
    for name in ("w", "w", "shift"):
        gathered.press(name, (0.25, 1))
    gathered.release_all((0, 0))
    gathered.send_to(heard)
    gathered.send_to(heard)
    assert heard[0] == ("input.press.w", {"name": "w", "position": [0.25, 1]})
    assert [event for event, _ in heard[1:]] == [
        "input.press.shift",
        "input.release.w",
        "input.release.shift",
    ]
    with pytest.raises(ValueError, match="'W' is not the name of a key"):
        gathered.press("W", (0, 0))


def test_the_window_knows_every_key():
    import glfw

    missing = NAMES - set(_names_by_code(glfw).values())
    assert missing == {"mouse_left", "mouse_right", "mouse_middle"}
