import numpy as np
import pytest

from support.model_files import SQUARE, SQUARE_UVS, png
from support.rig_shapes import assert_same_shapes, corners, imported, still_corners
from support.rigs import Figure, arm, turn
from wirework.compiler.import_settings import check_asset
from wirework.runtime.assets import takes
from wirework.runtime.assets.settings import SettingsFile


@pytest.fixture
def path(tmp_path):
    return arm().save(tmp_path / "arm.glb")


def test_scale_and_up_move_the_rig_and_its_clips_with_the_model(tmp_path):
    figure = arm()
    figure.mesh("floor", SQUARE, [(0, 1, 2)])
    path = figure.save(tmp_path / "arm.glb")
    plain, model = imported(path).rig, imported(path, 'scale = 0.01\nup = "z"')
    assert_same_shapes(corners(model.rig), still_corners(model.parts), 1e-7)
    before, after = (corners(each, each.clips["bend"].tracks(), 0.5) for each in (plain, model.rig))
    assert_same_shapes(after, [each[:, [0, 2, 1]] * (0.01, 0.01, -0.01) for each in before], 1e-7)


def test_colours_and_remapped_materials_reach_the_moving_parts(tmp_path):
    figure = arm()
    attributes = figure["meshes"][0]["primitives"][0]["attributes"]
    attributes["COLOR_0"] = figure.accessor([(0.5, 0.5, 0.5)] * 20)
    attributes["TEXCOORD_0"] = figure.accessor(SQUARE_UVS * 5)
    attributes["NORMAL"] = figure.accessor([(1, 0, 0)] * 20)
    (tmp_path / "bumps.png").write_bytes(png([[(128, 128, 255)]]))
    plain = imported(path := figure.save(tmp_path / "arm.glb")).rig
    model = imported(path, 'color_space = "srgb"\nmaterials.skin.normal_texture = "bumps.png"')
    [part], [still] = model.rig.parts, model.parts
    assert part.material is still.material and "normal" in part.material.maps
    assert part.mesh.colors[0] == pytest.approx((0.214, 0.214, 0.214, 1), abs=1e-3)
    assert len(part.mesh.tangents) > 20  # so the skin and the morph had to be split too
    tracks = [*plain.clips["bend"].tracks(), *plain.clips["flex"].tracks()]
    assert_same_shapes(corners(model.rig, tracks, 0.7), corners(plain, tracks, 0.7))


@pytest.mark.parametrize(
    ("settings", "wanted"),
    [("scale = 0.9", 0.001), ("scale = 90", 0.1), ("scale = 90\ncompression_error = 0.004", 0.004)],
)
def test_the_default_error_is_a_millimetre_on_a_person(path, monkeypatch, settings, wanted):
    errors = []
    monkeypatch.setattr(takes, "compressed", lambda clip, rig, error: errors.append(error) or clip)
    imported(path, settings, exact=False)
    assert errors == pytest.approx([wanted] * 5)


@pytest.mark.parametrize("interpolation", ["step", "linear", "cubic"])
def test_a_cut_plays_just_as_that_part_of_its_take(tmp_path, interpolation):
    figure, random = Figure(), np.random.default_rng(0)
    figure.joint("hips")
    rows = 5 * (3 if interpolation == "cubic" else 1)
    for part, width, times in (
        ("position", 3, [0, 1, 2, 3, 4]),
        ("rotation", 4, [1.5, 1.7, 2, 2.2, 2.5]),
    ):
        figure.keys(
            "Take 001", "hips", part, times, random.normal(size=(rows, width)), interpolation
        )
    path = figure.save(tmp_path / "long.glb")
    whole = {each.part: each for each in imported(path).rig.clips["Take 001"].tracks()}
    spans = {"early": (0, 1), "middle": (1.25, 2.375), "between": (2.0625, 2.125), "late": (3, 4)}
    text = "".join(
        f'clips.{k} = {{ take = "Take 001", start = {a}, end = {b} }}\n'
        for k, (a, b) in spans.items()
    )
    clips = imported(path, text).rig.clips
    assert list(clips) == list(spans)
    for name, (start, end) in spans.items():
        assert clips[name].seconds == end - start and len(clips[name].tracks()) == 2
        times = np.linspace(0, end - start, 14)
        for track in clips[name].tracks():
            found, wanted = track.at(times), whole[track.part].at(times + start)
            sign = (
                np.sign((found * wanted).sum(axis=1, keepdims=True))
                if track.part == "rotation"
                else 1
            )
            assert found * sign == pytest.approx(wanted, abs=1e-4)


