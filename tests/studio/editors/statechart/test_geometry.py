"""Layout, routing and labels, with no Qt. The checks use their own arithmetic."""

import random
from itertools import combinations, pairwise
from pathlib import Path

import pytest

from support.state_diagrams import tangled_chart
from wirework.graphs import GraphFile
from wirework.studio.editors.statechart.geometry import Rect, as_array
from wirework.studio.editors.statechart.label_placing import place_label
from wirework.studio.editors.statechart.layout import arrange_chart, beside_their_kin
from wirework.studio.editors.statechart.nesting import Measures, nest, pushed_aside
from wirework.studio.editors.statechart.obstacles import Obstacle, obstacles_of
from wirework.studio.editors.statechart.reading import chart_of
from wirework.studio.editors.statechart.routing import Request, Router, requests_of


def overlap(a, b):
    return all(min(a[i + 2], b[i + 2]) > max(a[i], b[i]) for i in (0, 1))


def enters(line, box):
    legs = [(*map(min, a, b), *map(max, a, b)) for a, b in pairwise(line)]
    return any(all(leg[i] < box[i + 2] and box[i] < leg[i + 2] for i in (0, 1)) for leg in legs)


def inside(a, b):
    return all(b[i] <= a[i] and a[i + 2] <= b[i + 2] for i in (0, 1))


def on_border(point, box, header=0):
    is_level = point[0] in box[::2] or point[1] in (*box[1::2], box[1] + header)
    return inside(point * 2, box) and is_level


class Picture:
    def __init__(self, seed, count):
        self.graph = GraphFile(Path("c.graph.toml"), tangled_chart(seed, count))
        self.chart = chart = chart_of(self.graph, {})
        boxes = {n: (60 + 10 * len(n), 30 if s.children else 48) for n, s in chart.states.items()}
        labels = {
            key: (20 + 7 * max(len(w.text) for w in arrow.words), 5 + 15 * len(arrow.words))
            for key, arrow in chart.arrows.items()
            if arrow.words
        }
        self.measures, self.router = Measures(boxes, labels), None
        self.places = arrange_chart(chart, self.measures, [], None)
        self.route()

    def route(self):
        self.rects = nest(self.chart, self.places, self.measures)
        self.router = Router(obstacles_of(self.chart, self.rects, self.measures, {}), self.router)
        self.courses = self.router.lay(requests_of(self.chart, self.rects, self.measures))

    def ancestors(self, name):
        parent = self.graph.parents.get(name)
        return {parent, *self.ancestors(parent)} if parent else set()

    def check_boxes(self):
        for a, b in combinations(self.graph.nodes, 2):
            if a in self.ancestors(b) or b in self.ancestors(a):
                outer, inner = (a, b) if a in self.ancestors(b) else (b, a)
                assert inside(self.rects[inner], self.rects[outer])
            else:
                assert not overlap(self.rects[a], self.rects[b]), (a, b)

    def check_arrows(self):
        for key, course in self.courses.items():
            arrow = self.chart.arrows[key]
            ends = [*arrow.targets, *([key.state] if key.key != "initial" else [])]
            crossable = set().union(*map(self.ancestors, ends))
            if key.key != "initial":
                assert on_border(course.lines[0][0], self.rects[key.state], 30)
            for line, target in zip(course.lines, arrow.targets, strict=True):
                assert all(a[0] == b[0] or a[1] == b[1] for a, b in pairwise(line))
                assert on_border(line[-1], self.rects[target], 30)
                for name in self.graph.nodes.keys() - crossable:
                    assert not enters(line, self.rects[name]), (key, name)
            for name in self.graph.nodes if course.label else ():
                box = self.rects[name]
                is_in_body = name in crossable and inside(
                    course.label, box._replace(top=box.top + 30)
                )
                assert is_in_body or not overlap(course.label, box), (key, name)
        labels = [course.label for course in self.courses.values() if course.label]
        assert len(labels) == len(self.measures.labels)
        assert not any(overlap(a, b) for a, b in combinations(labels, 2))


@pytest.mark.parametrize("seed", range(12))
def test_in_a_laid_out_chart_nothing_is_in_the_way_of_anything(seed):
    picture = Picture(seed, 5 + 2 * seed)
    picture.check_boxes()
    picture.check_arrows()


