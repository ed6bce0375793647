"""What a lightmap's file keeps, and how a bad one is refused."""

import numpy as np
import pytest

from wirework.runtime.assets import AssetError
from wirework.runtime.baked.files import baked_bytes
from wirework.runtime.baked.lightmaps import Layout, Lightmap, Mapped, lightmap_bytes, read_lightmap
from wirework.runtime.world import Light

RANDOM = np.random.default_rng(1)
UVS = RANDOM.random((2, 5, 3, 2), np.float32), np.zeros((0, 0, 3, 2), np.float32)
LIGHTMAP = Lightmap(
    np.exp(RANDOM.uniform(-8, 10, (6, 7, 3))).astype(np.float32),
    (Layout(UVS, "abc", np.ones((2, 3), np.float32)),),
    (Mapped("hall/стена", np.diag([1, 2, 3, 1]), 0, (0.5, 0.25), (0.125, 0.75)),),
    ((Light("spot", (1, 0.5, 0), 3), np.eye(4)),),
)
WHOLE = lightmap_bytes(LIGHTMAP)


def test_it_comes_back_within_its_stated_error_and_saves_as_the_same_bytes(tmp_path):
    (path := tmp_path / "a.lightmap").write_bytes(WHOLE)
    read = read_lightmap(path)
    np.testing.assert_allclose(read.pixels, LIGHTMAP.pixels, rtol=0.0045)
    np.testing.assert_allclose(read.layouts[0].uvs[0], UVS[0], atol=1e-5)
    (mapped,) = read.objects
    assert (mapped.path, mapped.scale, mapped.offset) == ("hall/стена", (0.5, 0.25), (0.125, 0.75))
    assert read.lights[0][0] == LIGHTMAP.lights[0][0]
    assert lightmap_bytes(read) == WHOLE


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (None, "no such file"),
        (b"", "damaged"),
        (WHOLE[:-40], "damaged"),
        (WHOLE[:400] + bytes(30) + WHOLE[430:], "damaged"),
        (baked_bytes("lightmap", 1, {}, {}), "damaged"),
        (baked_bytes("lightmap", 2, {}, {}), "a later Wirework"),
        (baked_bytes("probe grid", 1, {}, {}), "holds a probe grid"),
    ],
    ids=range(7),
)
def test_a_bad_file_is_refused_by_its_name_and_cause(tmp_path, data, cause):
    if data is not None:
        (tmp_path / "a.lightmap").write_bytes(data)
    with pytest.raises(AssetError, match=rf"a\.lightmap: .*{cause}"):
        read_lightmap(tmp_path / "a.lightmap")
