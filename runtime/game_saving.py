"""A whole game as plain data, and the way back, which may lead into another level."""

import functools
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from .collecting import uncollected
from .errors import SnapshotError, WireworkError
from .events import Event
from .graph import SNAPSHOT_FORMAT, check_format
from .jobs import SavedJobs
from .levels import LevelState, LevelWorld
from .pausing import PauseState
from .plain_data import from_plain, to_plain
from .scene_saving import Boards, Census, Revival, boards_of, census_of
from .scene_variables import declared_by, undone_on_error

if TYPE_CHECKING:
    from .game import Game


@dataclass
class SavedGame:
    """A snapshot, with its outline checked."""

    seed: int
    clock: tuple[int, float]
    events: list[tuple[str, str, str, dict[str, Any]]]
    objects: dict[str, Any]
    graphs: dict[str, dict[str, Any]]
    levels: LevelState = field(default_factory=LevelState)
    variables: dict[str, Any] = field(default_factory=dict)
    census: Census = field(default_factory=Census)
    shared: Boards = field(default_factory=Boards)
    jobs: SavedJobs = field(default_factory=SavedJobs)
    systems: dict[str, dict[str, Any]] = field(default_factory=dict)
    input: dict[str, Any] = field(default_factory=dict)
    paint: dict[str, Any] | None = None
    requests: list[tuple[str, str]] = field(default_factory=list)
    pause: PauseState = field(default_factory=PauseState)


@uncollected()
def snapshot_of(
    game: "Game", state_of: Callable[[str, Any], dict[str, Any]] | None = None
) -> dict[str, Any]:
    """What `Game.snapshot` gives. `state_of` takes the place of each graph's own `snapshot`."""
    world = game.world
    world._bury()
    ground, crowds = world.path_map(), world._schedule.crowds
    pause = game._pause.state()
    return {
        "format": SNAPSHOT_FORMAT,
        "seed": game.seed,
        "clock": [game.clock.tick, game.clock.remainder],
        "levels": to_plain(game._levels.state, "the levels"),
        "variables": game._board._save("the game's variables"),
        "events": [to_plain(list(event), "an event") for event in game._pause.events()],
        "input": game.input._door.snapshot(),
        "jobs": to_plain(world._jobs.save(), "the jobs"),
        "census": to_plain(census_of(world), "the objects"),
        "shared": vars(boards_of(world)),
        "objects": world.snapshot(),
        "graphs": {n: state_of(n, g) if state_of else g.snapshot() for n, g in game.graphs.items()}
        | {name: crowd.snapshot() for name, crowd in crowds.items()},
        "systems": world._systems.snapshot(),
        **({"paint": ground.snapshot()} if ground else {}),
        **({"requests": [*map(list, game._requests)]} if game._requests else {}),
        **({"pause": to_plain(pause, "the pause")} if pause != PauseState() else {}),
    }


def read(snapshot: Mapping[str, Any]) -> SavedGame:
    """Raises `SnapshotError`."""
    check_format(snapshot)
    return from_plain(snapshot, SavedGame, "the snapshot")


@uncollected()
def restore(game: "Game", snapshot: Mapping[str, Any], *, restart_unsaved: bool = False) -> None:
    """All is checked first. Another level gets a new world, in which no graph runs an action.

    A graph that the snapshot lacks is started, unless it is running and may go on.
    """
    saved = read(snapshot)
    world = _world_for(game, saved.levels)
    ground = world.path_map()
    if ground is None and saved.paint and saved.paint.get("pixels"):
        raise SnapshotError("the scene lacks the path map that the snapshot has paint for")
    repaint = ground and ground._plan_restore(saved.paint)
    changes = world._systems.plan_restore(saved.systems)
    changes.append(game.input._door.plan_restore(saved.input))
    with undone_on_error({"": game._board}), undone_on_error(world._squads):
        revival = Revival(
            world, saved.census, saved.objects, saved.graphs, saved.shared, restart_unsaved
        )
        for name, state in saved.systems.items():
            world._systems[name].check_newcomers(revival.newcomers(), state)
        used = functools.cache(lambda: declared_by(revival.graphs()))
        share = game._board._plan_load(
            saved.variables, "the game's variables", lambda name: (game._board, name) in used()
        )
    if world is not game.world:
        game._enter(world)
    game.seed = saved.seed
    game.clock.tick, game.clock.remainder = saved.clock
    game._pending = [Event(*each) for each in saved.events]
    game._pause.restore(saved.pause)
    game._requests = saved.requests
    game._levels.restore(saved.levels)
    world._jobs.load(saved.jobs)
    share()
    if repaint:
        repaint()
    revival.apply()
    for change in changes:
        change()
    for graph in game.graphs.values():
        graph.context._agent.seed = game._levels.seed
    for crowd in world._schedule.crowds.values():
        crowd.reseed(game._levels.seed)
    if game._tape:
        game._tape.replaced()
    revival.start_unsaved()


def _world_for(game: "Game", levels: LevelState) -> LevelWorld:
    known = {game.settings._first_level, *game.settings.levels}
    levels.current = levels.current or game.settings._first_level
    if missing := sorted({levels.current, *levels.progress} - known):
        raise SnapshotError(f"the game lacks the saved levels {missing}")
    if levels.current == game.level:
        return game.world
    try:
        return LevelWorld(game, levels.current)
    except WireworkError as error:
        raise SnapshotError(f"the level {levels.current!r} can't be loaded: {error}") from None
