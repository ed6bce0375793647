"""The library's nodes on a host's objects. Expected values come from geometry."""

import dataclasses
import gc
import json
import math
import random
import weakref

import pygame
import pytest

from support.graphs import faults, toml
from wirework.compiler import load
from wirework.runtime import Context, Vec2, Vec3, WireworkError
from wirework.runtime.hosting import RayHit, Runner, SpriteWorld, World2D, World3D
from wirework.runtime.hosting.worlds import wall_map
from wirework.runtime.paths import grid, running

POINTS = {"type": "list[vec2]", "default": [[0, 0]]}


def chart(action, exits=(), **inputs):
    nodes = {"busy": {"type": "chart.state", "entry": {"to": "act"}}}
    nodes["act"] = action | {each: {"to": each} for each in exits}
    nodes |= {each: {"type": "chart.state"} for each in exits}
    return toml("statechart", initial="busy", inputs=inputs, nodes=nodes)


def one_node(kind, node, **outputs):
    return toml(kind, nodes={"it": node}, outputs={k: {"from": v} for k, v in outputs.items()})


SPEED = {"speed": {"expr": "speed"}}
VIEW = {"target": "prey", "reach": 80, "angle": 100}
GRAPHS = {
    "chase": chart(
        {"type": "move.to", "target": "prey"} | SPEED, ["arrived", "lost", "blocked"], speed=60.0
    ),
    "patrol": chart(
        {"type": "move.patrol", "points": {"expr": "route"}} | SPEED, route=POINTS, speed=60.0
    ),
    "typed": chart({"type": "move.patrol", "points": [[30, 0], [30, 40]], "speed": 10}),
    "nearest": chart({"type": "object.find_nearest", "tag": "coin"}, ["found", "none"]),
    "destroy": chart({"type": "object.destroy", "object": "prey"}),
    "report": chart(
        {"type": "event.send", "event": "seen", "at": {"expr": "home"}}, home={"type": "vec3"}
    )
    + '\n[events.seen]\nfields.at = { type = "vec3" }\n',
    "sees": one_node("function", {"type": "physics.can_see"} | VIEW, seen="it"),
    "cone": one_node("physics", {"type": "probe.view_cone", "every": 0.01} | VIEW, seen="it.seen"),
    "ray": one_node(
        "function",
        {"type": "physics.ray", "direction": [0, 1]},
        **{each: f"it.{each}" for each in ("object", "point", "normal", "distance")},
    ),
}


@pytest.fixture(scope="module")
def start(tmp_path_factory):
    folder = tmp_path_factory.mktemp("worlds")
    for name, text in GRAPHS.items():
        (folder / f"{name}.graph.toml").write_text(text)

    def start(name, world, thing, **inputs):
        return load(folder / f"{name}.graph.toml")(Context(world=world, object=thing), **inputs)

    return start


@dataclasses.dataclass  # so it can't be hashed, and two in one place are equal
class Thing:
    at: tuple
    way: tuple = ()


class Placed:
    def position_of(self, thing):
        return thing.at

    def set_position(self, thing, position):
        thing.at = position


class Flat(Placed, World2D):
    pass


class Space(Placed, World3D):
    def __init__(self, balls=()):  # with no call of ours
        self.balls = balls

    def first_hit(self, start, end, ignore):
        start, way = pygame.Vector3(start), pygame.Vector3(end) - start
        for centre, radius in self.balls:
            nearest = start + way * pygame.math.clamp(way.dot(centre - start) / way.dot(way), 0, 1)
            if nearest.distance_to(centre) < radius:
                return nearest
        return None


def sprite(group, x, y, kind=pygame.Rect):
    made = pygame.sprite.Sprite(group)
    made.rect = kind(0, 0, 20, 20)
    made.rect.center = x, y
    return made


def hunt(start, world, hunter, prey, **inputs):
    world.add(prey, "prey")
    return start("chase", world, hunter, **inputs)


