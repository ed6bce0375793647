import math
import re
from concurrent.futures import ThreadPoolExecutor

import networkx
import numpy as np
import pytest
from pytest import approx

from support.graphs import in_new_process
from support.maps import any_pixel, cost_of_lines, cost_of_steps, drawn, graph_of, random_map
from wirework.runtime import PathMap
from wirework.runtime.paths import compiled, grid, running


def test_on_black_a_step_costs_its_length_and_points_are_x_then_y():
    path = PathMap(np.zeros((2, 5), np.uint8)).find((0, 0), (4, 1))
    assert path.cost == approx(3 + math.sqrt(2))
    assert (path.points[0], path.points[-1], len(path.points)) == ((0, 0), (4, 1), 5)


def test_it_cuts_no_corner():
    assert PathMap(drawn(".# ..")).find((0, 0), (1, 1)).points == [(0, 0), (0, 1), (1, 1)]
    assert PathMap(drawn(".# #.")).find((0, 0), (1, 1)) is None


def test_a_way_to_where_it_is_has_one_point_and_none_begins_or_ends_in_a_wall():
    ground = PathMap(drawn("~#"))
    path = ground.find((0, 0), (0, 0))
    assert (path.points, path.cost, ground.smooth(path)) == ([(0, 0)], 0, path)
    assert [ground.find((a, 0), (b, 0)) for a, b in ((0, 1), (1, 0), (1, 1))] == [None] * 3


@pytest.mark.parametrize("seed", range(48))
def test_on_grey_it_costs_what_dijkstra_says_and_smoothing_is_safe_and_no_dearer(seed):
    pixels, random = random_map(seed)
    ground, graph = PathMap(pixels), graph_of(pixels)
    start = list(graph)[random.integers(len(graph))]
    best = networkx.single_source_dijkstra_path_length(graph, start)
    for goal in (any_pixel(pixels, random) for _ in range(8)):
        path = ground.find(start, goal)
        assert ground.reaches(*map(ground.to_world, (start, goal))) == (goal in best) == bool(path)
        if path:
            assert path.cost == approx(best[goal], rel=1e-10)
            assert cost_of_steps(pixels, path.points) == approx(path.cost, rel=1e-10)
            smooth = ground.smooth(path)
            assert cost_of_lines(pixels, smooth.points) == approx(smooth.cost)
            assert smooth.cost <= path.cost
            for each in (path, smooth):
                assert (each.points[0], each.points[-1]) == (start, goal)


def test_smoothing_leaves_only_the_corners_and_keeps_out_of_mud():
    ground = PathMap(np.zeros((40, 100), np.uint8))
    path = ground.smooth(ground.find((0, 0), (99, 39)))
    assert (path.points, path.cost) == ([(0, 0), (99, 39)], approx(math.hypot(99, 39)))
    ground.paint(np.s_[:30, 45:55], 200)
    path = ground.smooth(ground.find((0, 0), (99, 0)))
    assert len(path.points) <= 5
    assert path.cost == approx(2 * math.hypot(44.5, 29.5) + 10, rel=0.015)


def test_a_path_that_paint_has_cut_is_not_smoothed():
    ground = PathMap(drawn("....."))
    path = ground.find((0, 0), (4, 0))
    ground.paint(np.s_[0, 2], 255)
    with pytest.raises(ValueError, match="through a wall"):
        ground.smooth(path)


@pytest.mark.parametrize(
    ("pixels", "error", "words"),
    [
        ([[0, 0]], TypeError, "uint8, not list"),
        (np.zeros((2, 2)), TypeError, "uint8, not float64"),
        (np.zeros((2, 2), bool), TypeError, "uint8, not bool"),
        (np.zeros((2, 2, 3), np.uint8), ValueError, "(2, 2, 3). For colours"),
        (np.zeros(4, np.uint8), ValueError, "[y, x]"),
        (np.zeros((0, 4), np.uint8), ValueError, "(0, 4)"),
        (np.zeros((1, 4097), np.uint8), ValueError, "4097 by 1 pixels, over the limit of 4096"),
    ],
)
def test_a_wrong_array_is_refused(pixels, error, words):
    with pytest.raises(error, match=re.escape(words)):
        PathMap(pixels)


@pytest.mark.parametrize(
    ("goal", "error", "words"),
    [
        ((3, 0), ValueError, "goal (3, 0) is outside the map, where x is from 0 to 2"),
        ((0, -1), ValueError, "outside the map"),
        ((0.5, 0), TypeError, "two whole numbers"),
        ((0, 0, 0), TypeError, "use `route`"),
    ],
)
def test_a_wrong_point_is_refused(goal, error, words):
    with pytest.raises(error, match=re.escape(words)):
        PathMap(drawn("... ...")).find((0, 0), goal)


def test_it_takes_any_view_and_numpys_integers_and_keeps_its_own_copy():
    pixels = drawn("... ##. ...")
    ground = PathMap(pixels.T[::-1])
    pixels[:] = 255
    assert ground.find(np.array([0, 2], np.uint8), [2, 2]).cost == 6
    with pytest.raises(ValueError, match="read-only"):
        ground.pixels[0, 0] = 1


