import codecs
import errno
import os

import pytest

from support.refactoring_hands import (
    choose,
    click_place,
    double_click,
    faults_on_disk,
    files_of,
    give_name,
    prompt_of,
    select,
)
from wirework.compiler import load_game
from wirework.graphs import GraphFile

PACE, GUARD = "graphs/pace.graph.toml", "graphs/guard.graph.toml"


@pytest.fixture
def root(example):
    root = example("watch").resolve()
    guard = root / GUARD  # as Notepad saves it
    guard.write_bytes(codecs.BOM_UTF8 + guard.read_bytes().replace(b"\n", b"\r\n"))
    return root


def rename_stamina(hands):
    choose(hands, "Rename Port or Variable…")
    return give_name(hands, "energy", "input stamina")


def changed(before, root):
    now = files_of(root)
    return sorted(name for name in {*before, *now} if before.get(name) != now.get(name))


def nudge(hands, node):
    hands.canvas.frame_boxes()
    hands.drag(node, hands.at(node) + hands.empty() * 5)
    assert hands.document.modified


def test_a_port_that_a_closed_file_uses_is_renamed_from_the_inspector(studio, root):
    hands, before = studio(root / PACE), files_of(root)
    hands.click(hands.empty())
    hands.enter(("inputs", "stamina"), "energy")
    assert changed(before, root) == [GUARD, PACE] and faults_on_disk(root) == []
    assert "energy" in GraphFile.read(root / GUARD).nodes["pace"].keys
    after = files_of(root)
    assert after[GUARD] == before[GUARD].replace(b"stamina = { from", b"energy = { from")
    hands.editor.setFocus()
    hands.press("Ctrl+Z")
    assert files_of(root) == before
    hands.press("Ctrl+Shift+Z")
    assert files_of(root) == after


def test_the_step_is_undone_from_a_file_that_was_closed_at_the_time(studio, root):
    hands, before = studio(root / PACE), files_of(root)
    rename_stamina(hands)
    hands.press("Ctrl+W")
    hands.window.tabs.open(root / GUARD)
    hands.press("Ctrl+Z")
    assert files_of(root) == before and hands.document.undo_label is None


def test_a_selected_subgraphs_port_is_renamed_from_outside(studio, root):
    hands = studio(root / GUARD)
    select(hands, "pace")
    rename_stamina(hands)
    assert "energy" in GraphFile.read(root / PACE).inputs and faults_on_disk(root) == []
    assert "stamina" in hands.document.graph.variables


def test_a_plain_rename_is_quiet_and_unsaved_and_the_node_stays(studio, damage):
    hands, before = studio(damage), damage.read_bytes()
    place = hands.canvas.mirror.positions["hit"]
    double_click(hands, "hit")
    hands.type("blow")
    hands.press("Return")
    assert hands.canvas.selection() == ["blow"] and hands.canvas.mirror.positions["blow"] == place
    assert damage.read_bytes() == before and not hands.window.refactoring.notice.isVisible()


def test_a_variable_is_renamed_in_expressions_too(studio, root):
    hands = studio(root / GUARD)
    choose(hands, "Rename Port or Variable…")
    assert "already declared" in give_name(hands, "speed", "variable stamina")
    assert give_name(hands, "vigour") == ""
    assert '"vigour < 25"' in hands.document.text and hands.window.project.problems() == []


def test_an_input_action_is_renamed_in_the_input_map(studio, root):
    settings = root / "wirework.toml"
    settings.write_text(settings.read_text() + '\n[input]\nhail = "h" # call out\n')
    hands = studio(root / PACE)
    choose(hands, "Rename Input Action…")
    assert give_name(hands, "greet", "hail") == ""
    assert 'greet = "h" # call out' in settings.read_text()


