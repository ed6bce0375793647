import pytest

from support.workbench_hands import click_item
from wirework.studio.finding import matches
from wirework.studio.going import path_in_front

CHART = """
kind = "statechart"
doc = "A Wächter."
[variables]
health = 100.0
[events]
alarm = {}
[nodes.calm]
type = "chart.state"
doc = "Says \\"halt\\"."
transitions = [{ on = "saw_player", if = "health < 25", after = 7.5, to = "calm" }]
[layout]
calm = [4242, 0]
"note/1" = { text = "Ask about this", at = [0, 0], size = [90, 90] }
"""


@pytest.mark.parametrize(
    ("query", "boxes"),
    [
        ("CALM", {"calm"}),
        ("chart.state", {"calm"}),
        ("7.5", {"calm"}),
        ("health < 25", {"calm"}),
        ("health", {"calm", "variables"}),
        ("saw_player", {"calm"}),
        ("alarm", {""}),
        ('says "halt"', {"calm"}),
        ("wÄchter", {""}),
        ("ask about", {"note/1"}),
        ("4242", set()),
        (".*", set()),
    ],
)
def test_it_finds_names_types_values_expressions_events_and_docs(write, query, boxes):
    assert {match.box for match in matches(query, [write("a.graph.toml", CHART)], {})} == boxes


def test_broken_toml_is_searched_by_line_and_binary_files_are_skipped(write, tmp_path):
    (tmp_path / "binary.py").write_bytes(b"\xff\xfe\xfa needle")
    (script := tmp_path / "a.py").write_bytes(b"\xef\xbb\xbf# \x0c\r\n\r\nneedle = 1\r\n")
    paths = [write("b.graph.toml", "needle = "), tmp_path / "binary.py", tmp_path / "no.py", script]
    assert [(m.text, m.line) for m in matches("needle", paths, {})] == [
        ("needle =", 1),
        ("needle = 1", 3),
    ]


def search(hands, qtbot, keys, text):
    hands.press(keys)
    hands.type(text)
    qtbot.waitUntil(lambda: bool(hands.window.finder.found))
    return hands.window.finder


def test_a_click_goes_to_a_node_in_a_closed_graph(studio, example, qtbot):
    hands = studio(root := example("watch"))
    finder = search(hands, qtbot, "Ctrl+Shift+F", "freshness")
    click_item(finder.results, finder.items[0])
    assert hands.document.path == root / "graphs/pace.graph.toml"
    assert hands.canvas.selection() == ["freshness"]


def test_unsaved_text_is_found_in_graphs_and_scripts(studio, example, qtbot):
    hands = studio(root := example("watch"))
    guard = hands.editor
    guard.apply("Doc", lambda changes: changes.edit.set(("nodes", "pause", "doc"), "zebra"))
    hands.window.tabs.open_script(script := root / "nodes/walking.py", 3)
    hands.type("# zebra")
    finder = search(hands, qtbot, "Ctrl+Shift+F", "zebra")
    assert [(m.box, m.line) for m in finder.found] == [("pause", None), ("", 3)]
    hands.press("Return")
    assert (hands.editor, guard.canvas.selection()) == (guard, ["pause"])
    hands.press("Return")
    assert path_in_front(hands.window.tabs) == script
    hands.press("Escape")
    assert hands.window.focusWidget().textCursor().blockNumber() + 1 == 3


def test_find_keeps_to_the_file_in_front(studio, example, qtbot):
    hands = studio(example("watch"))
    finder = search(hands, qtbot, "Ctrl+F", "stamina")
    assert {match.path for match in finder.found} == {hands.document.path}
    hands.press("Ctrl+Shift+F")
    assert len({match.path for match in finder.found}) == 2
