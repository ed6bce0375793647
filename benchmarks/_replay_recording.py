"""What a release build is spared, what recording and seeking cost, and whether memory grows."""

import ast
import contextlib
import gc
import statistics
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from types import FrameType
from typing import Any

import _replay_speed as speed
import psutil
from _measure import Scorecard

from wirework.compiler import load_game
from wirework.compiler.templates import create_project
from wirework.runtime import Game, trace
from wirework.runtime.replay import Recorder, Replay, Timeline, Trace

TICKS, ROUNDS = 1800, 5
LONG_RUN, SETTLED, A_GAME = 100_000, 30_000, 2500  # ticks
SMALL_BUDGET = 4 << 20  # which a timeline has filled by the time that the run has settled


def _outpost(folder: Path) -> Path:
    create_project(folder / "outpost", "outpost")
    return folder / "outpost"


def _fight(game: Game, ticks: int) -> None:
    """The intruder plays, and starts again now and then."""
    for _ in range(ticks):
        if game.clock.tick % A_GAME == A_GAME - 1:
            game.input.tap("again")
        elif game.clock.tick % 6 == 0:
            speed._obey(game, speed._intruder(game))
        game.step()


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
def _recorded(game: Game, how: str, file: Path, budget: int = 64 << 20) -> Iterator[Any]:
    if how == "plain":
        yield None
        return
    with Recorder(game, file) if how == "file" else Timeline(game, budget=budget) as recording:
        yield recording


def recording_cost(card: Scorecard, folder: Path) -> None:
    """Half a minute of a fight, with the same input on each side, in turns."""
    projects = {"outpost": _outpost(folder), "crowded": speed.crowded_outpost(folder / "crowded")}
    for name, project in projects.items():
        release, debug = load_game(project), load_game(project, debug=True)
        stretches = [speed.Stretch(each, TICKS, speed._intruder) for each in (release, debug)]
        assert release.snapshot() == debug.snapshot()
        file = folder / f"{name}.trace"

        def seconds(stretch: speed.Stretch, how: str, file: Path = file) -> float:
            stretch.game.restore(stretch.start)
            with _recorded(stretch.game, how, file):
                began = time.process_time()
                stretch.play()
                return (time.process_time() - began) / TICKS

        sides = {"release": (stretches[0], "plain")}
        sides |= {how: (stretches[1], how) for how in ("plain", "file", "timeline")}
        rounds = [{side: seconds(*sides[side]) for side in sides} for _ in range(ROUNDS)]
        assert Replay(Trace(file), lambda project=project: load_game(project)).run() is None
        tick = statistics.median(each["release"] for each in rounds)
        for how in ("file", "timeline"):
            ratio = statistics.median(each[how] / each["release"] for each in rounds)
            more = statistics.median(each[how] - each["plain"] for each in rounds)
            detail = f"a release tick takes {tick * 1e6:.0f} µs, and recording {more * 1e6:.0f} µs"
            card.add(f"debug and recorded over release, {name}, {how}", ratio, "<=", 2, detail)
        card.note(f"MB of trace a minute, {name}", file.stat().st_size / TICKS * 3600 / 1e6, "")


def seeking(card: Scorecard, folder: Path) -> None:
    """A hand drags back through two minutes of play, with restarts."""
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


def _growth(play: Callable[[int], None]) -> tuple[float, float]:
    """In percent, of resident memory and of Python's blocks, at the same point of two games."""
    play(SETTLED)
    before = _memory()
    play(LONG_RUN - SETTLED)
    resident, blocks = ((now / was - 1) * 100 for was, now in zip(before, _memory(), strict=True))
    return resident, blocks


def flat_memory(card: Scorecard, folder: Path) -> None:
    """Forty games of the outpost, one after another."""
    project = _outpost(folder)
    for how in ("plain", "file", "timeline"):
        game = load_game(project, debug=how != "plain")
        with _recorded(game, how, folder / "long.trace", SMALL_BUDGET) as recording:
            resident, blocks = _growth(lambda ticks, game=game: _fight(game, ticks))
            if isinstance(recording, Timeline):  # it was full by the first measurement
                assert recording.last - recording.first < SETTLED
        detail = f"from tick {SETTLED:,}; Python's blocks by {blocks:.2f}%"
        card.add(f"% of growth by tick {LONG_RUN:,}, {how}", max(resident, blocks), "<=", 2, detail)


PARTS = [trace_calls, recording_cost, seeking, flat_memory]

if __name__ == "__main__":
    Scorecard("recording").run(*PARTS)
