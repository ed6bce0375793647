import pytest

from support import debugging
from wirework.studio.saving_tests.dialog import SaveAsTestDialog

PATIENCE = 90_000


@pytest.fixture
def played(studio, write, qtbot):
    """A window whose game has run until Bob has fled."""
    window = studio(debugging.write_game(write)).window
    assert not window.menus.actions["Save as Test…"].isEnabled()
    window.playing.play()
    qtbot.waitUntil(lambda: window.playing.player.tick > 20, timeout=PATIENCE)
    return window


def opened(window, qtbot):
    window.menus.refresh()
    window.menus.actions["Save as Test…"].trigger()
    dialog = next(each for each in window.findChildren(SaveAsTestDialog) if each.isVisible())
    qtbot.waitUntil(dialog.save_button.isEnabled, timeout=PATIENCE)
    return dialog


def test_it_can_be_cancelled_and_then_saves_the_graphs_and_a_test_of_the_chosen_agent(
    played, qtbot
):
    root, log = played.project.root, played.log.toPlainText
    played.playing.player.send("choose", agent="ann")
    dialog = opened(played, qtbot)
    assert played.playing.player.state == "paused" and dialog.last.value() > 20
    dialog.save_button.click()
    qtbot.waitUntil(lambda: dialog._child is not None, timeout=PATIENCE)
    scratch = dialog._scratch
    dialog.reject()
    assert "was cancelled" in log() and not scratch.exists() and not (root / "tests").exists()

    guard = played.project.open(root / debugging.GUARD)
    guard.replace_text(guard.text.replace("health < 25", "health <= 25"), "Mend")
    dialog = opened(played, qtbot)
    dialog.name.setText("Ann flees!")
    dialog.last.setValue(20)
    dialog.save_button.click()
    qtbot.waitUntil(lambda: "The new test passes." in log() or "No test" in log(), timeout=PATIENCE)
    assert "Wrote tests/test_Ann_flees.py" in log() and not guard.modified
    text = (root / "tests/test_Ann_flees.py").read_text("utf-8")
    assert 'to_have_entered("flee")' in text and "bob" not in text
