import numpy as np
import pytest

from wirework.studio.editors.scene import stock_marks  # noqa: F401
from wirework.studio.editors.scene.eye import Eye
from wirework.studio.editors.scene.marks import Subject, marked


def test_a_sounds_range_is_in_metres_and_its_cone_opens_along_its_direction(bench):
    hum = {"type": "scene.sound", "near": 1, "range": 9, "direction": [1, 0, 0]}
    hum |= {"cone_inner": 40, "cone_outer": 120}
    scene = bench(owner={"scale": [2, 2, 2], "children": ["hum"]}, hum=hum).scene
    (near, reach, *cones), grips = marked(Subject(scene.ports("hum"), scene.matrix("hum"), True))
    for lines, radius in ((near, 1), (reach, 9)):
        assert np.linalg.norm(lines.segments, axis=2) == pytest.approx(radius)
    for lines, across in zip(cones, (40, 120), strict=True):
        rim = lines.segments[:, 1]
        cosines = rim[:, 0] / np.linalg.norm(rim, axis=1)
        assert 2 * np.degrees(np.arccos(cosines)) == pytest.approx(across)
    eye, grip = Eye().from_side("Top"), next(each for each in grips if each.port == "cone_outer")
    start, end = (tuple(eye.project(each)) for each in (grip.place, np.array([1.0, 0, 1])))
    assert grip.pulled(eye, start, end, 0) == {"cone_outer": 90}