def test_an_event_is_renamed_in_the_settings_and_its_python_uses_are_listed(studio, root):
    settings = root / "wirework.toml"
    settings.write_text(settings.read_text() + "\n[events]\ndismissed = {} # go home\n")
    hands, before = studio(root / PACE), files_of(root)
    choose(hands, "Rename Event…")
    assert give_name(hands, "relieved", "dismissed") == ""
    assert changed(before, root) == [GUARD, "wirework.toml"]
    assert "relieved = {} # go home" in settings.read_text()
    assert hands.document.path == root / GUARD  # so that undo finds the step

    notice = hands.window.refactoring.notice
    assert notice.isVisible() and len(notice.places) == 1
    click_place(hands, 0)
    script = hands.window.tabs.currentWidget().focusWidget() or hands.window.focusWidget()
    assert script.textCursor().block().text().strip() == 'guard.send("dismissed")'

    hands.window.tabs.open(root / GUARD)
    hands.press("Ctrl+Z")
    assert files_of(root) == before and not notice.isVisible()


@pytest.mark.parametrize(
    ("old", "typed", "new", "user"),
    [
        (PACE, "gaits/gait", "graphs/gaits/gait.graph.toml", GUARD),
        ("scenes/yard.scene.toml", "court", "scenes/court.scene.toml", "wirework.toml"),
    ],
)
def test_a_file_moves_with_its_tab_and_moves_back(studio, root, old, typed, new, user):
    hands, before = studio(root / old), files_of(root)
    choose(hands, "Rename Graph File…")
    assert give_name(hands, typed) == ""
    assert changed(before, root) == sorted([old, new, user]) and hands.document.path == root / new
    assert hands.window.project.problems() == [] and load_game(root).graphs
    after = files_of(root)
    hands.press("Ctrl+Z")
    assert files_of(root) == before and hands.document.path == root / old
    hands.press("Ctrl+Shift+Z")
    assert files_of(root) == after and not hands.document.modified


def test_a_file_that_has_taken_the_old_name_is_not_overwritten(studio, root):
    hands = studio(root / PACE)
    choose(hands, "Rename Graph File…")
    give_name(hands, "gait")
    (root / PACE).write_text('format = 1\nkind = "function"\n')
    before = files_of(root)
    hands.press("Ctrl+Z")
    assert files_of(root) == before
    assert "in the way" in hands.window.refactoring.notice.places[0].message


def test_edit_two_documents_then_undo_changes_only_the_one_in_front(studio, root):
    hands = studio(root / PACE)
    nudge(hands, "share")
    pace, edited = hands.document, hands.document.text
    hands.window.tabs.open(root / GUARD)
    nudge(hands, "pause")
    hands.press("Ctrl+Z")
    assert not hands.document.modified and pace.text == edited


def test_a_later_edit_of_another_file_blocks_the_undo_until_it_is_undone(studio, root):
    hands, before = studio(root / PACE), files_of(root)
    rename_stamina(hands)
    renamed = files_of(root)
    hands.window.tabs.open(root / GUARD)
    nudge(hands, "pause")
    hands.window.tabs.open(root / PACE)
    hands.press("Ctrl+Z")
    notice = hands.window.refactoring.notice
    assert "Can't undo" in notice.title.text() and "edited since" in notice.places[0].message
    assert files_of(root) == renamed and "energy" in hands.document.graph.inputs
    click_place(hands, 0)
    assert hands.document.path == root / GUARD
    hands.press("Ctrl+Z", "Ctrl+Z")
    assert files_of(root) == before and not hands.window.project.unsaved_texts()


def test_a_closed_file_that_was_changed_outside_blocks_the_undo(studio, root):
    hands = studio(root / PACE)
    rename_stamina(hands)
    with (root / GUARD).open("ab") as file:
        file.write(b"# from a text editor\r\n")
    before = files_of(root)
    hands.press("Ctrl+Z")
    assert files_of(root) == before and hands.window.refactoring.notice.isVisible()


def test_a_new_use_of_the_new_name_blocks_the_undo(studio, root):
    hands = studio(root / PACE)
    rename_stamina(hands)
    other = root / "graphs/other.graph.toml"
    other.write_text(f'format = 1\nkind = "function"\n[nodes.p]\ntype = "{PACE}"\nenergy = 1.0\n')
    hands.press("Ctrl+Z")
    assert [each.path for each in hands.window.refactoring.notice.places] == [other]
    assert "energy" in GraphFile.read(root / PACE).inputs


