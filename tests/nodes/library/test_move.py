import math

import pytest

from support.games import alone, doing, game_of, near, place_of, thing
from support.graphs import through_json
from wirework.runtime import Context, Vec3, WireworkError

SQUARE = [[2, 0, 0], [2, 0, 2], [0, 0, 2], [0, 0, 0]]
TICK = 1 / 60


def after(graph, seconds):
    graph.advance(seconds)
    return tuple(place_of(graph))


def heading(graph):
    forward = graph.context.world.forward(graph.context.object)
    return math.degrees(math.atan2(forward.x, forward.z))


def test_move_to_takes_distance_over_speed_and_ends_exactly_there(write):
    walker = alone(write, "move.to", point=[3, 0, 4], speed=2.5)
    assert after(walker, 1) == near(1.5, 0, 2)
    assert heading(walker) == pytest.approx(math.degrees(math.atan2(3, 4)), abs=0.01)
    walker.advance(1 - TICK)
    assert walker.states == ["busy"]
    assert after(walker, TICK) == (3, 0, 4) and walker.states == ["arrived"]


@pytest.mark.parametrize(
    ("ports", "end"),
    [
        ({"stop_distance": 2.5}, (0, 1.5, 2)),
        ({"stop_distance": 1, "level": True}, (0, 0, 3)),
        ({"stop_distance": 9}, (0, 0, 0)),
    ],
)
def test_move_to_stops_short_and_never_backs_off(write, ports, end):
    walker = alone(write, "move.to", point=[0, 3, 4], **ports)
    assert after(walker, 5) == near(*end) and walker.states == ["arrived"]


def test_move_to_catches_a_moving_target_when_the_pursuit_formula_says(write):
    write("hunt.graph.toml", doing("move.to", target="hare", speed=2, stop_distance=0.02))
    write("run.graph.toml", doing("move.to", point=[6, 0, 99], speed=1))
    nodes = {"dog": thing("hunt"), "hare": thing("run", position=[6, 0, 0])}
    game = game_of(write, nodes | {n: {"type": f"{n}.graph.toml"} for n in ("hunt", "run")})
    while game.graphs["dog/hunt"].states == ["busy"] and game.clock.tick < 600:
        game.step()
    assert game.clock.tick / 60 == pytest.approx(6 * 2 / (2**2 - 1**2), abs=0.05)


@pytest.mark.parametrize("kind", ["move.to", "move.flee", "move.face"])
@pytest.mark.parametrize("ports", [{}, {"target": "player"}])
def test_alone_or_with_no_goal_the_target_is_lost(write, kind, ports):
    walker = alone(write, kind, **ports)
    assert after(walker, 1) == (0, 0, 0) and walker.states == ["lost"]


def test_a_path_is_followed_at_an_even_speed_however_close_its_points(write):
    points = [[x / 100, 0, 0] for x in range(101)] + [[1, 0, 0], [1, 0, 5]]
    walker = alone(write, "move.follow_path", points=points, speed=3)
    assert after(walker, 1) == near(1, 0, 2)
    assert after(walker, 1) == (1, 0, 5) and walker.states == ["arrived"]


@pytest.mark.parametrize("kind", ["move.follow_path", "move.patrol"])
def test_no_points_is_a_failure(write, kind):
    walker = alone(write, kind, points=[])
    walker.advance(1)
    assert walker.states == ["failed"]


@pytest.mark.parametrize(
    ("mode", "order", "state"),
    [
        ("loop", [0, 1, 2, 3, 0, 1, 2, 3], "busy"),
        ("back_and_forth", [0, 1, 2, 3, 2, 1, 0, 1], "busy"),
        ("once", [0, 1, 2, 3, 3, 3, 3, 3], "done"),
    ],
)
@pytest.mark.parametrize("pause", [0, 0.5])
def test_a_patrol_visits_its_points_in_the_order_of_its_mode(write, mode, order, state, pause):
    guard = alone(write, "move.patrol", points=SQUARE, mode=mode, pause=pause)
    for index in order:
        assert after(guard, 1) == near(*SQUARE[index])
        assert after(guard, pause) == near(*SQUARE[index])
    assert guard.states == [state]


