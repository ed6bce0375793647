"""What edits to keys do to a clip's text."""

import difflib
import math
import random

import pytest

from wirework.compiler.kinds.clip.reading import read_clip
from wirework.runtime.clips import Key
from wirework.runtime.clips.curves import Steps
from wirework.studio.editors.clip import keying
from wirework.studio.editors.clip.addresses import Address
from wirework.studio.editors.clip.open_clip import OpenClip
from wirework.studio.editors.clip.revisions import on_frame, retimed
from wirework.studio.open_project import OpenProject

DOOR = Address("track.position", "door")


@pytest.fixture
def opened(qapp, clip_file):
    projects = []

    def open_text(change=str):
        clip_file.write_bytes(change(clip_file.read_text()).encode())
        projects.append(project := OpenProject(clip_file))
        project.recompile = project.changed.emit  # which the window's tests do in full
        return OpenClip(project, project.open(clip_file))

    return open_text


def changed_lines(clip):
    before = clip.document.path.read_text().splitlines()
    lines = difflib.ndiff(before, clip.document.text.splitlines())
    return [" ".join(line.split()) for line in lines if line[0] in "+-"]


def move(clip, selection, **how):
    clip.select({name: frozenset(each) for name, each in selection.items()})
    return clip.revise("Move", retimed(clip.written, clip.selection, **how))


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_a_key_that_passes_another_takes_its_line_and_its_comment_along(opened, ending):
    clip = opened(lambda text: text.replace("\n", ending))
    before = clip.document.text
    move(clip, {"lift": [1]}, shift=1)
    top, last = (
        "    { at = 0.5,   value = [1,2,-1] },  # the top",
        "    { at = 1, value = [2, 0, -2] },",
    )
    swapped = last + ending + top.replace("0.5", "1.5")
    assert clip.document.text == before.replace(top + ending + last, swapped)
    assert clip.selection == {"lift": {2}}
    clip.travel(is_undo=True)
    assert (clip.document.text, clip.selection) == (before, {"lift": {1}})


def test_a_key_that_lands_on_another_replaces_it_and_a_colour_stays_as_typed(opened):
    clip = opened()
    move(clip, {"shine": [0]}, shift=1)
    assert clip.document.graph.nodes["shine"].keys["keys"] == [{"at": 1, "value": "#ff0000"}]


def test_scaling_keeps_the_shape_of_a_curve_with_tangents_of_its_own(opened):
    clip = opened(lambda text: text.replace("[1,2,-1]", "[1,2,-1], slope_in = 3, slope_out = -8"))
    before = clip.written.tracks["lift"].curve
    move(clip, {"lift": range(3)}, factor=2)
    for time in (0.1, 0.4, 0.7):
        assert clip.written.tracks["lift"].curve.at(2 * time) == pytest.approx(before.at(time))


@pytest.mark.parametrize("fps", [24, 30, 60])
def test_a_key_on_a_frame_is_reached_on_that_frame_and_no_sooner(fps):
    steps = Steps(Key(on_frame(frame / fps + 0.001, fps), frame) for frame in range(200))
    assert [steps.at(frame / fps) for frame in range(200)] == list(range(200))


def test_keying_adds_a_missing_track_and_otherwise_changes_one_number(opened):
    clip = opened()
    elbow = Address("track.rotation", "robot", "mixamorig:elbow")
    clip.set_keys({DOOR: (1, 2.5, -1), elbow: (0, 0, 1 / 3)}, 0.5)
    assert [line for line in changed_lines(clip) if "top" in line or line[0] == "-"] == [
        "- { at = 0.5, value = [1,2,-1] }, # the top",
        "+ { at = 0.5, value = [1,2.5,-1] }, # the top",
    ]
    assert list(clip.document.graph.nodes) == ["lift", "mixamorig_elbow_rotation", "shine", "swap"]
    assert clip.track_at(elbow).keys == [Key(0.5, (0, 0, 0.333333))]
    assert clip.document.depth == 1


