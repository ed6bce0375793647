"""The meter, on pipelines whose pictures and times are known. The clock is the tests' own."""

import math
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from support.pictures import facing_view, pose
from wirework.nodes.library.render.temporal import taa
from wirework.runtime import WireworkError
from wirework.runtime.assets import Material, Mesh, Model, Part
from wirework.runtime.render import EVERYTHING, AllocationError, Made, Renderer, costs
from wirework.runtime.render.meter import loss_between, measure, measuring, runs
from wirework.runtime.world.looks import Look
from wirework.runtime.world.made import with_instances

SIDE = 16
WHITE = "void main() { pixel = vec4(1.0); }"
CORNERS = np.float32([[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]])
QUAD = Mesh(np.uint32([[0, 1, 2], [0, 2, 3]]), CORNERS, np.float32([[0, 0, 1]] * 4))
SQUARE = Made(Model((Part(QUAD, Material()),)))


def strips(*xs, time=0.0):
    """Each is white, and a quarter of the picture wide."""
    places = np.array([pose((x, 0, 0), scale=(0.25, 1, 1)) for x in xs])
    view = with_instances(facing_view({}), "made:it", Look(), places, None, made=SQUARE)
    return replace(view, time=time)


FULL = strips(-0.75, -0.25, 0.25, 0.75)


def weight_of(columns):
    weights = [math.exp(-(((x + 0.5) - SIDE / 2) ** 2) / (2 * 4**2)) for x in range(SIDE)]
    return sum(weights[x] for x in columns) / sum(weights)


def leaving(*xs):
    return lambda _, groups: [g.only(~np.isin(g.matrices[:, 0, 3], xs)) for g in groups]


def nothing(_, groups):
    return groups


@pytest.fixture(scope="module")
def renderer():
    with Renderer(lambda frame: None, ".", (SIDE, SIDE)) as renderer:
        yield renderer


@pytest.fixture
def bench(renderer, monkeypatch):
    """The device takes 10 ms a strip, which passes only when it is waited for."""
    bench = SimpleNamespace(now=0.0, queued=0.0, frames=0, per_strip=0.01, drawer="draw", drawing=0)
    clock = SimpleNamespace(perf_counter=lambda: bench.now)
    for module in (costs, runs, measuring):
        monkeypatch.setattr(module, "time", clock)

    def finish():
        bench.now, bench.queued = bench.now + bench.queued, 0.0

    monkeypatch.setattr(renderer._device.gl, "finish", finish)

    def costing(seconds, step):
        def slow(sight, groups):
            bench.now += seconds
            return step(sight, groups)

        return slow

    def run(steps, *nodes, views=FULL, after=None, seconds=0, **options):
        def pipeline(frame):
            objects, bench.frames = EVERYTHING, bench.frames + 1
            for name, step in steps.items():
                objects = frame.at(name).with_step(objects, step)
            frame.narrow(objects)
            frame.at("unneeded")
            draw = frame.at(bench.drawer)
            bench.now += bench.drawing
            draw.draw_models(target := draw.target(depth=True), WHITE)
            bench.queued += bench.per_strip * (0.5 + renderer.costs[draw.name].triangles / 2)
            color = draw.color(target)
            return SimpleNamespace(
                screen=after(frame.at("after"), color, target) if after else color
            )

        renderer.pipeline = pipeline
        return measure(renderer, views, *nodes, seconds=seconds, **options)

    bench.costing, bench.measure = costing, run
    return bench


def test_loss_is_a_share_of_the_largest_weighted_sum():
    black = np.zeros((SIDE, SIDE, 4), np.uint8)
    white, red = black + 255, black + np.uint8([51, 0, 0, 255])
    assert loss_between(black, white) == loss_between(white, black) == pytest.approx(1)
    assert loss_between(black, red) == pytest.approx(0.2 / 3)
    assert loss_between(red, red) == 0
    for line in (0, 7):
        column, row = black.copy(), black.copy()
        column[:, line] = row[line] = 255
        assert loss_between(black, column) == pytest.approx(weight_of([line]))
        assert loss_between(black, row) == pytest.approx(weight_of([line]))


def test_each_node_is_measured_with_the_others_on_and_its_time_counts_once(bench):
    steps = {
        "edge": bench.costing(0.002, leaving(-0.75)),
        "mid": bench.costing(0.03, leaving(0.25)),
    }
    edge, mid = bench.measure(steps)
    assert (edge.node, edge.others, mid.others) == ("edge", ("mid",), ("edge",))
    assert edge.loss == pytest.approx(weight_of(range(4)))
    assert mid.loss == pytest.approx(weight_of(range(8, 12)))
    assert (mid.difference.any(axis=(0, 2)) == np.isin(range(SIDE), range(8, 12))).all()
    times = edge.plain_seconds, edge.own_seconds, edge.simplified_seconds
    assert times == pytest.approx((0.03 + 0.035, 0.002, 0.03 + 0.025))
    assert (edge.efficiency, mid.efficiency) == pytest.approx((65 / 57, 37 / 57))
    assert (edge.is_flagged, mid.is_flagged) == (False, True)
    assert edge.plain_triangles - edge.triangles == 2
    assert "UNDER 1" in str(mid)
    assert str(mid).endswith("with edge on")