@pytest.mark.parametrize(("resume", "index"), [("next", 1), ("nearest", 2), ("first", 0)])
def test_an_interrupted_patrol_resumes(write, resume, index):
    guard = alone(write, "move.patrol", points=SQUARE, pause=9, resume=resume, speed=math.inf)
    guard.advance(10 if resume == "nearest" else 1)
    guard.send("stop")
    guard.context.world.move(guard.context.object, Vec3(-1, 0, 3))
    guard.send("go")
    assert after(guard, TICK) == near(*SQUARE[index])


@pytest.mark.parametrize("mode", ["loop", "back_and_forth"])
@pytest.mark.parametrize("count", [1, 3])
def test_a_patrol_of_one_place_stands_there(write, mode, count):
    guard = alone(write, "move.patrol", points=[[1, 0, 0]] * count, mode=mode)
    assert after(guard, 2) == (1, 0, 0)


def test_wandering_fills_its_disc_evenly_and_repeats_by_seed(write):
    def stops(seed):
        ports = {"radius": 2, "home": [5, 9, 0], "pause": 0, "speed": math.inf}
        sheep = alone(write, "move.wander", Context(seed=seed), **ports)
        return [after(sheep, TICK) for _ in range(600)]

    reaches = [math.dist(stop, (5, 0, 0)) for stop in stops(1)]
    assert max(reaches) <= 2
    assert sum(reach < 1 for reach in reaches) / 600 == pytest.approx(1 / 4, abs=0.06)
    assert stops(1) == stops(1) != stops(2)


def test_a_wanderer_that_was_led_off_goes_back_to_where_it_first_set_out(write):
    sheep = alone(write, "move.wander", radius=1, stops=2, pause=0.1, speed=20)
    sheep.send("stop")
    sheep.context.world.move(sheep.context.object, Vec3(30, 0, 0))
    sheep.send("go")
    assert math.hypot(*after(sheep, 3)) <= 1 and sheep.states == ["done"]


@pytest.mark.parametrize(("point", "end"), [([-3, 0, -4], (3, 0, 4)), ([0, 0, 0], (0, 0, -10))])
def test_fleeing_ends_at_a_safe_distance(write, point, end):
    coward = alone(write, "move.flee", point=point, speed=5)
    assert after(coward, 9) == near(*end) and coward.states == ["safe"]


def test_facing_turns_the_short_way_at_its_rate(write):
    sentry = alone(write, "move.face", point=[-1, 7, -1], turn_rate=90)
    sentry.advance(1)
    assert heading(sentry) == pytest.approx(-90, abs=0.01) and sentry.states == ["busy"]
    sentry.advance(0.5)
    assert heading(sentry) == pytest.approx(-135, abs=0.01) and sentry.states == ["done"]


@pytest.mark.parametrize(
    ("kind", "ports"),
    [
        ("move.patrol", {"points": SQUARE, "mode": "back_and_forth", "pause": 0.3}),
        ("move.follow_path", {"points": SQUARE, "speed": 1}),
        ("move.wander", {"radius": 1, "pause": 0.2}),
        ("tween.rotation", {"end": [10, 400, 0], "relative": True, "seconds": 7}),
        ("tween.position", {"end": [1, 2, 3], "seconds": 7}),
    ],
)
def test_a_walk_goes_on_exactly_from_a_snapshot(write, kind, ports):
    first = alone(write, kind, **ports)
    for _ in range(12):
        second = type(first)()
        second.restore(through_json(first.snapshot()))
        assert after(first, 0.55) == after(second, 0.55)
        assert first.snapshot() == second.snapshot()


class Flatland:
    """A host's world, whose objects are names."""

    def __init__(self):
        self.places = {"cat": Vec3(0), "mouse": Vec3(0, 0, 4)}

    def find(self, path):
        return path if path in self.places else None

    def position(self, name):
        return self.places[name]

    def forward(self, name):
        return Vec3(0, 0, 1)

    def move(self, name, position):
        self.places[name] = position

    def face(self, name, direction):
        pass


def test_a_hosts_world_serves_and_is_told_what_it_lacks(write):
    world = Flatland()
    cat = alone(write, "move.to", Context(world=world, object="cat"), target="mouse")
    assert after(cat, 1) == near(0, 0, 2)
    del world.places["mouse"]
    assert after(cat, 1) == near(0, 0, 2) and cat.states == ["lost"]
    with pytest.raises(WireworkError, match="Give Flatland the method `nearest`"):
        alone(write, "object.find_nearest", Context(world=world, object="cat"))