def test_short_searches_and_refusals_do_not_go_over_a_big_map(monkeypatch):
    pixels = np.zeros((1024, 1024), np.uint8)
    pixels[:, 1000] = 255
    ground, calls = PathMap(pixels), []
    for name in ("spread", "label_regions"):
        kernel = getattr(compiled, name)
        monkeypatch.setattr(compiled, name, lambda *a, k=kernel, n=name: calls.append(n) or k(*a))
    for x in range(20):
        ground.paint_circle(ground.to_world((x, 900)), 0.1, 255)
        assert ground.find((x, 5), (x + 9, 5)).cost == 9
    (scratch,) = ground._grid._spare
    assert calls == ["spread"] * 20 and np.count_nonzero(scratch.costs) < 200
    assert ground.find((0, 0), (1023, 0)) is None
    assert calls[-1] == "label_regions" and np.count_nonzero(scratch.costs) < pixels.size / 10
    calls.clear()
    assert ground.find((5, 5), (1023, 9)) is None and not calls


def test_it_is_still_right_when_the_searches_have_used_up_their_numbers():
    ground = PathMap(drawn("... ##. ..."))
    path = ground.find((0, 0), (0, 2))
    (scratch,) = ground._grid._spare
    scratch.costs[:] = scratch.base = -(1 << 62)
    assert ground.find((0, 0), (0, 2)) == path and scratch.base > -(1 << 61)


def test_threads_each_see_the_map_before_or_after_a_change():
    pixels = np.random.default_rng(1).integers(0, 255, (96, 96)).astype(np.uint8)
    ground, door = PathMap(pixels), np.s_[48, 3:]
    before = ground.find((95, 0), (95, 95))
    ground.paint(door, 255)
    after = ground.find((95, 0), (95, 95))

    def work(turn):
        if turn % 3 == 0:
            ground.paint(door, 255 if turn % 2 else None)
        return ground.find((95, 0), (95, 95))

    with ThreadPoolExecutor(4) as pool:
        paths = list(pool.map(work, range(120)))
    assert {tuple(each.points) for each in paths} == {tuple(before.points), tuple(after.points)}


def test_numba_waits_for_a_search_of_a_large_map_and_is_then_served_from_its_cache():
    PathMap(np.zeros((200, 200), np.uint8)).find((0, 0), (1, 0))
    program = """
import sys, numpy, wirework.nodes.library.path
from wirework.runtime import PathMap
PathMap(numpy.zeros((9, 9), numpy.uint8)).find((0, 0), (5, 2))
ground = PathMap(numpy.zeros((200, 200), numpy.uint8))
print(ground.route((0, 0, 0), (3, 0, 0)).cost, "numba" in sys.modules)
ground.find((0, 0), (1, 0))
stats = wirework.runtime.paths.compiled.spread.compiled.stats
print(len(stats.cache_hits), len(stats.cache_misses))
"""
    assert in_new_process(program).split() == ["3.0", "False", "1", "0"]


def test_python_and_machine_code_find_the_same_routes_and_clear_lines(monkeypatch):
    dice = np.random.default_rng(3)
    pixels = np.where(dice.random((14, 14)) < 0.2, 255, dice.integers(0, 60, (14, 14)))
    # Quarters of a pixel, so that many lines run along edges and through corners.
    ends = [
        (start, start + dice.integers(-16, 17, 3) / 4)
        for start in dice.integers(-30, 31, (80, 3)) / 4
    ]
    found = []
    for seconds in (math.inf, -1):
        monkeypatch.setattr(running, "PLAIN_SECONDS", seconds)
        monkeypatch.setattr(grid, "RUNNER", runner := running.Runner())
        ground = PathMap(pixels.astype(np.uint8))
        found.append([ground.route(*each, within=3) for each in ends])
        assert bool(runner._loaded) == (seconds < 0)
        costs = [ground._grid.line_cost(*ground._ends(*each)) for each in ends]
        assert [ground.is_clear(*each) for each in ends] == [each < math.inf for each in costs]
    assert found[0] == found[1] and sum(len(each.points) > 2 for each in found[0] if each) > 10


@pytest.mark.long
def test_every_movingai_query_has_its_optimal_length_and_valid_steps(conformance):
    count = 0
    for scenario in sorted(conformance.glob("movingai/*.scen")):
        rows = [line.split() for line in scenario.read_text().splitlines()[1:] if line]
        lines = (scenario.parent / rows[0][1].rpartition("/")[2]).read_text().splitlines()[4:]
        pixels = np.array([[255 * (each != ".") for each in line] for line in lines], np.uint8)
        ground, within = PathMap(pixels), 1e-2 if len(pixels) == 512 else 1e-6
        for *_, x, y, to_x, to_y, length in rows:
            start, goal = (int(x), int(y)), (int(to_x), int(to_y))
            path = ground.find(start, goal)
            assert (path.points[0], path.points[-1]) == (start, goal)
            assert abs(path.cost - float(length)) <= within, (scenario.name, start, goal)
            assert abs(cost_of_steps(pixels, path.points) - path.cost) < 1e-7
            count += 1
    assert count == 7310
