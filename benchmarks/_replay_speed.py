"""How much faster than real time a crowded outpost runs with no picture."""

import math
import shutil
import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from importlib import resources
from pathlib import Path

from _measure import Scorecard
from _outpost import start_in_arena

from wirework.compiler import load_game
from wirework.runtime import Game, GameObject, Vec3
from wirework.runtime.maths import cross, distance, dot, normalize
from wirework.runtime.paths.warming import warm_up

GUARDS, CRATES = 20, 50  # beside the captain and the barrels
GOAL = 30
PATROL_TICKS, FIGHT_TICKS = 1200, 1200
ROUNDS = 5
UP = Vec3(0, 1, 0)

Spot = tuple[float, float]  # x and z

# Sixteen guards walk the yard, most of them in lanes that others cross. Four keep the outskirts.
_ROUTES: list[list[Spot]] = [
    [(-4, -3), (-4, 3), (-1, 2)],
    [(4, 3), (4, -3), (1, -1)],
    [(-2, -3.5), (3, -3.5)],
    [(-6.5, 8), (-8.9, 5.2), (-6.1, 8.2)],
    [(-3, 3), (-3, -2.5)],
    [(-2, -2.5), (-2, 1)],
    [(0, -2.5), (0, 2.5)],
    [(2, 2.5), (2, -2.5)],
    [(3, -2), (3, 2)],
    [(-1, -4.4), (2, -4.4)],
    [(-2, 3.3), (2, 3.3)],
    [(3, 4.2), (6.5, 2.8), (4.4, 2.2)],
    [(-4.9, 1), (-4.9, -2.5)],
    [(1, 1.5), (1, -2.5), (-0.8, -2)],
    [(5, -0.2), (7.6, 0.2)],
    [(-3.8, 4.2), (-0.5, 2.5), (-3.6, 2.2)],
    [(4.4, -4.3), (2.4, -2.8), (3.8, -1.2)],
    [(-8.9, -4.8), (-8.9, 0.8)],
    [(6, 9.3), (9, 9.3), (9.2, 5.4)],
    [(-8.8, 9.2), (-6.1, 9.3)],
]
# Rows of stores along the walls and fences: the first place, the step, and how many stand on it.
_STORES: list[tuple[Spot, Spot, int]] = [
    ((-5.9, -5.8), (1.0, 0), 3),
    ((-6.2, -4.7), (0, 1.0), 2),
    ((-6.4, -0.6), (0, 1.0), 4),
    ((-4.2, 5.9), (1.0, 0.1), 3),
    ((3.2, 5.9), (1.0, -0.1), 4),
    ((7.9, 1.3), (-0.1, 1.0), 2),
    ((5.2, 4.7), (1.0, -0.3), 2),
    ((-1.2, -0.4), (0, 1.0), 2),
    ((-5.0, 2.6), (0, 1.0), 1),
    ((1.9, -5.8), (0, 1.0), 1),
    ((2.6, 7.9), (1.0, 0), 4),
    ((-9.4, 7.2), (0, 1.0), 2),
]


def crowded_outpost(folder: Path) -> Path:
    """Copies the example into a folder, with 20 guards and 50 crates in its arena."""
    example = Path(str(resources.files("wirework.examples"))) / "outpost"
    left_out = shutil.ignore_patterns("build", "tests", "art", "__pycache__")
    project = Path(shutil.copytree(example, folder / "outpost", ignore=left_out))
    start_in_arena(project)
    guards = ["name,position.x,position.z,rotation.y,route,speed,nerve"]
    for n, ((x, z), *others) in enumerate(_ROUTES):
        route = [[east, 0, south] for east, south in (*others, (x, z))]
        yaw = math.degrees(math.atan2(route[0][0] - x, route[0][2] - z))
        guards.append(f'guard_{n + 1},{x},{z},{yaw:.0f},"{route}",{2.8 + n % 6 / 10},{n % 4 / 6}')
    low = [(x + n * dx, 0.0, z + n * dz) for (x, z), (dx, dz), row in _STORES for n in range(row)]
    high = [(x, 0.9, z) for x, _, z in low[: CRATES - len(low)]]
    crates = ["name,position.x,position.y,position.z,rotation.y,scale"]
    for n, (x, y, z) in enumerate(low + high):
        crates.append(f"crate_{n + 1},{x:.2f},{y},{z:.2f},{n * 7 % 11 - 5},{0.8 if y else 1}")
    assert (len(guards), len(crates)) == (GUARDS + 1, CRATES + 1)
    for name, rows in ("guards", guards), ("crates", crates):
        (project / "tables" / f"{name}.csv").write_text("\n".join([*rows, ""]), encoding="utf-8")
    return project


