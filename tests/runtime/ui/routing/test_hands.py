import pytest

from support.graphs import through_json
from support.menus import in_menu, playing
from wirework.nodes.library.ui.button import Button
from wirework.nodes.library.ui.label import Label
from wirework.nodes.library.ui.scroll import Scroll


def test_what_the_hands_do_is_signals_that_repeat_it():
    game, other, taken = in_menu(), in_menu(), []
    step = game.step
    game.step = lambda: (step(), taken.append(game.input.taken))
    game.ui.check("Music", False)
    game.ui.slide("loudness", 0.52)
    game.ui.choose("quality", "Medium")
    game.ui.type("name", "Zoë {0}")
    game.ui.choose("slots", "Valley")
    game.ui.click("Row 11")
    read = [game.ui.read(name) for name in ("music", "loudness", "quality", "name", "slots")]
    assert read == [False, 0.52, "medium", "Zoë {0}", "Valley"]
    assert game.ui.focused == "row_11"
    for signals in taken:
        other.input.feed(signals)
        other.step()
    assert through_json(other.snapshot()) == through_json(game.snapshot())


def test_they_scroll_both_ways_through_areas_within_areas_to_a_label_in_a_button():
    game = in_menu()
    area, wide = game.ui.find("area"), {"width": 150}
    row = [Button(f"b{n}", [Label(f"l{n}", text=f"Item {n}")], wide) for n in range(6)]
    area.set_children([*area.children, Scroll("strip", row, {"direction": "row", "height": 90})])
    game.ui.click("Item 4")
    assert game.ui.focused == "b4"


@pytest.mark.parametrize(
    ("use", "fault"),
    [
        (lambda ui: ui.click("Resum"), "no widget 'Resum'. Did you mean .*\n  menu shows checkbox"),
        (lambda ui: ui.click("Continue"), "button 'locked' .* it is disabled"),
        (lambda ui: ui.click("yes"), "it is in dialog 'ask', which is hidden"),
        (lambda ui: ui.read("question"), "it is in dialog 'ask', which is hidden"),
        (lambda ui: ui.click("map"), "the modal screen menu is in the way"),
        (lambda ui: [ui.click("quit"), ui.click("quit")], "dialog 'ask' in menu is in the way"),
        (lambda ui: [ui.back(), ui.click("score")], "it takes no input"),
        (lambda ui: ui.click("Quit", within="hud"), "no widget 'Quit' within 'hud'"),
        (lambda ui: ui.slide("loudness", 2), "has no 2: it goes from 0 to 1"),
        (lambda ui: ui.choose("quality", "ultra"), "its options are 'low', 'medium', 'high'"),
        (lambda ui: ui.choose("slots", "Cave"), "its rows are 'Keep', 'Valley'"),
        (lambda ui: ui.type("quit", "x"), "is nothing to type in"),
    ],
)
def test_they_say_why_a_widget_cannot_be_used(use, fault):
    with pytest.raises((LookupError, TypeError, ValueError), match=fault):
        use(in_menu().ui)


def test_they_name_what_covers_a_widget_and_the_several_that_a_text_fits():
    game = playing()
    tools = game.ui.find("tools")
    lid = Button("lid", text="Map", style={"position": "absolute", "left": 0, "right": 0})
    tools.set_children([*tools.children, lid])
    with pytest.raises(LookupError, match=r"button 'lid' .* in hud is in the way"):
        game.ui.click("map")
    with pytest.raises(LookupError, match=r"could be button 'map' .* button 'lid'"):
        game.ui.click("Map")
    assert game.ui.shows("Map") and not game.ui.shows("Quit")
