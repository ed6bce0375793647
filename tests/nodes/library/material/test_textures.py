import numpy as np
import pytest
from numpy.testing import assert_allclose

from support import passes
from support.material_probes import Probe, U, V, vectors
from support.model_files import png
from support.pictures import linear
from wirework.runtime.render import Renderer, gl_device

PIXELS = np.random.default_rng(1).integers(0, 256, (8, 8, 4), np.uint8)
TEXELS = PIXELS[..., :3] / 255
WRAPS = {
    "repeat": lambda i, n: i % n,
    "clamp": lambda i, n: np.clip(i, 0, n - 1),
    "mirror": lambda i, n: n - 0.5 - abs(i % (2 * n) - n + 0.5),
}
# At a scale of 5 a pixel spans 2.5 texels, which is between the second mipmap and the third.
FILTERS = {
    "nearest": ("nearest", {0: 1}),
    "linear": ("linear", {0: 1}),
    "nearest_mipmap": ("nearest", {1: 1}),
    "bilinear": ("linear", {1: 1}),
    "nearest_trilinear": ("nearest", {1: 0.68, 2: 0.32}),
    "trilinear": ("linear", {1: 0.68, 2: 0.32}),
}
TURN = np.radians(30)
ACROSS, DOWN = 2 * (U - 0.5), 3 * (V - 0.25)
COORDINATES = {
    "moved": (
        np.cos(TURN) * ACROSS + np.sin(TURN) * DOWN + 0.5 + 0.1,
        np.cos(TURN) * DOWN - np.sin(TURN) * ACROSS + 0.25 + 0.2,
    ),
    "slid": (U - 0.2, V + 0.6),
    "polar": (np.arctan2(U - 0.5, 0.5 - V) / (2 * np.pi) % 1, 2 * np.hypot(U - 0.5, V - 0.5)),
    "frame": ((U + 1) / 3, (V + 1) / 2),  # the 11th of 6 frames is the fifth
}


def sampled(image, u, v, how="linear", wraps=("repeat", "repeat")):
    """By section 3.8.11 of OpenGL 3.3."""
    side = len(image)

    def texel(x, y):
        x, y = (
            WRAPS[wrap](np.floor(at), side).astype(int)
            for wrap, at in zip(wraps, (x, y), strict=True)
        )
        return image[y, x]

    if how == "nearest":
        return texel(u * side, v * side)
    x, y = u * side - 0.5, v * side - 0.5
    a, b = (x % 1)[..., None], (y % 1)[..., None]
    upper, lower = ((1 - a) * texel(x, row) + a * texel(x + 1, row) for row in (y, y + 1))
    return (1 - b) * upper + b * lower


def mipmap(level):
    return TEXELS.reshape(8 >> level, 1 << level, 8 >> level, 1 << level, 3).mean(axis=(1, 3))


def rgb(name):
    return f"vec3({name}__r, {name}__color.g, {name}__b)"


@pytest.fixture(scope="module")
def probe(tmp_path_factory):
    folder = tmp_path_factory.mktemp("textures")
    (folder / "a.png").write_bytes(png(PIXELS))

    def texture(uv, **how):
        return "material.texture", {"image": {"path": "a.png", "content": "data"} | how, "uv": uv}

    reads = {name: texture("<wide", filter=name) for name in FILTERS}
    reads["clamped"] = texture("<wide", filter="linear", wrap="clamp", wrap_v="mirror")
    reads["mirrored"] = texture("<wide", filter="linear", wrap="mirror", wrap_v="clamp")
    reads["bordered"] = texture("<wide", filter="nearest", wrap="border", wrap_v="repeat")
    reads["slanted"] = texture("<squeezed", filter="anisotropic")
    reads["smeared"] = texture("<squeezed", filter="trilinear")
    reads["decoded"] = texture("<wide", filter="nearest", content="color")
    reads["blurred"] = "material.texture_level", texture("<wide")[1] | {"level": 2.0}
    moves = {"scale": [2, 3], "rotation": 30.0, "offset": [0.1, 0.2], "pivot": [0.5, 0.25]}
    return Probe(
        folder,
        [*map(rgb, reads), "vec3(decoded__a)", *(f"vec3({n}.x, {n}.y, 0)" for n in COORDINATES)],
        **reads,
        wide=("material.uv_transform", {"scale": [5, 5], "offset": [-2.01, -2.01]}),
        squeezed=("material.uv_transform", {"scale": [1, 16]}),
        moved=("material.uv_transform", moves),
        slid=("material.uv_scroll", {"speed": [0.1, -0.3]}),
        polar=("material.uv_polar", {}),
        frame=("material.flipbook", {"columns": 3, "rows": 2, "rate": 5.2}),
    )


WIDE = 5 * U - 2.01, 5 * V - 2.01


@pytest.mark.parametrize("name", FILTERS)
def test_filters(probe, name):
    how, shares = FILTERS[name]
    expected = sum(share * sampled(mipmap(level), *WIDE, how) for level, share in shares.items())
    # A driver may approximate the share of each mipmap.
    assert_allclose(probe(rgb(name)), expected, atol=0.01 if len(shares) == 1 else 0.035)


def test_each_direction_wraps_in_its_own_way(probe):
    for name, wraps in (("clamped", ("clamp", "mirror")), ("mirrored", ("mirror", "clamp"))):
        assert_allclose(probe(rgb(name)), sampled(TEXELS, *WIDE, wraps=wraps), atol=0.01)


def test_beyond_a_border_it_is_black(probe):
    inside = (np.floor(WIDE[0]) == 0)[..., None]
    assert_allclose(probe(rgb("bordered")), sampled(TEXELS, *WIDE, "nearest") * inside, atol=0.01)


def test_at_a_slant_only_anisotropic_keeps_the_columns_apart(probe, monkeypatch):
    """A pixel spans a whole column of texels, and half of one's width."""
    with Renderer(lambda frame: None, ".", (1, 1)) as fresh:
        if not fresh.device.hardware:  # where it could take minutes
            assert_allclose(probe(rgb("slanted")), probe(rgb("smeared")))
        monkeypatch.setattr(gl_device, "_SOFTWARE_ANISOTROPY", 16.0)
        monkeypatch.setattr(passes, "renderer", lambda: fresh)
        sharp, smeared = (probe(rgb(name))[0] for name in ("slanted", "smeared"))
    columns = sampled(TEXELS.mean(axis=0, keepdims=True).repeat(8, axis=0), U, V)[0]
    assert np.ptp(smeared, axis=0).max() < 0.01
    assert np.corrcoef(sharp.ravel(), columns.ravel())[0, 1] > 0.7


def test_colours_are_decoded_and_alpha_is_not(probe):
    assert_allclose(probe(rgb("decoded")), sampled(linear(PIXELS), *WIDE, "nearest"), atol=0.01)
    alpha = sampled(PIXELS[..., [3] * 3] / 255, *WIDE, "nearest")
    assert_allclose(probe("vec3(decoded__a)"), alpha, atol=0.002)


def test_a_chosen_mipmap(probe):
    assert_allclose(probe(rgb("blurred")), sampled(mipmap(2), *WIDE), atol=0.01)


@pytest.mark.parametrize("name", COORDINATES)
def test_coordinates(probe, name):
    seen = probe(f"vec3({name}.x, {name}.y, 0)", time=2.0)
    assert_allclose(seen, vectors(*COORDINATES[name], 0), atol=0.003)