@dataclass
class Evidence:
    """What has happened in a stretch of play, noted after each tick."""

    game: Game
    ticks: int = 0
    walked: dict[str, float] = field(default_factory=dict)  # metres, by guard or crate
    states: dict[str, set[str]] = field(default_factory=dict)  # the guards that were in each
    walking: int = 0  # the guards that moved, summed over the ticks
    _places: dict[GameObject, Vec3] = field(default_factory=dict)

    def note(self) -> None:
        world = self.game.world
        self.ticks += 1
        for thing in world.tagged("target"):
            place = world.position(thing)
            stride = distance(place, self._places.get(thing, place))
            self._places[thing] = place
            self.walked[thing.path] = self.walked.get(thing.path, 0.0) + stride
            if "guard" in thing.tags:
                self.walking += stride > 1e-3
                for state in self.game.graphs[f"{thing.path}/brain"].states:
                    self.states.setdefault(state, set()).add(thing.path)

    def count(self, state: str) -> int:
        return len(self.states.get(state, ()))

    def moved(self, group: str, metres: float) -> int:
        return sum(far > metres for path, far in self.walked.items() if path.startswith(group))


Orders = tuple[float, float, str]  # the stick, and an action to tap


def _intruder(game: Game) -> Orders:
    """He runs a ring round the yard, strikes at whoever is in reach, and dodges each blow."""
    world, player, camera = game.world, game.world.find("player"), game.world.camera()
    assert player and camera
    here, action = world.position(player), ""
    angle = math.atan2(here.x, here.z) + 0.6
    way = normalize(Vec3(4.2 * math.sin(angle), here.y, 4.2 * math.cos(angle)) - here)
    for guard in world.tagged("guard"):
        gap, warning = distance(world.position(guard), here), world.find(f"{guard.path}/warning")
        if gap < 3 and warning and warning.visible:
            aside = cross(UP, world.forward(guard))
            way, action = aside if dot(aside, here - world.position(guard)) > 0 else -aside, "dodge"
            break
        if gap < 1.7 and world.find(f"{guard.path}/legs"):
            action = "strike"
    right, _, _ = world.camera_axes(camera)
    return dot(way, right), dot(way, cross(UP, right)), action


def _obey(game: Game, orders: Orders) -> None:
    game.input.move("move", *orders[:2])
    if orders[2]:
        game.input.tap(orders[2])


@dataclass
class Stretch:
    """Some play from a snapshot, with its input written down, so that only the game is timed."""

    game: Game
    ticks: int
    player: Callable[[Game], Orders] | None = None

    def __post_init__(self) -> None:
        game = self.game
        self.start, self.evidence = game.snapshot(), Evidence(game)
        self._orders: dict[int, Orders] = {}
        for tick in range(self.ticks):
            if self.player and tick % 6 == 0:  # he takes a look ten times a second
                _obey(game, self._orders.setdefault(tick, self.player(game)))
            game.step()
            self.evidence.note()
        self._end = game.snapshot()

    def play(self) -> None:
        """From where the game is, which should be `start`."""
        for tick in range(self.ticks):
            if orders := self._orders.get(tick):
                _obey(self.game, orders)
            self.game.step()

    def seconds(self) -> float:
        """Of the processor, for one tick."""
        self.game.restore(self.start)
        began = time.process_time()
        self.play()
        spent = time.process_time() - began
        assert self.game.snapshot() == self._end, "the same input has given another game"
        return spent / self.ticks


def patrol_and_fight(project: Path) -> dict[str, Stretch]:
    """The guards walk their rounds while the player waits outside. Then he comes in."""
    game = load_game(project)
    game.advance(2)
    patrol = Stretch(game, PATROL_TICKS)
    return {"patrol": patrol, "fight": Stretch(game, FIGHT_TICKS, _intruder)}


def crowded_yard(card: Scorecard, folder: Path) -> None:
    """Twenty seconds of patrol, and twenty of a fight."""
    warm_up()  # or some rounds would search in Python, and one would pay for loading the kernels
    stretches = patrol_and_fight(crowded_outpost(folder))
    patrol, fight = (each.evidence for each in stretches.values())
    assert patrol.moved("guards/", 5) == GUARDS and patrol.count("patrol") == GUARDS + 1
    assert fight.count("chase") >= 12 and fight.count("attack") >= 4, fight.states
    assert fight.moved("crates/", 0.2) >= 3
    assert fight.game.graphs["rules/referee"].states == ["playing"]
    for name, stretch in stretches.items():
        tick, seen = statistics.median(stretch.seconds() for _ in range(ROUNDS)), stretch.evidence
        detail = (
            f"{tick * 1e6:.0f} µs a tick, with {seen.walking / seen.ticks:.0f} guards on the move; "
            f"{seen.count('chase')} chased, {seen.count('attack')} struck, "
            f"{seen.moved('crates/', 0.2)} crates were pushed"
        )
        speed = 1 / (tick * stretch.game.clock.rate)
        card.add(f"a crowded outpost over real time, {name}", speed, ">=", GOAL, detail)


PARTS = [crowded_yard]

if __name__ == "__main__":
    Scorecard("speed").run(*PARTS)
