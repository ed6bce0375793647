import numpy as np

from wirework.runtime.packs.grids import coded, restored


def test_stored_planes_mean_what_they_did():
    # By column, the changes 1, 200 and -3, 0, with their signs in the lowest bit.
    planes = np.array([[2, 144, 5, 0], [0, 1, 0, 0]], np.uint8)
    assert restored(planes, [2, 2], 4.0).tolist() == [[0.25, -0.75], [50.25, -0.75]]
    behind = np.array([[3, 2, 2, 3, 4, 2]], np.uint8)
    assert restored(behind, [2, 3], None).tolist() == [[0, 1, 2], [2, 1, 3]]


def test_only_what_comes_back_exactly_is_coded():
    walk = np.random.default_rng(0).integers(-5, 6, (500, 3)).cumsum(axis=0).astype(np.float32)
    for values in (walk / 1024, walk / np.float32(127)):
        planes, layout = coded(values)
        assert restored(planes, [500, 3], layout["divisor"]).tobytes() == values.tobytes()
        for odd in (np.float32(1e-9), np.nan, -0.0):
            spoiled = values.copy()
            spoiled[7, 1] = odd
            assert coded(spoiled) is None