def test_nodes_alone_together_and_beside_those_that_are_skipped(bench, renderer, monkeypatch):
    steps = {"sub/a": leaving(0.25), "sub/b": leaving(0.25, 0.75), "subtle": leaving(-0.75)}
    (hidden,) = bench.measure(steps, "sub/a")
    assert (hidden.loss, hidden.is_idle) == (0, True)
    (alone,) = bench.measure(steps, "sub/a", alone=True)
    assert (alone.efficiency, alone.others) == (pytest.approx(45 / 35), ())
    whole, listed = bench.measure(steps, "sub", ["sub/a", "sub/b"])
    assert whole.loss == listed.loss == pytest.approx(0.5)
    assert (whole.others, listed.node) == (("subtle",), "sub/a + sub/b")
    monkeypatch.setattr(renderer, "skipped", ["sub"])
    assert [(each.node, each.others) for each in bench.measure(steps)] == [("subtle", ())]
    (named,) = bench.measure(steps, "sub/a")
    assert (named.loss, named.others) == (alone.loss, ("subtle",))
    assert (renderer.skipped, renderer.skips_unchanged) == (["sub"], True)


def test_a_subgraph_is_charged_for_its_steps_and_not_for_its_passes(bench):
    bench.drawer, bench.drawing = "stock/draw", 0.1
    (stock,) = bench.measure({"stock/cut": bench.costing(0.002, leaving(0.25))}, "stock")
    assert (stock.own_seconds, stock.efficiency) == pytest.approx((0.002, 145 / 137))
    restless = replace(stock, own_seconds=0.03, noise=0.2)
    assert not restless.is_flagged and "0.88, but with 20% of noise" in str(restless)


def test_a_bake_a_load_and_a_fade_are_not_measured(bench, renderer, monkeypatch):
    loaded = []
    monkeypatch.setattr(renderer, "loads_in_background", True)

    def step(sight, groups):
        assert not renderer.loads_in_background
        loaded.append(1)
        bench.now += 5 * (len(loaded) == 1)
        began = sight.memory(lambda: sight.time)
        if len(loaded) < 6 or sight.time < began + 0.25:
            sight.unsettled()
            bench.now += 1
            return []
        return leaving(-0.75)(sight, groups)

    (reading,) = bench.measure({"it": step})
    assert reading.loss == pytest.approx(weight_of(range(4)))
    assert (reading.own_seconds, reading.efficiency) == pytest.approx((0, 45 / 35))


def test_a_path_pays_for_keeping_up_and_stills_do_not(bench):
    def step(sight, groups):
        last, now = sight.memory(list), [len(each) for each in groups]
        bench.now += 0.008 * (last != now)
        last[:] = now
        return leaving(0.25)(sight, groups)

    views = [strips(0.75), strips(0.25, 0.75)]
    (stills,) = bench.measure({"it": step}, views=views)
    (path,) = bench.measure({"it": step}, views=views, moving=True)
    assert (stills.own_seconds, path.own_seconds) == pytest.approx((0, 0.004))
    assert path.worst_loss == stills.worst_loss == pytest.approx(weight_of(range(8, 12)))
    assert path.loss == stills.loss == pytest.approx(path.worst_loss / 2)
    assert path.plain[0, 9, 0] == 255 > path.simplified[0, 9, 0]


def trail(frame, color, _):
    shader = """uniform sampler2D now, last;
        void main() { pixel = mix(texture(now, uv), texture(last, uv), 0.9); }"""
    frame.remember(mixed := frame.fullscreen(shader, {"now": color, "last": frame.recall()}))
    return mixed


def smoothed(frame, color, target):
    return taa(frame, color, frame.depth(target))


@pytest.mark.parametrize("after", [trail, smoothed])
def test_what_passes_remember_is_no_loss(bench, after):
    views = [strips(0.1 * n + 0.03, 5, time=n / 60) for n in range(3)]
    (unseen,) = bench.measure({"it": leaving(5)}, views=views, after=after, moving=True)
    assert (unseen.loss, unseen.unsteady, unseen.is_idle) == (0, 0, False)


def test_pixels_that_change_by_themselves_are_left_out_and_told(bench):
    def counter(frame, color, _):
        shader = """uniform sampler2D color; uniform float count;
            void main() { pixel = uv.x < 0.25 ? vec4(count) : texture(color, uv); }"""
        return frame.fullscreen(shader, {"color": color, "count": bench.frames / 30})

    (reading,) = bench.measure({"it": leaving(0.75)}, after=counter)
    assert (reading.loss, reading.unsteady) == pytest.approx((weight_of(range(4)), 0.25))
    assert "25.0% of the pixels" in str(reading)


def test_noise_flags_no_node_and_waste_does(bench):
    random = np.random.default_rng(0)

    def noisy(frame, color, _):
        bench.now += random.exponential(0.02)
        return color

    steps = {
        "idle": bench.costing(0.0001, nothing),
        "copies": lambda _, groups: [each.only(np.arange(len(each))) for each in groups],
    }
    for _ in range(3):
        for each in bench.measure(steps, "idle", "copies", "unneeded", after=noisy):
            assert (each.is_idle, each.is_flagged, each.loss) == (True, False, 0)
            assert 0.99 < each.efficiency <= 1
    (wasteful,) = bench.measure({"it": bench.costing(0.045, nothing)})
    assert (wasteful.is_idle, wasteful.is_flagged) == (True, True)
    assert wasteful.efficiency == pytest.approx(0.5)


def test_frames_of_two_tiers_are_not_compared(bench, renderer):
    def too_much(frame, color, _):
        if renderer.skipped and frame.quality == "high":
            raise AllocationError("no room")
        return color

    with pytest.raises(WireworkError, match=r"fell back to low .* no room"):
        bench.measure({"it": leaving(0.25)}, after=too_much)


def test_wrong_calls(bench):
    for name in ("fustrum", "draw", "", []):
        with pytest.raises(WireworkError, match=r"no node .* These have one: frustum"):
            bench.measure({"frustum": nothing}, name)
    with pytest.raises(WireworkError, match="needs a view"):
        bench.measure({}, views=[])
    assert bench.measure({}) == []
