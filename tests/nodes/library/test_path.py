"""The `path` nodes, and the `move` nodes on a map."""

import math

import numpy as np
import pytest
from pytest import approx

from support.charts import to
from support.games import alone, doing, game_of, near, place_of, thing
from support.graphs import faults, through_json, toml
from support.maps import drawn, random_map, save
from wirework.compiler import load, load_game
from wirework.nodes.library import path
from wirework.runtime import Context, PathMap, SnapshotError, Vec3, WireworkError
from wirework.runtime.reloading import carry_over

# Each pixel is a metre, and its centre is at its own x and z.
YARD = drawn("""
    ....#......
    ....#......
    ....#......
    ....#..###.
    .......#.#.
    ....#..###.
    ....#......
    ....#......
    ...........
""")
MIDDLE, EAST, CELL, DOOR = [5, 0, 4], [6, 0, 0], [8, 0, 4], np.s_[4, 4]


def walker(write, kind="move.to", start=(2, 0, 0), pixels=YARD, **ports):
    graph = alone(write, kind, **ports)
    height, width = pixels.shape
    ground = PathMap(pixels, center=Vec3((width - 1) / 2, 0, (height - 1) / 2))
    graph.context.world.use_path_map(ground)
    graph.context.object.position = Vec3(start)
    return graph, ground


def walk(graph, ground, seconds=30):
    """The places that it passes until its action ends. None may be in a wall."""
    trail = [place_of(graph)]
    while graph.states == ["busy"] and len(trail) <= seconds * 60:
        graph.advance(1 / 60)
        trail.append(place_of(graph))
        assert ground.weight(trail[-1]) < math.inf, trail[-1]
    return trail


def yard_game(write, tmp_path, kind="move.to", more=(), **ports):
    save(tmp_path / "yard.png", YARD)
    write("go.graph.toml", doing(kind, **ports))
    nodes = {
        "map": {"type": "scene.path_map", "image": "yard.png", "position": MIDDLE, "width": 11},
        "dog": thing("go", position=[2, 0, 0]),
        "go": {"type": "go.graph.toml"},
    }
    return game_of(write, nodes | dict(more))


def test_move_to_goes_through_the_door_at_its_speed_after_one_search(write, monkeypatch):
    graph, ground = walker(write, point=EAST)
    cost, route, searches = ground.route(Vec3(2, 0, 0), Vec3(EAST)).cost, ground.route, []
    monkeypatch.setattr(ground, "route", lambda *a, **k: searches.append(a) or route(*a, **k))
    trail = walk(graph, ground)
    assert (graph.states, trail[-1], len(searches)) == (["arrived"], Vec3(EAST), 1)
    assert 2 * math.hypot(1.5, 3.5) + 1 < cost < 10.3
    assert len(trail) - 1 == math.ceil(cost / 2 * 60)


@pytest.mark.parametrize("kind", ["move.to", "path.follow_flow"])
@pytest.mark.parametrize("seed", range(6))
def test_on_any_map_it_arrives_if_it_can_and_never_enters_a_wall(write, kind, seed):
    pixels, random = random_map(seed, most=12)
    ends = random.choice(np.argwhere(pixels < 255), 2) + random.uniform(-0.49, 0.49, (2, 2))
    start, goal = ([x, 0, z] for z, x in ends.tolist())
    graph, ground = walker(write, kind, start, pixels, point=goal, speed=7)
    trail = walk(graph, ground)
    expected = ("arrived", goal) if ground.reaches(start, goal) else ("blocked", start)
    assert (*graph.states, tuple(trail[-1])) == (expected[0], near(*expected[1]))


@pytest.mark.parametrize(
    ("kind", "ports"), [("move.to", {"point": EAST}), ("move.patrol", {"points": [EAST]})]
)
def test_what_does_not_use_the_map_goes_straight(write, kind, ports):
    graph, _ = walker(write, kind, **ports, use_map=False)
    graph.advance(1)
    assert tuple(place_of(graph)) == near(4, 0, 0)


