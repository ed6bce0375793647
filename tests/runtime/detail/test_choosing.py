import numpy as np
import pytest

from support.pictures import pose
from wirework.runtime.detail.choosing import Chooser, pixel_sizes
from wirework.runtime.world import Camera

ERRORS = [0, 1, 2, 4]


def chosen(chooser, allowed, time=0.0, serials=None, **options):
    """For each instance, the share of each level that it has."""
    serials = np.arange(len(allowed)) if serials is None else np.array(serials)
    found = [{} for _ in allowed]
    for level, places, shares in chooser.choose(
        serials, np.float32(allowed), ERRORS, time, **options
    ):
        for n, place in enumerate(places):
            found[place][level] = 1 if shares is None else round(float(shares[n]), 3)
    return found


def test_no_instance_is_ever_coarser_than_allowed_or_much_finer():
    chooser, random = Chooser(), np.random.default_rng(0)
    allowed = random.uniform(0.5, 6, 50)
    for _ in range(40):
        allowed *= random.uniform(0.8, 1.25, 50)
        for (level,), own in zip(chosen(chooser, allowed, fade=0), allowed, strict=True):
            assert ERRORS[level] <= own < 1.25 * [*ERRORS, np.inf][level + 1] + 1e-6


def test_trembling_by_a_tenth_changes_nothing_at_any_distance():
    chooser, homes = Chooser(), np.linspace(0.5, 6, 200)
    first = chosen(chooser, homes)
    for frame in range(12):
        assert chosen(chooser, homes * (0.91, 1.1)[frame % 2]) == first


def test_a_fade_takes_its_time_with_shares_that_complete_each_other():
    chooser = Chooser()
    chosen(chooser, [1.0])
    shown = [chosen(chooser, [1.3], n / 10, fade=0.25)[0] for n in range(4)]
    assert shown == [*({1: each, 0: -each} for each in (0.067, 0.467, 0.867)), {1: 1}]
    assert not chooser.is_fading


def test_a_fade_ends_while_the_game_is_paused():
    chooser = Chooser()
    chosen(chooser, [1.0])
    assert [len(chosen(chooser, [1.3], fade=0.06)[0]) for _ in range(5)] == [2, 2, 2, 1, 1]


def test_a_cut_and_what_comes_into_view_do_not_fade():
    chooser = Chooser()
    chosen(chooser, [1.0, 1.0])
    assert chosen(chooser, [5.0]) == [{3: 1}]
    assert chosen(chooser, [5.0, 1.3]) == [{3: 1}, {1: 1}]


def test_instances_keep_their_levels_by_serial_and_sights_of_one_frame_agree():
    chooser = Chooser()
    chosen(chooser, [1.0, 1.2], serials=[7, 3], frame=1)
    assert chosen(chooser, [1.1] * 3, serials=[3, 5, 7], frame=2) == [{1: 1}, {0: 1}, {0: 1}]
    (fading,) = chosen(chooser, [1.3], serials=[7], frame=3)
    assert len(fading) == 2
    assert chosen(chooser, [1.1, 1.3], serials=[3, 7], frame=3) == [{1: 1}, fading]


def test_a_pixel_spans_more_of_what_is_far_or_scaled_down():
    box, places = (
        np.float32([[-1] * 3, [1] * 3]),
        [pose((0, 0, -11)), pose((12, 0, 0), 0, (2, 2, 2))],
    )
    sizes = pixel_sizes(np.array(places), box, (0, 0, 0), Camera(fov=90), 100)
    assert sizes == pytest.approx([0.2, 0.1])
