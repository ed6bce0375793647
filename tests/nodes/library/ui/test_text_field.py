import json
from types import SimpleNamespace

import glfw
import pytest

from support.inputs import game_with, names, overhear
from wirework.runtime.input.devices import Devices
from wirework.runtime.ui.text.fonts import FONTS
from wirework.runtime.ui.text.showing import text_style
from wirework.runtime.window_input import Listener

SCREEN = """
format = 1
kind = "screen"

[variables]
said = { type = "str", default = "" }

[nodes.form]
type = "ui.panel"
children = ["name", "secret", "echo"]
style = { width = 240 }

[nodes.name]
type = "ui.text_field"
text = { from = "variables.said" }
max_length = 60

[nodes.secret]
type = "ui.text_field"
password = true

[nodes.echo]
type = "ui.label"
text = { from = "variables.said" }
"""
FAMILY = "👨\u200d👩\u200d👧"


@pytest.fixture(scope="module")
def started(tmp_path_factory):
    folder = tmp_path_factory.mktemp("field")
    game = game_with(
        lambda name, text: ((folder / name).write_text(text), folder / name)[1], SCREEN
    )
    game.ui.click("name")
    game.advance(1)
    return game, game.snapshot()


@pytest.fixture
def game(started):
    started[0].restore(started[1])
    return started[0]


def play(game, *steps):
    """A list is a signal, `<control+a>` a chord, and anything else is typed."""
    for step in steps:
        if isinstance(step, str) and step.startswith("<"):
            keys = step[1:-1].split("+")
            game.input.feed([*([key, 1] for key in keys), *([key, 0] for key in keys)])
        else:
            game.input.feed([["text", step] if isinstance(step, str) else step])
        game.step()


def marked(game, name="name"):
    field = game.ui.find(name)
    start, end = sorted((field.caret, field.anchor))
    middle = f"[{field.text[start:end]}]" if start < end else "|"
    return field.text[:start] + middle + field.text[end:]


def point(game, after):
    """At the end of some text, as if that began the field."""
    field = game.ui.find("name")
    x = field.rect.x + field.content.x + FONTS.paragraph(after, text_style(field)).width
    width, height = game.input._door.gate.router.size
    return ["pointer", x / width, (field.rect.y + 20) / height]


@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        (["ac", "<left>", "b"], "ab|c"),
        ([f"e\u0301{FAMILY}🇯🇵", "<left>", "<backspace>"], "e\u0301|🇯🇵"),
        (["e\u0301x", "<home>", "<delete>"], "|x"),
        (["one two  three", "<control+left>", "<control+shift+left>"], "one [two  ]three"),
        (["one two", "<home>", "<alt+right>", "<shift+end>", "!"], "one!|"),
        (["don't stop", "<control+left>", "<control+backspace>"], "|stop"),
        (["abc", "<control+a>", "<left>", "<left>", "<backspace>"], "|abc"),
        (["abc", "<control+alt+a>", "ą"], "abcą|"),
        (["אבג", "<right>"], "אב|ג"),
        (["a\r\nb\tc\0\u202e{d}\n"], "a b c{d}|"),
        (["x" * 59 + FAMILY * 2, "y", "<home>", "z"], "|" + "x" * 59 + FAMILY),
        (["x" * 59, "e", "\u0301"], "x" * 59 + "e\u0301|"),
        (["e", *["\u0301"] * 9], "e" + "\u0301" * 6 + "|"),
    ],
    ids=range(13),
)
def test_editing(game, steps, expected):
    play(game, *steps)
    assert marked(game) == expected
    assert game.ui.read("echo") == game.ui.read("name")


def test_the_mouse_puts_the_caret_and_selects(game):
    down, up = ["mouse_left", 1], ["mouse_left", 0]
    play(game, "one two three", point(game, "on"), down)
    assert marked(game) == "on|e two three"
    play(game, point(game, "one tw"), up)
    assert marked(game) == "on[e tw]o three"
    play(game, point(game, "one t"), down, up, down)
    assert marked(game) == "one [two] three"
    play(game, point(game, "o"))
    assert marked(game) == "[one two] three"
    play(game, point(game, "one t"), up, down, up)
    assert marked(game) == "[one two three]"


