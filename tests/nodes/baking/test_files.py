from dataclasses import replace

import numpy as np
import pytest

from wirework.nodes.baking import BakeError, Image, Model, Work
from wirework.nodes.library.bake import files
from wirework.runtime.assets import Material, Mesh, Part, TextureMap
from wirework.runtime.assets.clips import Clip, Track
from wirework.runtime.assets.levels import Detail, Level
from wirework.runtime.assets.loading import load_rig
from wirework.runtime.assets.rigs import Morphs, MorphTarget, MovingPart, Rig, Skeleton, Skin
from wirework.runtime.assets.settings import read_settings
from wirework.runtime.world.components import Light

RANDOM = np.random.default_rng(1)
EYE = np.eye(4, dtype=np.float32)


def noise(*shape):
    return RANDOM.random(shape, np.float32)


SQUARE = Mesh(
    np.array([[0, 1, 2], [2, 1, 3]], np.uint32),
    noise(4, 3),
    np.tile(np.float32([0, 0, 1]), (4, 1)),
    noise(4, 4),
    {0: noise(4, 2), 1: noise(4, 2)},
    np.tile(np.float32([1, 0, 0, -1]), (4, 1)),
)


def saved(model, tmp_path):
    files.save_model(model, path := str(tmp_path / "a.glb"))
    return files.load_model(path)


@pytest.mark.parametrize("channels", [1, 2, 3, 4])
@pytest.mark.parametrize(
    ("name", "bits", "holds", "error"),
    [
        ("a.png", "8", "data", 0.5 / 255),
        ("a.png", "16", "color", 1.2 / 65535),
        ("a.exr", "16", "color", 2**-11),
        ("a.exr", "32", "data", 0),
    ],
)
def test_an_image_comes_back_within_its_depth(tmp_path, channels, name, bits, holds, error):
    image = Image(noise(3, 5, channels), holds == "color")
    files.save_image(Work(), image, path := str(tmp_path / name), bits)
    assert np.abs(files.load_image(path, holds).pixels - image.rgba()).max() <= error * 1.01


def test_light_that_a_png_cannot_hold_is_warned_of(tmp_path):
    told, bright = [], Image(np.full((1, 1), 4.0))
    files.save_image(Work(on_warning=told.append), bright, str(tmp_path / "a.png"))
    assert "clipped" in told[0]
    with pytest.raises(BakeError, match="8 or 16 bits"):
        files.save_image(Work(), bright, str(tmp_path / "a.png"), "32")


def test_a_model_keeps_its_materials_places_lights_and_levels(tmp_path):
    turn = np.float32([[0, 2, 0.5], [-3, 0, 0.25], [0, 0, 1]])
    maps = {
        "base_color": TextureMap((noise(2, 3, 4) * 255).astype("u1"), transform=turn),
        "normal": TextureMap((noise(2, 2, 4) * 65535).astype("u2"), (33071, 33648), uv_set=1),
    }
    material = Material(
        "é", (0.5, 1, 1, 1), (8, 2, 0), 0.25, 0.5, 2.0, alpha_mode="MASK", maps=maps
    )
    places = np.stack([EYE, EYE + np.float32(np.eye(4, k=3) * 5)])
    lower = Part(replace(SQUARE, indices=SQUARE.indices[:1]), material, places)
    lamp = Light("spot", (1, 0.5, 0), 2.0, 7.0, 30.0, 10.0)
    detail = Detail((Level("low", parts=(lower,)),))
    model = Model((Part(SQUARE, material, places),), lights=((lamp, places[1]),), detail=detail)
    back = saved(model, tmp_path)
    [part] = back.parts
    for name in ("indices", "positions", "normals", "colors", "tangents"):
        assert np.array_equal(getattr(part.mesh, name), getattr(SQUARE, name))
    assert np.array_equal(part.mesh.uvs[1], SQUARE.uvs[1])
    assert np.array_equal(part.matrices, places)
    assert vars(part.material) | {"maps": 0} == vars(material) | {"maps": 0}
    for slot, texture in maps.items():
        read = part.material.maps[slot]
        assert np.array_equal(read.pixels, texture.pixels)
        assert (read.wrap, read.uv_set) == (texture.wrap, texture.uv_set)
        assert np.allclose(read.transform, texture.transform, atol=1e-6)
    for name, value in vars(back.lights[0][0]).items():
        assert value == pytest.approx(getattr(lamp, name))
    assert [len(each.parts[0].mesh.indices) for each in back.detail.levels] == [1]