def test_a_patrol_goes_round_walls_at_an_even_speed(write):
    points = [EAST, [6, 0, 1], [2, 0, 0]]
    graph, ground = walker(write, "move.patrol", points=points, mode="once")
    legs = [ground.route(a, b).cost for a, b in zip([points[-1], *points], points, strict=False)]
    trail = walk(graph, ground)
    assert (graph.states, trail[-1]) == (["done"], Vec3(2, 0, 0))
    assert len(trail) - 1 == math.ceil(sum(legs) / 2 * 60)


def test_a_patrol_comes_as_near_as_it_can_to_a_shut_point_and_goes_on(write):
    graph, ground = walker(write, "move.patrol", points=[CELL, EAST], mode="once", speed=6)
    trail = walk(graph, ground)
    assert (graph.states, trail[-1]) == (["done"], Vec3(EAST))
    assert min(math.dist(each, CELL) for each in trail) == approx(2, abs=0.1)


def test_a_patrol_on_a_map_goes_on_exactly_from_a_snapshot(write, tmp_path):
    first = yard_game(write, tmp_path, "move.patrol", points=[EAST, [2, 0, 0]], pause=0.1, speed=9)
    second = load_game(tmp_path)
    for _ in range(5):
        second.restore(through_json(first.snapshot()))
        first.advance(0.7)
        second.advance(0.7)
        assert first.snapshot() == second.snapshot()


@pytest.mark.parametrize("kind", ["move.to", "path.follow_flow"])
def test_a_goal_behind_a_wall_is_not_near(write, kind):
    graph, ground = walker(write, kind, (3, 0, 0), point=[5, 0, 0], stop_distance=2.5)
    end = walk(graph, ground)[-1]
    assert graph.states == ["arrived"] and end.x > 4.5
    assert math.dist(end, (5, 0, 0)) == approx(2.5, abs=0.04)


@pytest.mark.parametrize(
    ("ports", "state", "gap"),
    [
        ({"point": CELL}, "blocked", math.hypot(6, 4)),
        ({"point": [7, 0, 4]}, "blocked", math.hypot(5, 4)),
        ({"point": [7, 0, 4], "approach": True}, "blocked", 1),
        ({"point": [2, 0, -5], "approach": True}, "blocked", 5),
        ({"point": CELL, "stop_distance": 1.9}, "blocked", math.hypot(6, 4)),
        ({"point": CELL, "stop_distance": 2.5}, "arrived", 2.5),
    ],
)
def test_a_closed_goal_blocks_it_unless_it_can_come_near_enough(write, ports, state, gap):
    graph, ground = walker(write, **ports)
    end = walk(graph, ground)[-1]
    assert (graph.states, math.dist(end, ports["point"])) == ([state], approx(gap, abs=0.04))


@pytest.mark.parametrize("kind", ["move.to", "path.follow_flow"])
@pytest.mark.parametrize("start", [(4.2, 0, 1), (-3, 0, 1)])
def test_it_walks_out_of_a_wall_and_onto_the_map(write, kind, start):
    graph, _ = walker(write, kind, start, point=EAST)
    graph.advance(10)
    assert graph.states == ["arrived"] and place_of(graph) == Vec3(EAST)


@pytest.mark.parametrize("kind", ["move.to", "path.follow_flow"])
def test_it_turns_back_from_a_door_that_shuts_and_takes_it_when_it_opens(write, kind):
    for reopens, farthest in ((False, 7.5), (True, 4)):
        graph, ground = walker(write, kind, point=EAST)
        walk(graph, ground, 0.5)
        ground.paint(DOOR, 255)
        walk(graph, ground, 0.5)
        ground.paint(DOOR, None if reopens else 255)
        assert max(each.z for each in walk(graph, ground)) == approx(farthest, abs=0.5)
        assert graph.states == ["arrived"]
    graph, ground = walker(write, kind, point=EAST)
    walk(graph, ground, 0.5)
    ground.paint(np.s_[:, 4], 255)
    assert len(walk(graph, ground)) == 2 and graph.states == ["blocked"]


def test_it_finds_its_way_again_after_a_shove(write):
    graph, ground = walker(write, point=EAST)
    walk(graph, ground, 3.5)
    graph.context.object.position = Vec3(3, 0, 1)
    walk(graph, ground)
    assert graph.states == ["arrived"]


