import runpy

from support.menus import point, spot, tap, write_project
from wirework.compiler import load_game
from wirework.compiler.testing import Harness
from wirework.compiler.testing.from_traces import making, save_as_test
from wirework.runtime.replay import Recorder, Trace


def test_a_saved_test_names_its_buttons_and_so_outlasts_a_new_layout(tmp_path, monkeypatch):
    monkeypatch.setattr(making, "SHAKEN_TRIALS", 1)
    folder, test = write_project(tmp_path), tmp_path / "tests/test_run.py"
    with Recorder(lambda: load_game(folder), folder / "run.trace", watch=True) as recorder:
        game = recorder.game
        game.input.feed([["text", "unheard"]])
        tap(game, "m", "down")
        for name in "quit", "yes":
            game.advance(0.6)
            point(game, *spot(game, name, 0.2, 0.3))
            tap(game, "mouse_left")
        game.advance(0.6)
    save_as_test(Trace(folder / "run.trace"), folder, test)
    text, menu = test.read_text("utf-8"), folder / "menu.graph.toml"
    assert 'point("ui:yes")' in text and 'tap("down")' in text and "unheard" not in text
    assert 'to_have_entered("playing")' in text
    menu.write_text(menu.read_text("utf-8").replace('"end"', '"start"'), "utf-8")
    with Harness(test) as wirework:
        runpy.run_path(str(test))["test_run"](wirework)
