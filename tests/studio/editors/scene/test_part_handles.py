import numpy as np
import pytest

from wirework.studio.editors.scene import stock_marks  # noqa: F401
from wirework.studio.editors.scene.eye import Eye
from wirework.studio.editors.scene.marks import Subject, marked
from wirework.studio.editors.terrain import land_marks  # noqa: F401

EYE = Eye().from_side("Front")


@pytest.mark.parametrize(
    ("part", "grip", "expected"),
    [
        ({"type": "scene.character"}, (0, 3.6, 0), {"height": 2.3}),
        ({"type": "scene.point_mass", "radius": 0.5}, (0, 0.5, 0), {"radius": 1.5}),  # unscaled
        ({"type": "scene.joint", "kind": "rope", "length": 1}, (0, 2, 0), {"length": 1.5}),
        ({"type": "scene.point_masses"}, (0, 2, 0), {"size": [2, 3, 2]}),
    ],
)
def test_a_grip_under_a_doubled_object_lies_on_its_outline_and_is_raised_by_a_metre(
    bench, part, grip, expected
):
    scene = bench(owner={"scale": [2, 2, 2], "children": ["part"]}, part=part).scene
    lines, grips = marked(Subject(scene.ports("part"), scene.matrix("part"), True))
    assert max(each.segments[..., 1].max() for each in lines) == pytest.approx(grip[1])
    (held,) = (each for each in grips if np.allclose(each.place, grip))
    start, end = (tuple(EYE.project(held.place + up)) for up in (0, np.array([0, 1, 0])))
    assert held.pulled(EYE, start, end, 0) == expected


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ({}, [[0, 1, -10], [0, 0, 10]]),
        ({"points": [[0, 0, -10], [0.12345, 0, 0]]}, [[0, 1, -10], [0.12345, 0, 0]]),
    ],
)
def test_a_rivers_point_is_dragged_alone(bench, keys, expected):
    made = bench(river={"type": "scene.river", "position": [1, 0, 0]} | keys)
    _, (held, _) = marked(Subject(made.scene.ports("river"), made.scene.matrix("river"), True))
    assert held.place == pytest.approx((1, 0, -10))
    start, end = (tuple(EYE.project(held.place + up)) for up in (0, np.array([0, 1, 0])))
    assert held.pulled(EYE, start, start, 0) == {}
    made.apply(lambda changes: changes.write({"river": held.pulled(EYE, start, end, 0)}))
    assert f"points = {expected}" in made.document.text