def test_clips_are_marked_and_renamed_in_their_places(path):
    text = """
        clips.walk.marks = { step = [0.75, 0.25], dust = 0.5 }
        clips.half = { take = "walk", start = 0.5, marks = { stop = 0.5 } }
        clips.curl.take = "bend"
    """
    clips = imported(path, text, exact=False).rig.clips
    assert list(clips) == ["rest", "curl", "swing", "walk", "half", "flex"]
    assert [each.name for each in clips.values()] == list(clips)
    assert clips["walk"].marks == ((0.25, "step"), (0.5, "dust"), (0.75, "step"))
    assert (clips["half"].seconds, clips["half"].marks) == (0.5, ((0.5, "stop"),))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("compression_error = -1", "must be a number from 0"),
        ("[clips.a]\nstart = 2\nend = 1", "clip 'a': `end` is 1, and must be after `start`"),
        ('[clips.a]\nmarks = { hit = "soon" }', "names with times in seconds"),
        ("[clips]\nwalk = 3", "clip 'walk': it must be a table"),
        ("[bones.a]\nposition = [0, 1]", "bone 'a': `position` is [0, 1], and must be three"),
        ("[bones.a]\nrotation = [0, nan, 0]", "must be three numbers"),
        ('[bones.b]\nparent = "a"\n[bones.a]\nparent = "a"', "its own ancestor: a → a"),
        ("[clips.Take 001]", '[clips."Take 001"]'),
        ("[clips.a]\nhit = 0.5", "For a mark, write marks = { hit"),
    ],
)
def test_a_bad_value_is_named_on_its_line(text, cause):
    [fault] = SettingsFile(text.encode()).faults
    assert cause in fault.message and fault.line == text.count("\n") + 1


def test_what_an_export_has_lost_is_warned_of_and_the_rest_still_applies(tmp_path):
    path = arm(prefix="mixamorig:").save(tmp_path / "arm.glb")
    causes = {
        "clips.wlak.marks.step = 0.5": "no clip 'wlak'. Did you mean 'walk'?",
        'clips.late = { take = "walk", start = 30 }': "starts at 30, but 'walk' lasts 1 seconds",
        "clips.bend.end = 24": "ends at 24, but",
        "clips.swing.marks.hit = 12": "mark 'hit' is at 12, but the clip lasts 1 seconds",
        'bones.grip.parent = "hand"': "no joint 'hand'. Did you mean 'mixamorig:hand'?",
        'bones."mixamorig:root".length = 1': "has a joint of that name",
    }
    rig = imported(path, "\n".join([*causes, 'bones.tip.parent = "grip"']), exact=False).rig
    faults = sorted(check_asset(path), key=lambda each: each.line)
    assert [(each.line, each.severity) for each in faults] == [(n + 1, "warning") for n in range(6)]
    assert all(cause in each.message for each, cause in zip(faults, causes.values(), strict=True))
    assert len(rig.skeleton.names) == 4 and len(rig.clips) == 5
    assert rig.clips["swing"].marks == ((1, "hit"),) and rig.clips["bend"].seconds == 1


def test_a_bone_on_a_skinned_model_is_a_socket_that_follows_its_parent(path):
    plain = imported(path).rig
    text = """
        bones.tip.parent = "grip"
        bones.grip = { parent = "hand", position = [0, 0, 1], rotation = [0, 0, 90] }
        bones.loose = {}
    """
    rig = imported(path, text).rig
    assert rig.skeleton.names[4:] == ("grip", "tip", "loose")
    assert rig.skeleton.parents[4:].tolist() == [3, 4, -1]
    assert rig.skeleton.rest[4] == pytest.approx([0, 0, 1, *turn(90), 1, 1, 1])
    assert_same_shapes(*(corners(each, each.clips["bend"].tracks(), 1) for each in (rig, plain)))
