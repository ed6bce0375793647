"""The UV view, worked with the mouse, against the UVs that the node then gives."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from wirework.compiler.baking import bake, value_of
from wirework.nodes import Vec2
from wirework.nodes.baking.geometry.islands import IslandMove
from wirework.runtime.assets import load_model
from wirework.runtime.assets.model import Material, Mesh, Model, Part
from wirework.studio.editors.bake.looking import Looking
from wirework.studio.editors.bake.node_values import NodeValues
from wirework.studio.editors.islands.sheet import Sheet
from wirework.studio.editors.islands.survey import surveyed

LEFT, HELD = Qt.MouseButton.LeftButton, Qt.KeyboardModifier

# Two squares of side 0.25. An OBJ's V runs up, so their middles are at A and B.
A, B = (0.25, 0.25), (0.75, 0.25)
TILES = """
v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nv 3 0 0\nv 4 0 0\nv 4 1 0\nv 3 1 0
vt .125 .625\nvt .375 .625\nvt .375 .875\nvt .125 .875
vt .625 .625\nvt .875 .625\nvt .875 .875\nvt .625 .875
f 1/1 2/2 3/3 4/4\nf 5/5 6/6 7/7 8/8
"""
GRAPH = """format = 1
kind = "bake"

[nodes.load]
type = "bake.load_model"
file = "tiles.obj"

[nodes.save]
type = "bake.save_model"
model = { from = "tidy" }
file = "baked/tiles.glb"

