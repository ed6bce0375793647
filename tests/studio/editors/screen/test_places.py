from pathlib import Path

import pytest

from wirework.graphs import GraphFile
from wirework.studio.editors.screen.places import Place, Places
from wirework.studio.editors.screen.sizing import moved, resized

ALL = 0, 0, 1000, 1000
GRAPH = GraphFile(
    Path("a.graph.toml"),
    """
    format = 1
    nodes.root = { type = "ui.panel", children = ["a", "hidden", "b", "c"] }
    nodes.a.type = "ui.panel"
    nodes.hidden.type = "ui.label"
    nodes.b.type = "ui.label"
    nodes.c.type = "ui.label"
    """,
)


def places(direction="row", **own):
    told = {"root": Place(ALL, ALL, ALL, direction, holds=True)}
    return Places(GRAPH, told | own)


def box(x, y, **more):
    edges = x, y, x + 100, y + 100
    return Place(edges, edges, ALL, **more)


@pytest.mark.parametrize(
    ("direction", "corners", "point", "before", "line"),
    [
        ("row", [(0, 0), (120, 0), (240, 0)], (130, 50), "b", (110, 0, 110, 100)),
        ("row_reverse", [(240, 0), (120, 0), (0, 0)], (130, 50), "c", (110, 0, 110, 100)),
        ("column", [(0, 0), (0, 120), (0, 240)], (50, 900), "", (0, 343, 100, 343)),
        ("row", [(0, 0), (120, 0), (0, 120)], (10, 150), "c", (-3, 120, -3, 220)),  # wrapped
    ],
)
def test_the_mark_follows_the_flow(direction, corners, point, before, line):
    boxes = {name: box(*corner) for name, corner in zip("abc", corners, strict=True)}
    assert places(direction, **boxes).slot_at(point, 5) == ("root", before, line)


def test_a_drop_goes_into_a_box_unless_it_is_at_its_rim_or_is_that_box():
    found = places(a=box(0, 0, holds=True), b=box(120, 0))
    assert found.slot_at((50, 50), 5).parent == "a"
    assert found.slot_at((98, 50), 5)[:2] == ("root", "hidden")
    assert found.slot_at((50, 50), 5, ["a"]).parent == "root"


@pytest.mark.parametrize(
    ("insets", "handle", "keys"),
    [
        ([200, None, None, None], (-1, 0), {"left": 230, "width": 70}),
        ([200, None, None, None], (1, 0), {"width": 130}),
        ([None, None, 700, None], (-1, 0), {"width": 70}),
        ([None, None, 700, None], (1, 0), {"right": 670, "width": 130}),
        ([200, None, 700, None], (1, 0), {"right": 670}),
        ([None] * 4, (1, 0), {"left": 200, "width": 130}),
        (["20%", None, None, None], None, {"left": "23%"}),
    ],
)
def test_only_the_dragged_edge_moves(insets, handle, keys):
    found = places(a=box(200, 0, is_absolute=True, insets=insets, natural=(200, 0, 700, 900)))
    made = resized(found, "a", handle, (30, 0)) if handle else moved(found, ["a"], (30, 0))
    assert made == {"a": keys}