def test_what_cannot_be_read_outlasts_edits_round_it(opened):
    odd = ['    { at = 0.7, value = "high" },  # ?', "    5,", "    { at = 0, value = [9, 9, 9] },"]
    extra = '\n[nodes.later]\ntype = "track.sound"\nkeys = 3\n'
    anchor = "    { at = 1, value = [2"
    clip = opened(lambda text: text.replace(anchor, "\n".join([*odd, anchor])) + extra)
    move(clip, {"lift": [1]}, shift=1)
    clip.set_key(DOOR, 0.25, (4, 4, 4))
    clip.select({"lift": frozenset({2})})
    keying.delete_keys(clip)
    assert [key.at for key in clip.written.tracks["lift"].keys] == [0, 0.25, 1.5]
    assert set(odd) < set(clip.document.text.splitlines())
    assert clip.document.text.endswith(extra)


def test_a_value_that_a_track_cannot_hold_is_refused_whole(opened):
    clip, said = opened(), []
    clip.refused.connect(said.append)
    assert not clip.set_keys({DOOR: (5, 5, 5), Address("track.marks"): " "})
    assert not clip.set_key(DOOR, 0, (math.inf, 0, 0))
    clip.document.lock = "It is read-only."
    assert not clip.set_key(DOOR, 0, (1, 1, 1))
    assert ["event's name" in said[0], "within" in said[1], said[2]] == [
        True,
        True,
        "It is read-only.",
    ]
    assert not clip.document.modified


def test_pasting_brings_a_missing_track_and_keeps_the_way_between_keys(opened):
    clip = opened()
    clip.select({"lift": frozenset({1, 2})}, [])
    text, former = keying.copied_text(clip), clip.written.tracks["lift"]
    clip.select({}, ["lift"])
    keying.remove_tracks(clip)
    clip.seek(2)
    keying.paste(clip, text)
    assert clip.track_at(DOOR).keys == [key._replace(at=key.at + 1.5) for key in former.keys[1:]]
    assert clip.track_at(DOOR).curve.interpolations == ["cubic"] * 2
    depth = clip.document.depth
    keying.paste(clip, "not a clip")
    assert clip.document.depth == depth


def test_the_keys_of_one_joint_paste_into_the_chosen_one(opened):
    clip = opened()
    left, right = (
        [Address(f"track.{each}", "robot", joint) for each in ("position", "scale")]
        for joint in ('left "hand"', "right")
    )
    clip.set_keys({left[0]: (1e-5, 2, 3), left[1]: (4, 5, 6), **dict.fromkeys(right, (1, 1, 1))})
    clip.select({clip.track_at(each).node.name: frozenset({0}) for each in left})
    text = keying.copied_text(clip)
    clip.select({}, [clip.track_at(each).node.name for each in right])
    keying.paste(clip, text)
    assert [clip.track_at(each).keys for each in right] == [
        [Key(0, (1e-5, 2, 3))],
        [Key(0, (4, 5, 6))],
    ]


@pytest.mark.parametrize("form", ["lines", "tables", "inline"])
def test_what_a_drag_shows_is_what_the_file_then_has(opened, form):
    forms = {
        "lines": "",
        "tables": '\n[nodes.x]\ntype = "track.morph"\nmorph = "a"\n'
        + "".join(f"[[nodes.x.keys]]\nat = {at}\nvalue = {at}\n" for at in (0, 1)),
        "inline": '\n[nodes]\nx = { type = "track.marks", keys = [{ at = 1, value = "b" }, '
        '{ at = 0, value = "a" }] }\n',
    }
    clip, dice = opened(lambda text: text + forms[form]), random.Random(4)
    for _ in range(25):
        name = dice.choice(list(clip.written.tracks))
        keying.insert_keys(clip, [name], dice.randrange(12) / 6)
        count = len(clip.written.tracks[name].keys)
        clip.select({name: frozenset(dice.sample(range(count), min(count, 2)))})
        revision = retimed(clip.written, clip.selection, dice.randrange(-3, 4) / 6, snaps=True)
        clip.preview(revision)
        shown = sorted(clip.reading.tracks[name].keys)
        assert clip.revise("Move", revision)
        read = read_clip(clip.document.graph).tracks[name]
        assert (sorted(read.keys), read.faults) == (shown, [])