def test_what_glb_cannot_hold_goes_into_import_settings(tmp_path):
    rest = np.float32([[0, 0, 0, 0, 0, 0, 1, 1, 1, 1]])
    kick = Clip.of("kick.1", [Track("hip", "position", [0, 2], [0, 1, 0, 4, 1, 0])])
    marks = (0.25, "left foot"), (0.5, "hit"), (1.5, "left foot")
    paint = Material(maps={"base_color": TextureMap(np.full((8, 8, 4), 255, np.uint8))})
    leg = MovingPart(SQUARE, paint, np.int32([0]), EYE[None])
    clips = {"kick.1": replace(kick, marks=marks), "plain": replace(kick, name="plain")}
    rig = Rig(Skeleton(("hip",), np.int32([-1]), rest), Morphs((), np.float32([])), (leg,))
    model = Model((), rig=replace(rig, clips=clips), detail=Detail(stops=np.float32([1])))
    files.save_model(model, str(file := tmp_path / "a.glb"), collider="hull", jpeg=True)
    settings = read_settings(file)
    assert (settings.collider, settings.continuous_detail) == ("hull", True)
    back = load_rig(file).clips
    assert (back["kick.1"].marks, back["plain"].marks) == (marks, ())
    assert b"image/jpeg" in file.read_bytes()


def test_a_rig_keeps_its_skin_morphs_and_clips(tmp_path):
    rest = np.float32([[0, 0, 0, 0, 0, 0, 1, 1, 1, 1], [0, 1, 0, 0, 0, 0, 1, 1, 1, 1]])
    skeleton = Skeleton(("hip", "knee"), np.int32([-1, 0]), rest)
    skin = Skin(np.uint16([[1, 0]] * 4), np.float32([[0.75, 0.25]] * 4))
    target = MorphTarget(0, np.uint32([2]), np.float32([[0, 0, 1]]))
    binds = np.linalg.inv(skeleton.rest_matrices)
    leg = MovingPart(SQUARE, Material("leg"), np.int32([0, 1]), binds, skin, (target,))
    pad = MovingPart(SQUARE, Material("pad"), np.int32([1]), EYE[None])
    tracks = (
        Track("knee", "position", [0, 2], [0, 1, 0, 4, 1, 0]),
        Track("bulge", "weight", [0, 1], [0, 1]),
    )
    rig = Rig(
        skeleton,
        Morphs(("bulge",), np.float32([0])),
        (leg, pad),
        clips={"kick": Clip.of("kick", tracks)},
    )
    back = saved(Model((), rig=rig), tmp_path).rig
    assert back.skeleton.names == skeleton.names
    parts = {each.material.name: each for each in back.parts}
    assert (parts["pad"].skin, parts["pad"].joints.tolist()) == (None, [1])
    assert np.array_equal(parts["leg"].skin.joints[:, :2], skin.joints)
    assert np.array_equal(parts["leg"].skin.weights[:, :2], skin.weights)
    assert np.array_equal(parts["leg"].inverse_binds, binds)
    assert parts["leg"].targets[0].vertices.tolist() == [2]
    moved = {each.target: each.at([0.5])[0].tolist() for each in back.clips["kick"].tracks()}
    assert moved["knee"] == pytest.approx([1, 1, 0], abs=1e-3)
    assert moved["bulge"] == pytest.approx([0.5], abs=1e-3)
