from itertools import combinations

from hypothesis import given
from hypothesis import strategies as st

from wirework.studio.diagram.layout import arrange

NAMES = list("abcdefghijkl")
SIZES = {name: (120 + 10 * index, 200 - 12 * index) for index, name in enumerate(NAMES)}
EDGES = st.lists(st.tuples(st.sampled_from(NAMES), st.sampled_from(NAMES)), max_size=40)


@given(EDGES)
def test_no_boxes_overlap_whatever_loops_there_are(edges):
    places = arrange(NAMES, edges, SIZES)
    assert sorted(places) == NAMES
    for a, b in combinations(NAMES, 2):
        assert any(
            places[a][i] + SIZES[a][i] <= places[b][i] or places[b][i] + SIZES[b][i] <= places[a][i]
            for i in (0, 1)
        )


@given(EDGES)
def test_wires_run_left_to_right_when_there_is_no_loop(edges):
    edges = [(a, b) for a, b in edges if a > b]
    places = arrange(NAMES, edges, SIZES)
    assert all(places[a][0] + SIZES[a][0] < places[b][0] for a, b in edges)


def test_a_wire_that_skips_a_column_has_a_clear_lane():
    places = arrange(list("abc"), [("a", "b"), ("b", "c"), ("a", "c")], SIZES)
    assert places["b"][1] >= min(places[name][1] + SIZES[name][1] for name in "ac")