@pytest.mark.parametrize("kind", [pygame.Rect, pygame.FRect])
@pytest.mark.parametrize("way", [(3, 4), (-3, -4), (-5, 0)])
def test_a_walk_of_a_tenth_of_a_pixel_a_tick_keeps_its_speed_in_every_direction(start, kind, way):
    group, world = pygame.sprite.Group(), SpriteWorld()
    hunter = sprite(group, 500, 500, kind)
    graph = hunt(start, world, hunter, sprite(group, 500 + 20 * way[0], 500 + 20 * way[1]), speed=5)
    graph.advance(3)
    assert hunter.rect.center == pytest.approx((500 + 3 * way[0], 500 + 3 * way[1]), abs=0.02)
    assert world.direction_of(hunter) == pytest.approx((way[0] / 5, way[1] / 5), abs=0.01)
    assert graph.states == ["busy"]
    hunter.rect.x += 200  # the host's own move counts
    assert world.position(hunter).x == pytest.approx(700 + 3 * way[0], abs=0.02)


def test_a_route_is_typed_as_pairs_or_given_as_the_hosts_vectors(start):
    walker = Thing((0, 0))
    start("typed", Flat(), walker).advance(5)
    assert walker.at == pytest.approx((30, 20), abs=0.01)
    walker, route = Thing((0, 0)), [pygame.Vector2(0, -30), (-60, -30)]
    graph = start("patrol", Flat(), walker, route=route)
    graph.advance(1)
    assert walker.at == pytest.approx((-30, -30), abs=0.01)
    graph.restore(graph.snapshot())
    assert graph.route == [Vec2(0, -30), Vec2(-60, -30)]
    with pytest.raises(TypeError, match=r"two numbers, \(x, y\), and not 3"):
        start("patrol", Flat(), walker, route=(3, 4))


def test_a_pair_stands_only_for_a_place(write):
    found = faults(write("a.graph.toml", chart({"type": "object.set_scale", "scale": [2, 2]})))
    assert "Write [x, y, z]" in found[0]


def test_move_to_and_patrol_in_3d(start):
    hunter = Thing((1, 1, 1))
    graph = hunt(start, Space(), hunter, Thing((3, 4, 7)), speed=3.5)
    graph.advance(1)
    assert hunter.at == pytest.approx((2, 2.5, 4), abs=1e-3)
    graph.advance(1.1)
    assert hunter.at == (3, 4, 7) and graph.states == ["arrived"]
    walker = Thing((0, 0, 0))
    start("typed", Space(), walker).advance(5)
    assert walker.at == pytest.approx((30, 0, 20), abs=0.01)


def test_with_z_up_places_cross_the_runner_in_the_hosts_axes(start):
    class Upright(Space):
        up = "z"

    runner, heard = Runner(world := Upright()), []
    runner.on("seen", lambda message: heard.append(tuple(message.at)))
    world.add(Thing((0, 9, 12)), "prey")
    chase, typed, report = (
        type(start(name, world, Thing((0, 0, 0)), **inputs))
        for name, inputs in (("chase", {}), ("typed", {}), ("report", {"home": Vec3()}))
    )
    runner.add(chase, hunter := Thing((0, 0, 0)), speed=1)
    runner.add(typed, walker := Thing((0, 0, 0)))
    mind = runner.add(report, home=(1, 2, 3))
    runner.step(300)
    assert hunter.at == pytest.approx((0, 3, 4), abs=0.01)
    assert walker.at == pytest.approx((30, 20, 0), abs=0.01)
    assert world.direction_of(walker) == pytest.approx((0, 1, 0), abs=0.01)  # it turns about Z
    assert heard == [(1, 2, 3)] and mind.home == Vec3(1, 2, 3)
    assert runner.snapshot()["members"]["report/report"][1] == {"home": [1, 3, 2]}


def test_a_save_loads_in_a_new_world_with_its_headings_and_its_lost_objects(start):
    runner = Runner(world := Flat())
    world.add(prey := Thing((0, 500)), "prey")
    chase = type(start("chase", world, None))
    runner.add(chase, hunter := Thing((0, 0)))
    runner.step(60)
    world.remove(prey)
    saved, name = json.dumps(runner.snapshot()), world.path(hunter)

    runner = Runner(world := Flat())
    world.add(hunter, name)
    runner.add(chase)  # which stands for importing it
    runner.restore(json.loads(saved))
    assert world.direction_of(hunter) == pytest.approx((0, 1), abs=0.01)
    runner.step()
    assert runner.get(chase, hunter).states == ["lost"]


