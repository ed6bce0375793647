"""What a release build is spared, what recording and seeking cost, and whether memory grows."""

import ast
import contextlib
import gc
import multiprocessing
import statistics
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from types import FrameType
from typing import Any

import _replay_speed as speed
import psutil
from _measure import Scorecard
from _outpost import start_in_arena

from wirework.compiler import load_game
from wirework.compiler.templates import create_project
from wirework.runtime import Game, trace
from wirework.runtime.paths.warming import warm_up
from wirework.runtime.replay import Recorder, Replay, Timeline, Trace

WARM_UP, TICKS, TURN = 300, 1800, 30
LONG_RUN, SETTLED, A_GAME = 100_000, 30_000, 2500  # ticks
SMALL_BUDGET = 4 << 20  # which a timeline has filled by the time that the run has settled


def _outpost(folder: Path) -> Path:
    create_project(folder / "outpost", "outpost")
    start_in_arena(folder / "outpost")
    return folder / "outpost"


def _fight(game: Game, ticks: int) -> float:
    """The intruder plays, and starts again now and then. Gives the seconds that the game took."""
    spent = 0.0
    for _ in range(ticks):
        if game.clock.tick % A_GAME == A_GAME - 1:
            game.input.tap("again")
        elif game.clock.tick % 6 == 0:
            speed._obey(game, speed._intruder(game))
        began = time.process_time()
        game.step()
        spent += time.process_time() - began
    return spent


def trace_calls(card: Scorecard, folder: Path) -> None:
    """In the generated code, as it is written and as it runs. A debug build is the control."""
    project, written, made = _outpost(folder), {}, {}
    for debug in (False, True):
        game, calls = load_game(project, debug=debug), []
        build = Path(str(sys.modules[game.settings.scene.__module__].__file__)).parent
        trees = (ast.parse(each.read_bytes()) for each in build.glob("*.py"))
        names = (node for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Name))
        written[debug] = sum(each.id == "trace" for each in names)

        def count(frame: FrameType, event: str, _: object, calls: list[str] = calls) -> None:
            if event == "call" and frame.f_code.co_filename == trace.__file__:
                calls.append(frame.f_code.co_name)

        sys.setprofile(count)
        _fight(game, 600)
        sys.setprofile(None)
        made[debug] = len(calls)
    assert written[True] and made[True]
    control = "a debug build has {:,}"
    card.add(
        "trace calls in a release build", written[False], "<=", 0, control.format(written[True])
    )
    card.add("and made in 600 ticks", made[False], "<=", 0, control.format(made[True]))


@contextlib.contextmanager
def _recorded(game: Game, how: str, file: Path) -> Iterator[Any]:
    if how == "plain":
        yield None
        return
    with (
        Recorder(game, file) if how == "file" else Timeline(game, budget=SMALL_BUDGET) as recording
    ):
        yield recording


def recording_cost(card: Scorecard, folder: Path) -> None:
    """Four games fight the same fight, and take turns of half a second. Snapshots count."""
    warm_up()  # or the first game to tire of searching in Python would pay for loading numba
    projects = {"outpost": _outpost(folder), "crowded": speed.crowded_outpost(folder / "crowded")}
    for name, project in projects.items():
        file = folder / f"{name}.trace"
        games = {how: load_game(project, debug=True) for how in ("plain", "file", "timeline")}
        games["release"] = load_game(project)
        for game in games.values():
            _fight(game, WARM_UP)
        spent = dict.fromkeys(games, 0.0)
        with Recorder(games["file"], file), Timeline(games["timeline"]):
            for _ in range(TICKS // TURN):
                for how, game in games.items():
                    spent[how] += _fight(game, TURN) / TICKS
        assert all(each.snapshot() == games["release"].snapshot() for each in games.values())
        assert Replay(Trace(file), lambda project=project: load_game(project)).run() is None
        tick = spent["release"]
        for how in ("file", "timeline"):
            more, what = spent[how] - spent["plain"], f"debug and recorded over release, {name}"
            detail = f"a release tick takes {tick * 1e6:.0f} µs, and recording {more * 1e6:.0f} µs"
            card.add(f"{what}, {how}", spent[how] / tick, "<=", 2, detail)
        card.note(f"MB of trace a minute, {name}", file.stat().st_size / TICKS * 3600 / 1e6, "")


def seeking(card: Scorecard, folder: Path) -> None:
    """A hand drags back through two minutes of play, with restarts."""
    warm_up()
    game = load_game(_outpost(folder), debug=True)
    with Timeline(game) as timeline:
        _fight(game, 7200)
        end, times = game.snapshot(), []
        for tick in range(timeline.last - 1, 0, -37):
            began = time.process_time()
            timeline.seek(tick)
            times.append((time.process_time() - began) * 1000)
        timeline.seek(timeline.last)
        assert game.snapshot() == end
        detail = f"the slowest of {len(times)} took {max(times):.0f}; {timeline.size >> 20} MiB"
        card.note("ms for a seek, at the median", statistics.median(times), detail)


def _memory() -> tuple[int, int]:
    gc.collect()
    return psutil.Process().memory_info().rss, sys.getallocatedblocks()


def _growth(project: Path, how: str) -> tuple[float, float]:
    """In percent, of resident memory and of Python's blocks, at the same point of two games."""
    warm_up()
    game = load_game(project, debug=how != "plain")
    with _recorded(game, how, project.parent / "long.trace") as recording:
        _fight(game, SETTLED)
        before = _memory()
        _fight(game, LONG_RUN - SETTLED)
        after = _memory()
        if isinstance(recording, Timeline):  # it was full by the first measurement
            assert recording.last - recording.first < SETTLED
    resident, blocks = ((now / was - 1) * 100 for was, now in zip(before, after, strict=True))
    return resident, blocks


def flat_memory(card: Scorecard, folder: Path) -> None:
    """Forty games of the outpost, one after another.

    Each way has a new process, where no memory that an earlier part has freed can hide a leak.
    """
    project, ways = _outpost(folder), ("plain", "file", "timeline")
    for debug in (False, True):
        load_game(project, debug=debug)  # so that only one process compiles it
    with multiprocessing.get_context("spawn").Pool(len(ways)) as pool:
        growths = pool.starmap(_growth, [(project, how) for how in ways], chunksize=1)
    for how, (resident, blocks) in zip(ways, growths, strict=True):
        detail = f"from tick {SETTLED:,}: resident {resident:.2f}%, Python's blocks {blocks:.2f}%"
        card.add(f"% of growth by tick {LONG_RUN:,}, {how}", max(resident, blocks), "<=", 2, detail)


PARTS = [trace_calls, recording_cost, seeking, flat_memory]

if __name__ == "__main__":
    Scorecard("recording").run(*PARTS)