def test_a_long_text_scrolls_to_keep_the_caret_in_the_box(game):
    play(game, "m" * 40)
    field = game.ui.find("name")
    overhang = FONTS.paragraph("m" * 40, text_style(field)).width - field.content.width
    assert field.shift == pytest.approx(overhang, abs=2)
    play(game, "<left>")
    assert field.shift == pytest.approx(overhang, abs=2)
    play(game, "<home>")
    assert field.shift == 0
    play(game, "<end>", "<control+backspace>")
    assert field.shift == 0


def test_keys_repeat_and_never_reach_the_game_and_only_enter_submits(game):
    heard = overhear(game)
    play(game, "<space>", "<j>", "some words", ["backspace", 1])
    game.advance(1)
    play(game, ["backspace", 0], "<mouse_left>")
    assert marked(game) == "|"
    seen = names(heard)
    assert seen.count("ui.changed") == 11 and "ui.submitted" not in seen
    assert not [name for name in seen if name.startswith("input.")]
    play(game, "<enter>")
    assert names(heard, "ui.") == ["ui.submitted"]


def test_a_selection_is_saved(game):
    play(game, "héllo", "<shift+left>")
    saved = json.dumps(game.snapshot())
    play(game, "x")
    game.restore(json.loads(saved))
    play(game, "<shift+left>")
    assert marked(game) == "hél[lo]"


def test_a_password_is_dots_and_is_not_copied(game):
    game.ui.type("secret", f"a {FAMILY}")
    play(game, "<control+shift+left>", "<control+x>")
    assert marked(game, "secret") == f"[a {FAMILY}]"
    assert game.input._door.gate.take_copied() == ""
    parts = [part for each in game.view().screens for part in each.parts]
    shapes = [shape for part in parts for shape in part.painted.shapes]
    assert "".join(s.paragraph.text for s in shapes if hasattr(s, "paragraph")) == "•••"


class Glass(SimpleNamespace):
    """A window that has glfw's constants, a clipboard, and the callbacks that it was given."""

    def __getattr__(self, name):
        if name.endswith("_callback"):
            return lambda _, callback: setattr(self, name.split("_")[1], callback)
        return getattr(glfw, name) if name.isupper() else lambda *_: None


def test_a_window_types_cuts_and_pastes_only_into_a_field(game, monkeypatch):
    monkeypatch.setattr("sys.platform", "linux")
    board, devices = ["before"], Devices()
    window = Glass(
        get_window_size=lambda _: (0, 0),
        get_clipboard_string=lambda _: board[-1].encode(),
        set_clipboard_string=lambda _, text: board.append(text),
    )
    listener = Listener(window, None, devices)

    def chord(*keys):
        listener.poll(game)
        for change in glfw.PRESS, glfw.RELEASE:
            for key in glfw.KEY_LEFT_CONTROL, *keys:
                window.key(None, key, 0, change, glfw.MOD_CONTROL)
        devices.send_to(game)
        game.step()

    window.char(None, ord("日"))
    chord(glfw.KEY_A, glfw.KEY_X)
    assert marked(game) == "|"
    chord(glfw.KEY_V)
    chord(glfw.KEY_V)
    assert (marked(game), board) == ("日日|", ["before", "日"])
    play(game, "<escape>")
    chord(glfw.KEY_V)
    assert "text" not in [signal[0] for signal in game.input._door.taken]


def test_undo_takes_back_a_run_of_letters_and_never_keeps_a_password(game):
    play(game, "a", "b", "<left>", "pasted", "<backspace>", "<backspace>")
    states = []
    for key in ["z"] * 4 + ["y", "shift+z"]:
        play(game, f"<control+{key}>")
        states.append(marked(game))
    assert states == ["apasted|b", "a|b", "|", "|", "a|b", "apasted|b"]
    assert game.ui.read("echo") == "apastedb"
    play(game, "!", "<control+y>")
    assert marked(game) == "apasted!|b"
    play(game, "<tab>", "old", "<control+a>", "new", "<control+z>")
    assert game.ui.read("secret") == "new" and "old'" not in repr(
        game.ui.find("secret")._as_plain()
    )