@pytest.mark.parametrize(("gap", "is_open"), [(19, False), (20, True)])
@pytest.mark.parametrize("aside", [0, 12], ids=["a doorway", "two corners"])
def test_a_gap_that_is_narrower_than_a_walker_is_shut(gap, is_open, aside):
    walls = [(100, 0, 10, 90), (100 + aside, 90 + gap, 10, 200)]
    ground = Flat(walls, (200, 200), clearance=10).path_map(None)
    assert ground.reaches(Vec3(20, 0, 20), Vec3(180, 0, 180)) == is_open


def test_a_way_keeps_to_the_middle_of_a_tight_corridor(start):
    world = Flat()
    world.set_grid(["#" * 22, "#...#", "###.#", "###.#", *["#" * 22] * 18], 32, clearance=14)
    hunter, corner = Thing((48, 48)), pygame.Vector2(96, 64)
    graph, nearest = hunt(start, world, hunter, Thing((112, 112))), math.inf
    for _ in range(150):
        graph.advance(1 / 60)
        nearest = min(nearest, corner.distance_to(hunter.at))
    assert graph.states == ["arrived"] and nearest > 10


def test_the_compiled_search_is_loaded_with_the_walls_or_never(monkeypatch):
    loads = []
    monkeypatch.setattr(wall_map, "warm_up", lambda: loads.append("with the walls"))
    monkeypatch.setattr(running, "PLAIN_SECONDS", -1)
    monkeypatch.setattr(wall_map, "RUNNER", searcher := running.Runner())
    monkeypatch.setattr(grid, "RUNNER", searcher)
    ground = Flat([(50, 0, 9, 50)], (99, 99)).path_map(None)
    assert len(ground.route(Vec3(9, 0, 9), Vec3(90, 0, 9)).points) > 2
    assert not loads and not searcher._loaded
    Flat([], (999, 999), clearance=9)
    assert loads


ROWS = ["..........", "....#.....", "....#.....", "....#.....", "....#....."]


@pytest.mark.parametrize("as_grid", [False, True])
def test_a_way_goes_round_walls_with_room_to_spare_to_a_goal_that_touches_one(start, as_grid):
    wall, world = pygame.FRect(160, 40, 40, 160), Flat()
    if as_grid:
        world.set_grid(ROWS, 40, clearance=10)
    else:
        world.set_walls([wall], (400, 200), clearance=10)
    hunter, trail = Thing((100, 180)), []
    graph = hunt(start, world, hunter, Thing((205, 180)), speed=120)
    while graph.states == ["busy"] and len(trail) < 600:
        graph.advance(1 / 60)
        trail.append(hunter.at)
    assert graph.states == ["arrived"] and hunter.at == (205, 180)
    assert not any(wall.inflate(16, 16).collidepoint(each) for each in trail[:-10])
    shortest = math.dist((100, 180), (150, 30)) + 60 + 150
    assert len(trail) * 2 == pytest.approx(shortest, rel=0.05)
    world.set_walls([(161, 0, 1, 100), (161, 100, 1, 100)], (400, 200))
    graph = start("chase", world, Thing((100, 180)))
    graph.advance(0.1)
    assert graph.states == ["blocked"]


@pytest.mark.parametrize("unit", [1, 0.01], ids=["whole pixels", "tiles"])
def test_a_host_that_resolves_collisions_slides_a_walker_and_then_blocks_it(start, unit):
    class Walled(Flat):
        def set_position(self, thing, position):
            asked.append(position[0])
            x, y = min(position[0], 100 * unit), position[1]
            thing.at = (int(x), int(y)) if unit == 1 else (x, y)

    hunter, asked = Thing((80 * unit, 0)), []
    graph = hunt(start, Walled(), hunter, Thing((130 * unit, 90 * unit)), speed=40 * unit)
    graph.advance(2)
    assert graph.states == ["busy"] and hunter.at[0] == 100 * unit and hunter.at[1] > 60 * unit
    graph.advance(5)
    assert graph.states == ["blocked"] and max(asked) < 102 * unit