def test_it_catches_a_target_that_runs_round_a_wall_with_few_searches(write, tmp_path, monkeypatch):
    write("run.graph.toml", doing("move.to", point=[10, 0, 8], speed=1))
    hare = {"hare": thing("run", position=[5, 0, 0]), "run": {"type": "run.graph.toml"}}
    game = yard_game(write, tmp_path, more=hare, target="hare", speed=1.6, stop_distance=0.5)
    ground, dog = game.world.path_map(), game.world.find("dog")
    find, searches = type(ground._grid).find, []
    monkeypatch.setattr(type(ground._grid), "find", lambda *a: searches.append(a) or find(*a))
    while game.graphs["dog/go"].states == ["busy"] and game.clock.tick < 900:
        game.step()
        assert ground.weight(dog.position) == 1
    assert game.graphs["dog/go"].states == ["arrived"] and len(searches) < game.clock.tick / 4
    assert math.dist(dog.position, game.world.find("hare").position) <= 0.52


def door_graph(write):
    shape = {"position": [4, 0, 4], "shape": "box", "size": [1, 1]}
    nodes = {
        "open": {"type": "chart.state", "entry": to("lift")},
        "shut": {"type": "chart.state", "entry": to("drop")},
        "drop": {"type": "path.paint", **shape},
        "lift": {"type": "path.erase", **shape},
    }
    nodes["open"]["transitions"] = [{"after": 1.0, "to": "shut"}]
    nodes["shut"]["transitions"] = [{"after": 6.0, "to": "open"}]
    write("door.graph.toml", toml("statechart", initial="open", nodes=nodes))
    return {"gate": thing("door"), "door": {"type": "door.graph.toml"}}


def test_a_snapshot_holds_the_paint_and_the_route_and_the_game_goes_on_the_same(write, tmp_path):
    game = yard_game(write, tmp_path, more=door_graph(write), point=EAST)
    other, saves = load_game(tmp_path), []
    for _ in range(10):
        saves.append(through_json(game.snapshot()))
        game.advance(0.9)
    assert saves[5]["objects"]["dog"]["position"][2] > 6  # it has had to go round
    assert saves[2]["graphs"]["dog/go"]["nodes"]["it"]["trip"]["ahead"][-1] == EAST
    for index in (3, 0, 8, 1):
        other.restore(saves[index])
        assert other.world.path_map().pixels[DOOR] == (255 if index == 3 else 0)
        other.advance(0.9 * (10 - index))
        assert other.snapshot() == game.snapshot()
    with pytest.raises(SnapshotError, match="damaged"):
        other.restore(saves[3] | {"paint": saves[3]["paint"] | {"pixels": "AAAA"}})
    assert other.snapshot() == game.snapshot()


def test_a_hot_reload_takes_the_new_image_and_keeps_the_games_paint(write, tmp_path):
    game = yard_game(write, tmp_path, more=door_graph(write), point=EAST)
    game.advance(1.5)
    opened = YARD.copy()
    opened[2, 4] = 0
    save(tmp_path / "yard.png", opened)
    new, notes = carry_over(game, game.settings)
    assert (notes, *new.world.path_map().pixels[[2, 4], 4]) == ([], 0, 255)
    new.advance(3.5)
    assert new.graphs["dog/go"].states == ["arrived"]
    save(tmp_path / "yard.png", opened.repeat(2, 0).repeat(2, 1))
    assert "size changed" in carry_over(game, game.settings)[1][0]


def test_a_map_is_placed_through_its_parents(write, tmp_path):
    save(tmp_path / "m.png", drawn("#."))
    nodes = {
        "level": thing("map", position=[0, 1, 9], rotation=[0, 60, 0], scale=[2, 2, 2]),
        "map": {"type": "scene.path_map", "image": "m.png", "width": 4, "yaw": 30},
    }
    assert tuple(game_of(write, nodes).world.path_map().to_world((0, 0))) == near(0, 1, 11)


