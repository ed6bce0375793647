"""Naming a run of numbered files."""

import pytest

from wirework.runtime import frame_runs
from wirework.runtime.file_names import Disk, PathFault
from wirework.runtime.frame_runs import find_run, frames_of, like, runs_among


def span_of(folder, names, written):
    for name in names:
        (folder / name).touch()
    run = find_run(written, [folder], Disk())
    assert [each.name for each in run.files] == list(frames_of(run.span))
    return run.span


@pytest.mark.parametrize(
    "written",
    [
        "v2_####.png",
        "v2_#.png",
        "v2_%04d.png",
        "v2_$F4.png",
        "v2_*.png",
        "v2_????.png",
        ' ".\\V2_0009.PNG"',
    ],
)
def test_each_tools_pattern_and_the_first_file_name_the_same_run(tmp_path, written):
    others = "v2_0010.png.import.toml", "v2_mask.png", "v3_0008.png", "v2_0012.jpg"
    names = ["v2_0009.png", "v2_0010.png", "v2_0011.png", *others]
    assert span_of(tmp_path, names, written) == "v2_[0009-0011].png"


@pytest.mark.parametrize(
    ("names", "written", "span"),
    [
        ([f"{n}.obj" for n in range(12)], "#.obj", "[0-11].obj"),
        (["a99.png", "a100.png", "a98.png"], "a99.png", "a[99-100].png"),
        (["1_1_1k.png", "1_2_1k.png"], "1_#_1k.png", "1_[1-2]_1k.png"),
        (["a_01_512.png", "a_02_512.png"], "a_01_512.png", "a_[01-02]_512.png"),
        (["v1_8.png", "v1_9.png", "v2_9.png"], "v1_9.png", "v1_[9-9].png"),
        (["a #1.png", "a #2.png"], "a #1.png", "a #[1-2].png"),
        (["a.1.png", "a.2.png", "._a.1.png", "._a.2.png", "b7.png"], "*.png", "a.[1-2].png"),
        (["a.1.png", "a.2.png", "b1.png", "b2.png"], "a*.png", "a.[1-2].png"),
        (["a1.png", "a2.png", "a3.png", "a9.png"], "a[2-3].png", "a[2-3].png"),
    ],
)
def test_frames_are_in_numeric_order_from_any_start(tmp_path, names, written, span):
    assert span_of(tmp_path, names, written) == span


@pytest.mark.parametrize(
    ("names", "written", "message"),
    [
        (["a01.png", "a02.png", "a05.png"], "a01.png", r"no 'a03.png' to 'a04.png'.*a\[01-02\]"),
        (["a1.png", "a01.png"], "a#.png", "frame 1 twice"),
        (["a1.png", "a02.png"], "a#.png", "Call it 'a2.png'"),
        (["a1.png", "a2.png"], "a[1-3].png", "lacks 'a3.png'"),
        (["a1.png", "a2.png", "b1.png", "b2.png"], "*.png", "several runs: 'a#.png', 'b#.png'"),
        (["a.01.png", "a.02.png"], "a_##.png", "That folder has 'a.##.png'"),
        (["a2.png"], "a1.png", "does not exist"),
        (["a.png"], "a.png", "no frame number"),
        ([f"a{n}.png" for n in range(5)], "a#.png", "5 frames, and the limit is 4"),
    ],
)
def test_a_faulty_run_says_why(tmp_path, monkeypatch, names, written, message):
    monkeypatch.setattr(frame_runs, "MAX_FRAMES", 4)
    with pytest.raises(PathFault, match=message):
        span_of(tmp_path, names, written)


def test_a_new_place_keeps_the_authors_token():
    assert like("old/a_%03d.png", "v2/b_001.png") == "v2/b_%03d.png"
    assert like("old/a_001.png", "v2/b_001.png") == "v2/b_001.png"
    assert like("old/a_##_512.png", "v2/b_01_512.png") == "v2/b_##_512.png"
    assert like("old/*.png", "v2/a_01_512.png") == "v2/*.png"
    assert like("old/a #1.png", "v2/a #1.png") == "v2/a #1.png"


def test_runs_are_told_apart_by_folder_and_name():
    paths = ["v1/a9.png", "v1/a10.png", "v2/a9.png", "b_01_2k.obj", "b_02_2k.obj", "c.png"]
    assert runs_among(paths) == ["b_##_2k.obj", "v1/a#.png"]