def test_edits_that_were_discarded_block_nothing(studio, root):
    hands, before = studio(root / PACE), files_of(root)
    rename_stamina(hands)
    hands.window.tabs.open(root / GUARD)
    nudge(hands, "pause")
    hands.answer("Discard")
    hands.press("Ctrl+W")
    hands.window.project.history.undo(hands.document)
    assert files_of(root) == before


def test_unsaved_edits_are_saved_with_the_step_and_unsaved_again_by_its_undo(studio, root):
    hands, before = studio(root / PACE), files_of(root)
    nudge(hands, "share")
    edited = hands.document.text
    rename_stamina(hands)
    assert not hands.document.modified
    hands.press("Ctrl+Z")
    assert files_of(root) == before and hands.document.text == edited and hands.document.modified


def test_undo_keeps_the_once_unsaved_edits_of_a_graph_that_has_been_closed(studio, root):
    hands = studio(root / PACE)
    nudge(hands, "share")
    edited = hands.document.content
    rename_stamina(hands)
    hands.press("Ctrl+W")
    hands.window.tabs.open(root / GUARD)
    hands.press("Ctrl+Z")
    assert (root / PACE).read_bytes() == edited


@pytest.mark.parametrize("room", range(2))  # one write for each of the two files
def test_a_full_disk_changes_nothing(studio, root, monkeypatch, room):
    hands, before, writes = studio(root / PACE), files_of(root), iter(range(room))

    def fsync(_):
        if next(writes, None) is None:
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", fsync)
    assert "nothing was changed: No space" in rename_stamina(hands)
    assert files_of(root) == before and hands.document.undo_label is None


def test_an_undo_that_cannot_be_written_can_be_tried_again(studio, root, monkeypatch):
    hands, before, access = studio(root / PACE), files_of(root), os.access
    rename_stamina(hands)
    renamed = files_of(root)
    with monkeypatch.context() as patch:
        patch.setattr(os, "access", lambda at, mode: at != root / GUARD and access(at, mode))
        hands.press("Ctrl+Z")
    assert files_of(root) == renamed and "read-only" in hands.window.refactoring.notice.text.text()
    hands.press("Ctrl+Z")
    assert files_of(root) == before


def test_the_running_game_takes_up_a_rename_and_its_undo(studio, root, qtbot):
    hands, faults = studio(root / GUARD), []
    player = hands.window.playing.player
    player.faulted.connect(faults.append)

    def until_it_runs(source):
        return qtbot.waitSignal(
            player.traced, timeout=60_000, check_params_cb=lambda t: source in t
        )

    with until_it_runs(GUARD):
        hands.press("F5")
    with until_it_runs("graphs/sentry.graph.toml"):
        choose(hands, "Rename Graph File…")
        give_name(hands, "sentry")
    with until_it_runs(GUARD):
        hands.press("Ctrl+Z")
    assert player.state == "playing" and faults == []


def test_the_prompt_is_ready_for_a_name_and_undo_takes_the_card_away(studio, root):
    hands = studio(root / GUARD)
    choose(hands, "Rename Event…")
    prompt = prompt_of(hands)
    assert prompt.focusWidget() is prompt.name
    assert give_name(hands, "relieved", "dismissed") == ""
    assert hands.window.refactoring.notice.isVisible()
    hands.press("Ctrl+Z")
    assert not hands.window.refactoring.notice.isVisible()


def test_a_fault_of_the_project_as_a_whole_is_a_problem(studio, root):
    hands = studio(root / "graphs/dusk.graph.toml")
    hands.editor.apply("Require", lambda c: c.edit.unset(("inputs", "exposure", "default")))
    (fault,) = hands.window.project.problems()
    assert fault.path.name == "wirework.toml" and "needs defaults" in fault.message