def test_a_scenes_map_must_be_one_readable_image_and_a_prefab_has_none(write, tmp_path):
    ground = {"type": "scene.path_map", "image": "yard.png"}
    assert "yard.png" in faults(write("a.scene.toml", toml("scene", nodes={"map": ground})))[0]
    with pytest.raises(WireworkError, match="a prefab can't have a path map"):
        yard_game(write, tmp_path, "object.spawn", prefab="a.scene.toml")
    two = toml("scene", nodes={"map": ground, "second": ground})
    (fault,) = faults(write("b.scene.toml", two))
    assert "node 'second': a scene has one path map, and 'map' is that" in fault
    one = toml("scene", nodes={"map": ground, "second": ground | {"bypass": True}})
    scene = write("b.scene.toml", one)
    assert faults(scene) == []
    write("yard.png", "no image")
    (fault,) = faults(scene)
    assert "node 'map': port 'image': 'yard.png': the map is damaged" in fault


def test_blocked_is_a_failure_in_a_tree(write):
    nodes = {"go": {"type": "move.to", "point": [3, 0, 0]}}
    tree = load(write("tree.graph.toml", toml("behavior", nodes=nodes)))()
    tree.context.world.use_path_map(PathMap(YARD))
    tree.advance(0.1)
    assert tree.outcome == "failure"


def test_a_found_path_can_be_followed(write):
    nodes = {
        "busy": {"type": "chart.state", "entry": to("find")},
        "find": {"type": "path.find", "point": EAST, "found": to("go")},
        "go": {"type": "move.follow_path", "points": {"from": "find.points"}, "arrived": to("end")},
        "end": {"type": "chart.state"},
    }
    host = Host(PathMap(YARD, center=Vec3(MIDDLE)))
    graph = load(write("a.graph.toml", toml("statechart", initial="busy", nodes=nodes)))
    graph = graph(Context(world=host, object="me"))
    assert walk(graph, host.ground)[-1] == Vec3(EAST) and graph.states == ["end"]
    assert alone(write, "path.find", Context(world=host, object="me"), point=CELL).states == [
        "none"
    ]


class Host:
    """The least that another program's world needs."""

    def __init__(self, ground):
        self.ground, self.place = ground, Vec3(2, 0, 0)

    def position(self, thing):
        return self.place

    def forward(self, thing):
        return Vec3(0, 0, 1)

    def move(self, thing, position):
        self.place = position

    def face(self, thing, direction):
        pass

    def path_map(self, thing):
        return self.ground


@pytest.mark.parametrize(
    ("pixels", "goal", "expected"),
    [
        (None, (5, 9, 4), (5, True, True, 1, (0.6, 0, 0.8), 5)),
        ("..~~.", (4, 0, 0), (12.5, True, True, 8, (1, 0, 0), 12.5)),
        (".#... .....", (0, 0, 0), (4, True, False, 1, (0, 0, 1), 4)),
        (".#...", (0, 0, 0), (math.inf, False, False, 1, (0, 0, 0), math.inf)),
        (".....", None, (math.inf, False, False, 1, (0, 0, 0), math.inf)),
    ],
)
def test_the_questions(pixels, goal, expected):
    ground = pixels and PathMap(drawn(pixels), center=Vec3(2, 0, pixels.count(" ") / 2))
    context, point = Context(world=Host(ground), object="me"), goal and Vec3(goal)
    cost, reaches, is_clear, weight, direction, flow_cost = expected
    assert path.cost_of(context, point=point) == approx(cost)
    assert path.is_reachable(context, point=point) is reaches
    assert path.is_clear(context, point=point) is is_clear
    assert path.weight_at(context) == weight
    flow = path.flow_at(context, point=point)
    assert (tuple(flow.direction), flow.cost) == (near(*direction), approx(flow_cost))


def test_with_no_map_the_flow_is_straight(write):
    graph = alone(write, "path.follow_flow", point=[3, 7, 4], speed=2.5)
    graph.advance(2)
    assert graph.states == ["arrived"] and place_of(graph) == Vec3(3, 0, 4)


def test_a_wanderer_keeps_out_of_walls(write):
    graph, ground = walker(write, "move.wander", pause=0, speed=9, stops=30)
    assert len({tuple(each) for each in walk(graph, ground)}) > 100 and graph.states == ["done"]


def test_a_fugitive_runs_along_a_wall_and_stands_still_in_a_corner(write):
    graph, ground = walker(write, "move.flee", (2, 0, 2), point=[0, 0, 2.3], safe_distance=20)
    trail = walk(graph, ground, 3)
    assert math.dist(trail[-1], (3.5, 0, -0.5)) < 0.4 and trail[-30] == trail[-1]