[nodes.tidy]
type = "bake.move_islands"   # by eye
model = { from = "load" }
"""


@pytest.fixture
def open_view(studio, write, qtbot, monkeypatch):
    monkeypatch.setattr(Looking, "_send", lambda _: None)  # which costs a process
    write("wirework.toml", 'format = 1\nname = "tiles"\n')
    write("tiles.obj", TILES)

    def open_view(more=""):
        hands = studio(write("tiles.graph.toml", GRAPH + more))
        hands.editor.go_to("tidy")
        tools = hands.window.tools.panel.node_tools
        qtbot.waitUntil(lambda: bool(tools) and tools["bake.move_islands"].view.sheet is not None)
        return hands, tools["bake.move_islands"]

    return open_view


@pytest.fixture
def in_process(monkeypatch):
    def ask(self, graph, node, digest, *arguments):
        self.answered.emit(digest(value_of(graph, node), *arguments))

    monkeypatch.setattr(NodeValues, "ask", ask)


def at(view, uv):
    return QPointF(*view.place_of(np.array(uv))).toPoint()


def drag(view, start, end, held=HELD.NoModifier, button=LEFT):
    QTest.mousePress(view, button, held, at(view, start))
    end = at(view, end)
    QTest.mouseMove(view, end)
    QTest.mouseRelease(view, button, held, end)


def corners(model):
    """The UVs of the first square and of the second, in the order of their positions."""
    mesh = model.parts[0].mesh
    return mesh.uvs[0][np.unique(mesh.positions, axis=0, return_index=True)[1]].reshape(2, 4, 2)


def test_a_drag_moves_the_baked_uvs_by_as_much_and_undo_gives_back_the_bytes(open_view):
    hands, panel = open_view()
    view, document, root = panel.view, hands.document, hands.window.project.root
    original, before = document.content, corners(load_model(root / "tiles.obj"))
    survey = view.sheet.survey
    drag(view, A, (0.35, 0.6))
    pixel = 1 / np.ptp(view.place_of(np.eye(2))[:, 0])
    assert view.sheet.bounds(view.chosen).mean(axis=0) == pytest.approx((0.35, 0.6), abs=2 * pixel)
    assert view.sheet.survey is survey  # and so nothing was baked
    assert (document.depth, document.undo_label) == (1, "Move Islands")
    document.save()
    (baked,) = bake(document.path)
    shifts = corners(load_model(baked)) - before
    assert np.abs(shifts[0] - (0.1, 0.35)).max() < 2 * pixel
    assert not shifts[1].any()
    hands.press("Ctrl+Z")
    assert document.content == original
    assert view.sheet.bounds(view.chosen).mean(axis=0) == pytest.approx(A)


def test_turns_scales_and_flips_fold_into_each_islands_own_entry(open_view, in_process):
    hands, panel = open_view(
        'moves = [\n  { island = "+z (0.51, 0.5, 0)", turn = 30, scale = 1 },  # drifted\n'
        '  { island = "gone", turn = 5 },\n]\n'
    )
    view, document = panel.view, hands.document

    def given():
        return corners(value_of(document.path, "tidy", text=document.text))

    before, centre = given(), view.sheet.bounds(view.sheet.shown).mean(axis=0)
    drag(view, (0.02, 0.02), (0.98, 0.5))
    assert view.chosen.all()
    hands.press("E")
    drag(view, B, centre - (0, 0.3), HELD.ControlModifier)  # from the right to the top
    turned = (before - centre) @ [[0, -1], [1, 0]]
    assert np.abs(given() - centre - turned).max() < 1e-5
    hands.press("U", "R")
    held = given()[1].mean(axis=0)
    drag(view, held, (held + centre) / 2, HELD.ControlModifier)
    assert np.abs(given() - centre - turned * (-0.5, 0.5)).max() < 1e-5
    assert np.sort(view.sheet.points, 0) == pytest.approx(
        np.sort(given().reshape(8, 2), 0), abs=1e-5
    )
    assert (document.depth, len(hands.keys_of("tidy")["moves"])) == (3, 3)
    assert "# drifted" in document.text
    hands.press("Del")
    assert hands.keys_of("tidy")["moves"] == [{"island": "gone", "turn": 5}]
    assert "1 listed but gone" in panel.status.text()

    original = document.content
    hands.press("W")
    QTest.mousePress(view, LEFT, HELD.NoModifier, at(view, A))
    QTest.mouseMove(view, at(view, B))
    assert view.gesture
    hands.press("Escape")
    QTest.mouseRelease(view, LEFT, HELD.NoModifier, at(view, B))
    assert document.content == original

    QTest.mouseClick(view, LEFT, HELD.NoModifier, at(view, A))
    drag(view, A, (0.9375, 0.25), HELD.ControlModifier)
    assert "2 overlapping, 1 outside the square" in panel.status.text()
    picture = view.grab().toImage()
    shared, alone = (picture.pixelColor(at(view, (u, 0.2))) for u in (0.86, 0.68))
    assert shared.red() > 1.5 * shared.blue()
    assert alone.red() <= alone.blue()

    place, turn = QPointF(at(view, B)), QPoint(0, 360)
    nothing, phase = Qt.MouseButton.NoButton, Qt.ScrollPhase.NoScrollPhase
    side = np.ptp(view.place_of(np.eye(2)), axis=0)
    wheel = QWheelEvent(place, place, QPoint(), turn, nothing, HELD.NoModifier, phase, False)
    QApplication.sendEvent(view, wheel)
    assert np.ptp(view.place_of(np.eye(2)), axis=0) == pytest.approx(side / 0.8**3)
    assert view.place_of(np.array(B)) == pytest.approx(place.toTuple(), abs=1)
    there = at(view, (0.6, 0.3))
    drag(view, B, (0.6, 0.3), button=Qt.MouseButton.MiddleButton)
    assert (at(view, B) - there).manhattanLength() <= 2

    for typed, message in (("turn = nan", "isn't finite"), ("trun = 5", "Did you mean 'turn'")):
        document.replace_text(original.decode().replace("turn = 5", typed), "Edit")
        hands.window.project.recompile()
        assert view.sheet is None
        assert message in panel.status.text()


def sheet_of(uvs, triangles, *moves):
    uvs = np.array(uvs, np.float32)
    positions = np.column_stack([uvs, np.arange(len(uvs))]).astype(np.float32)
    part = Part(
        Mesh(np.array(triangles, np.uint32), positions, positions, uvs={0: uvs}), Material()
    )
    survey = surveyed(Model((part,)), 0)
    moves = [IslandMove(survey.islands[0].name, **move) for move in moves]
    return Sheet(survey, moves, None)


SQUARE = [(0, 0), (1, 0), (1, 1), (0, 1)]


@pytest.mark.parametrize(
    ("uvs", "triangles", "overlaps"),
    [
        (SQUARE, [(0, 1, 2), (0, 2, 3)], False),
        (SQUARE, [(0, 1, 2), (2, 1, 0)], False),  # one face, with both its sides
        (SQUARE, [(0, 1, 2), (1, 0, 3)], True),  # folded over
        (SQUARE * 2, [(0, 1, 2), (4, 6, 7)], False),  # two islands that only touch
        (SQUARE * 2, [(0, 1, 2), (6, 5, 4)], True),  # one is mirrored
    ],
)
def test_what_overlaps(uvs, triangles, overlaps):
    sheet = sheet_of(uvs, triangles)
    assert sheet.overlapping.all() == sheet.overlapping.any() == overlaps
    assert not sheet.outside(sheet.points).any()


def test_a_mirrored_island_covers_its_area_and_can_be_picked():
    sheet = sheet_of(SQUARE[:3], [(0, 1, 2)], {"scale": Vec2(-0.5, 0.5), "turn": 20})
    counts = sheet.crossings(sheet.points * 200, 200, 200).counts()
    assert counts.mean() == pytest.approx(0.5 * 0.5**2, rel=0.01)
    assert sheet.under(sheet.points.mean(axis=0), 0).all()
    assert not sheet.under(np.array([0.9, 0.9]), 0.01).any()