def test_a_killed_sprite_is_lost_and_its_name_can_be_used_again(start):
    group, world = pygame.sprite.Group(), SpriteWorld()
    hunter, prey = sprite((), 0, 0), sprite(group, 500, 0)  # one in no group was never killed
    graph = hunt(start, world, hunter, prey)
    graph.advance(1)
    with pytest.raises(ValueError, match="named 'prey' already"):
        world.add(sprite(group, 0, 0), "prey")
    prey.kill()
    graph.advance(1)
    assert graph.states == ["lost"] and hunter.rect.center == (60, 0)
    assert world.is_gone("prey") and not world.is_gone(world.path(hunter))
    world.add(again := sprite(group, 0, 0), "prey")
    start("destroy", world, hunter)
    assert not again.alive() and world.find("prey") is None


def test_what_is_gone_is_let_go_of_and_still_known_to_be_gone():
    world, group = SpriteWorld(), pygame.sprite.Group()
    shots = []
    for _ in range(500):
        world.add(shot := sprite(group, 0, 0), tags="shot")
        shots.append(weakref.ref(shot))
        shot.kill()
    gc.collect(1)
    assert sum(each() is not None for each in shots) < 70
    assert world.is_gone("Sprite.1") and not world.is_gone("Sprite.501")
    assert world.tagged("shot") == []


def test_objects_that_are_equal_are_told_apart_and_found_by_tag(start):
    world = Flat()
    seeker, twin, far = Thing((0, 0)), Thing((0, 0)), Thing((9, 9))
    assert [world.add(each, tags=["coin"]) for each in (far, seeker, twin)] == [
        f"Thing.{count}" for count in (1, 2, 3)
    ]
    assert world.nearest(seeker, "coin", 99) is twin
    world.remove(twin)
    assert world.nearest(seeker, "coin", 99) is far and world.nearest(seeker, "coin", 12) is None
    assert start("nearest", world, seeker).states == ["found"]


@pytest.mark.parametrize("node", ["sees", "cone"])
@pytest.mark.parametrize("size", [2, 3], ids=["2D", "3D"])
def test_sight_agrees_with_geometry(start, node, size):
    dice, vector = random.Random(size), [pygame.Vector2, pygame.Vector3][size - 2]

    def point(reach):
        return vector([dice.uniform(-reach, reach) for _ in range(size)])

    def hidden(a, b):
        """By how much the line goes into an obstacle, from many points on it."""
        samples = [a.lerp(b, step / 100) for step in range(101)]
        if size == 3:
            return max(radius - each.distance_to(at) for each in samples for at, radius in balls)
        return max(
            min(x - left, left + width - x, y - top, top + height - y)
            for x, y in samples
            for left, top, width, height in walls
        )

    walls, balls = [(10, -20, 12, 50), (-40, 5, 30, 10)], [(pygame.Vector3(8, 0, 0), 18)]
    world = Flat(walls, (-99, -99, 200, 200)) if size == 2 else Space(balls)
    world.direction_of = lambda thing: thing.way
    world.add(prey := Thing(point(1)), "prey")
    graph, reasons = start(node, world, eye := Thing(point(1), point(1))), set()
    for _ in range(120):
        eye.at, prey.at = point(50), point(50)
        eye.way = (line := prey.at - eye.at).normalize() + point(1.5)
        aside = math.degrees(math.acos(line.normalize().dot(eye.way.normalize())))
        margins = line.length() - 80, aside - 50, hidden(eye.at, prey.at)
        if min(map(abs, margins)) > 1:
            assert graph().seen == (max(margins) < 0)
            reasons.add(tuple(each > 0 for each in margins))
    assert reasons >= {(0, 0, 0), (1, 0, 0), (0, 1, 0), (0, 0, 1)}


def test_a_ray_tells_of_the_wall_that_it_meets_and_cannot_slip_between_two(start):
    door = sprite((), 10, 50)
    world = Flat([(-20, 70, 40, 5), door, (-20, 40, 20, 20)], (99, 99))
    world.add(door, "door")
    assert start("ray", world, Thing((0, 10)))() == ("door", Vec3(0, 0, 40), Vec3(0, 0, -1), 30)
    assert world.first_hit((5, 0), (5, 99), [door]) == RayHit((5, 70), (-20, 70, 40, 5), (0, -1))
    assert world.first_hit((5, 40), (5, 0), []) is None  # it leaves the wall that it touches