@pytest.mark.parametrize("seed", range(4))
def test_moved_states_push_others_aside_and_the_arrows_follow(seed):
    picture, dice = Picture(seed, 16), random.Random(seed)
    for _ in range(5):
        name = dice.choice(list(picture.chart.states))
        dx, dy = dice.randint(-300, 300), dice.randint(-200, 200)
        for each in picture.chart.family(name):
            picture.places[each] = picture.places[each][0] + dx, picture.places[each][1] + dy
        picture.places |= pushed_aside(picture.chart, picture.places, picture.measures, [name], {})
        picture.route()
        picture.check_boxes()
        picture.check_arrows()


def test_a_small_move_in_a_large_chart_reroutes_few_arrows():
    picture = Picture(1, 90)
    before, name = picture.courses, list(picture.chart.states)[-1]
    picture.places[name] = picture.places[name][0] - 10, picture.places[name][1] - 10
    picture.route()
    redone = [key for key, course in picture.courses.items() if course is not before[key]]
    assert 0 < len(redone) < len(before) / 10


def test_a_state_with_no_place_joins_its_siblings():
    picture = Picture(3, 20)
    name = next(
        n for n, state in picture.chart.states.items() if state.parent and not state.children
    )
    placed = {each: at for each, at in picture.places.items() if each != name}
    chosen = beside_their_kin(picture.chart, placed, picture.measures)
    assert chosen.keys() == {name}
    rects = nest(picture.chart, placed | chosen, picture.measures)
    for other in set(picture.chart.children(picture.chart.states[name].parent)) - {name}:
        assert not overlap(rects[name], rects[other])


A, B = Rect(0, 0, 100, 60), Rect(400, 0, 500, 60)


def lay(boxes, *requests):
    return list(Router(map(Obstacle, boxes)).lay(dict(enumerate(requests))).values())


def test_an_arrow_is_straight_until_a_box_is_in_its_way():
    assert lay([A, B], Request(A, (B,)))[0].lines == (((100, 30), (400, 30)),)
    wall = Rect(200, -400, 300, 500)
    (line,) = lay([A, B, wall], Request(A, (B,)))[0].lines
    assert not enters(line, wall) and min(y for _, y in line) < -400


def test_opposite_and_parallel_arrows_keep_apart():
    courses = lay([A, B], *(Request(*ends, (90, 20)) for ends in [(A, (B,)), (B, (A,)), (A, (B,))]))
    levels = sorted(y for course in courses for y in {y for _, y in course.lines[0]})
    assert len(levels) == 3 and all(b - a >= 20 for a, b in pairwise(levels))
    assert not any(overlap(a.label, b.label) for a, b in combinations(courses, 2))


def test_self_loops_stand_clear_of_their_state_and_of_each_other():
    courses = lay([A], *[Request(A, (A,), (60, 20))] * 4)
    ends = [point for course in courses for point in (course.lines[0][0], course.lines[0][-1])]
    assert len(set(ends)) == 8 and all(on_border(point, A) for point in ends)
    for (line,), _ in courses:
        assert not enters(line, A) and max(abs(y - 30) for _, y in line) >= 50


def test_a_fork_shares_its_trunk():
    other = B.shifted(0, 200)
    trunk, branch = lay([A, B, other], Request(A, (B, other)))[0].lines
    assert on_border(trunk[-1], B) and on_border(branch[-1], other)
    assert enters(trunk, Rect.at(branch[0]).grown(1))


def test_boxes_on_top_of_each_other_or_far_apart_still_get_arrows():
    for other in (A.shifted(3, 3), A.shifted(900_000, -900_000)):
        (course,) = lay([A, other], Request(A, (other,), (60, 20)))
        assert on_border(course.lines[0][-1], other)
        assert not overlap(course.label, A) and not overlap(course.label, other)


@pytest.mark.parametrize("gap", [40, 90, 110])
def test_a_label_leaves_the_head_of_a_short_arrow_in_sight(gap):
    boxes = as_array([Rect(-100, -24, 0, 24), Rect(gap, -24, gap + 100, 24)])
    label = place_label([(0, 0), (gap, 0)], (82, 20), boxes, as_array([]))
    assert not label.meets(Rect(gap - 16, -5, gap, 5))