def fault_of(start, name, world):
    with pytest.raises((WireworkError, AttributeError, TypeError)) as caught:
        graph = start(name, world, Thing((0, 0, 0)))
        graph.advance(0.1) if name == "chase" else graph()
    return "\n".join([str(caught.value), *caught.value.__notes__])


@pytest.mark.parametrize(
    ("name", "base", "methods", "expected"),
    [
        (
            "chase",
            World3D,
            {"position_of": Placed.position_of},
            "Give Mine the method `set_position`: `def set_position(self, thing: Any, position: tu",
        ),
        ("chase", Flat, {}, "Mine.position_of gave (0, 0, 5), and must give two numbers (x, y)"),
        ("sees", Space, {"first_hit": World3D.first_hit}, "`def first_hit(self, start: tuple, e"),
        ("sees", Space, {"first_hit": lambda *_: False}, "gave False, and must give three numbers"),
    ],
)
def test_a_fault_of_a_hosts_world_names_the_node_and_the_method(
    start, name, base, methods, expected
):
    world = type("Mine", (base,), methods)()
    world.add(Thing((0, 0, 5)), "prey")
    message = fault_of(start, name, world)
    assert expected in message and f"{name}.graph.toml: in node" in message


BARE = {
    "find": lambda self, path: Thing((0, 0, 5)),
    "position": lambda self, thing: Vec3(thing.at),
    "middle": lambda self, thing: Vec3(thing.at),
    "forward": lambda self, thing: Vec3(0, 0, 1),
    "move": lambda self, thing, position: None,
    "cast_ray": lambda *_: None,
}


@pytest.mark.parametrize(
    ("name", "methods", "expected"),
    [
        ("chase", {"move": None}, "`def move(self, thing: Any, position: Vec3) -> None`"),
        ("chase", {"move": lambda self, at: 0}, "Mine.move must be a method like `def move(self,"),
        ("chase", {"forward": lambda *_: (1, 0)}, "Mine.forward gave (1, 0), and must give a Vec3"),
        ("sees", {"forward": None}, "`def forward(self, thing: Any) -> Vec3`"),
        ("sees", {"cast_ray": None}, "`def cast_ray(self, origin: Vec3, direction: Vec3, reach:"),
        ("sees", {"cast_ray": lambda *_: False}, "gave False, and must give a Hit or None"),
    ],
)
def test_so_does_a_fault_of_one_that_meets_the_protocols_itself(start, name, methods, expected):
    world = type("Mine", (), {key: each for key, each in (BARE | methods).items() if each})()
    message = fault_of(start, name, world)
    assert expected in message and f"{name}.graph.toml: in node" in message


def test_a_runner_is_told_of_such_a_fault_too(start):
    methods = {name: each for name, each in BARE.items() if name != "move"}
    runner = Runner(type("Mine", (), methods | {"path": lambda *_: "it"})())
    runner.add(type(start("chase", Flat(), None)), Thing((0, 0, 0)))
    with pytest.raises(AttributeError, match="Give Mine the method `move`: `def move"):
        runner.step()


@pytest.mark.parametrize(
    ("make", "expected"),
    [
        (lambda: type("Mine", (Flat,), {"move": print}), "Name it set_position"),
        (lambda: type("Mine", (Flat,), {"kill": lambda self: 0})(), r"`def kill\(self, thing"),
        (lambda: Flat([(0, 0, 5, 5)]), "walls need the area"),
        (lambda: Flat([(0, 0, 5)], (9, 9)), r"a wall is \(left, top, width, height\)"),
        (lambda: Flat().set_grid([], 32), "is empty"),
        (lambda: Flat().add("player", Thing((0, 0))), "the object comes first"),
    ],
)
def test_a_mistake_in_setting_up_is_refused_at_once(make, expected):
    with pytest.raises((TypeError, ValueError), match=expected):
        make()
