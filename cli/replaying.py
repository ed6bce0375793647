"""`replay`."""

import sys
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

from ..runtime.errors import WireworkError
from .faults import WrongCall, running
from .photographs import Take, photograph, with_progress
from .running import Quality, Watched, check_picture_path, warn, window_for

if TYPE_CHECKING:
    from ..runtime import Game
    from ..runtime.replay import Finding, Replay, Trace
    from ..runtime.world import View

_MOST_LISTED = 10
Explaining = Callable[[], AbstractContextManager[None]]  # names the node of an error


def replay(
    trace: Path,
    project: Path | None = None,
    *,
    start: Annotated[int | None, Parameter(name="--from")] = None,
    stop: Annotated[int | None, Parameter(name="--to")] = None,
    ignore: Annotated[Sequence[str], Parameter(negative=(), consume_multiple=False)] = (),
    window: Annotated[bool, Parameter(negative=())] = False,
    screenshot: Path | None = None,
    quality: Quality | None = None,
    info: Annotated[bool, Parameter(negative=())] = False,
    save_as_test: Path | None = None,
    expect: Annotated[Sequence[str], Parameter(negative=(), consume_multiple=False)] = (),
    overwrite: Annotated[bool, Parameter(negative=())] = False,
) -> int:
    """Play a trace again, and name the first tick and value that differ.

    Args:
        trace: What `run --record`, a failed test or the debugger has written.
        project: The project's folder or a pack, if it is neither round the trace nor where it was.
        start: Begin at the last snapshot up to this tick. A window opens at the tick itself.
        stop: The last tick to play.
        ignore: A value or an object whose differences don't count, such as `*.speed`.
        window: Watch it in real time. It then plays on after a difference.
        screenshot: Write a PNG file of the tick given by `--to`, or else of where it stopped.
        quality: The best tier to draw with.
        info: Only say what the trace holds.
        save_as_test: Write the run as a pytest file, such as `tests/test_fight.py`.
        expect: A graph, an object or a crowd's agent for that test to follow. It can be repeated.
        overwrite: Let that test replace a file.
    """
    from ..runtime.replay import Replay, Trace, TraceError, changes_since

    if (expect or overwrite) and not save_as_test:
        raise WrongCall("--expect and --overwrite go with --save-as-test")
    if save_as_test and (window or screenshot or ignore or info):
        raise WrongCall("--save-as-test goes with none of --window, --screenshot, --ignore, --info")
    if screenshot:
        check_picture_path(screenshot)
    if trace.is_dir():
        raise WrongCall(f"{trace} is a folder. The trace comes first, and then the project")
    file = Trace(trace)
    if info:
        return _describe(file)
    _check_ticks(file, start, stop)
    if save_as_test:
        from .saving_tests import save_test

        return save_test(file, project, save_as_test, expect, (start, stop), overwrite)
    if file.header.alone and (window or screenshot):
        raise WrongCall(f"{trace} is of a graph that ran alone, and so has no picture")
    make, explaining = _source_of(file, project)

    def begin() -> Replay:
        return Replay(file, make, start=start, stop=stop, ignore=ignore)

    try:
        with explaining():
            played = begin()
            if (name := played.game.settings.name) != file.header.name:
                warn(f"the trace is of {file.header.name!r}, and this project is {name!r}")
            _list("Since it was recorded:", changes_since(file.header, played.game))
            if window:
                _watch(played, start or 0, quality, screenshot)
            else:
                _check(played)
            shown = played.tick if stop is None else stop
            _report(played, file, explaining)
            if screenshot and not window:
                _photograph(begin, shown, quality or "high", screenshot)
    except TraceError as error:
        raise WireworkError(f"{trace}: {str(error).removeprefix(f'{trace}: ')}") from None
    return 0 if played.is_identical else 1


def _source_of(file: "Trace", project: Path | None) -> tuple[Callable[[], "Game"], Explaining]:
    """What makes the game, from a pack or a project."""
    header = file.header
    if (path := project or Path(header.folder)).is_file() and path.suffix.lower() != ".toml":
        from ..runtime.packs import open_pack

        pack = open_pack(path)
        if header.alone or header.level not in (each.name for each in pack._manifest.levels):
            raise WireworkError(f"{path} lacks {header.level}, in which the trace was recorded")
        return lambda: pack.game(seed=header.seed, level=header.level), pack._explaining
    from ..compiler.replaying import folder_for, game_maker

    folder = folder_for(file, project)
    return game_maker(file, folder), lambda: running(folder / "wirework.toml")


def _describe(file: "Trace") -> int:
    header = file.header
    print(f"{header.name}, from {header.folder}, in {header.level} with seed {header.seed}")
    print(f"Ticks {file.first} to {file.last}, at {header.tick_rate} a second")
    print(f"Snapshots at {', '.join(map(str, file.snapshots))}")
    print(f"Recorded with {', '.join(' '.join(each) for each in header.versions.items())}")
    if file.damage:
        print(f"{file.path}: {file.damage}", file=sys.stderr)
    elif not file.is_ended:
        print(_unended(file))
    return int(bool(file.damage))


def _check_ticks(file: "Trace", start: int | None, stop: int | None) -> None:
    if file.damage and (stop is None or stop > file.last):
        raise WireworkError(f"{file.path}: {file.damage}. `--to {file.last}` replays what is sound")
    for flag, tick in ("--from", start), ("--to", stop):
        if tick is not None and not file.first <= tick <= file.last:
            raise WrongCall(f"{flag} {tick}: the trace holds ticks {file.first} to {file.last}")
    if start is not None and stop is not None and stop < start:
        raise WrongCall("--to can't come before --from")


def _check(played: "Replay") -> None:
    for _ in with_progress(range(played.tick, played.last), "Replaying"):
        if played.finding:
            return
        played.step()


def _watch(played: "Replay", start: int, quality: Quality | None, screenshot: Path | None) -> None:
    from ..runtime.audio.output.sounding import Sounding
    from ..runtime.loop import play

    while played.tick < start and not played.is_over:
        played.step()
    with Sounding(played.game) as sounding, window_for(played.game, quality) as window:
        watched = Watched(window)

        class Display:  # with no controls
            def show(self, view: "View") -> bool:
                return watched.show(view) and not played.is_over

        sounding.wait()
        play(played.game, Display(), step=played.step, sound=sounding.follow)
        if screenshot:
            window.show(played.game.view())
            window.save(screenshot)


def _photograph(begin: Callable[[], "Replay"], tick: int, quality: Quality, path: Path) -> None:
    """It plays again, since a pipeline that remembers must draw each frame up to the last."""

    def take(played: "Replay") -> Take:
        game, ticks = played.game, tick - played.tick
        step, pipeline = played.step if ticks else lambda: None, game.settings.pipeline()
        return Take(pipeline, game.folder, game.world, ticks or 1, step, lambda _: game.view())

    first = begin()
    photograph(take(first), lambda: take(begin()), first.game.settings.size, quality, path)


def _report(played: "Replay", file: "Trace", explaining: Explaining) -> None:
    finding, hidden, rate = played.finding, played.hidden, file.header.tick_rate
    _list("What no longer fits the snapshot:", list(dict.fromkeys(played.misfits)))
    if finding:
        _tell(
            f"Tick {finding.tick} ({finding.tick / rate:.2f} s) is the first that differs:", finding
        )
        if all(each.is_coarse for each in finding.differences) and (closer := played.look_closer()):
            _tell(f"The next snapshot, at tick {closer.tick}, has the values:", closer)
    if hidden:
        lead = (
            "Before that, the" if finding else "No state, variable, event or pose differs, but the"
        )
        since = "" if hidden.agreed == hidden.tick else f", and that at {hidden.agreed} didn't"
        _tell(f"{lead} snapshot at tick {hidden.tick} differs{since}:", hidden)
    if played.error and (not finding or played.error[0] == finding.tick):
        _tell_error(*played.error, explaining, "" if finding else ", as it did in the recording")
    if played.is_identical:
        print(f"Identical: ticks {played.first} to {played.tick}.")
        if not file.is_ended and not file.damage and played.tick == file.last:
            print(_unended(file))


def _tell_error(tick: int, error: Exception, explaining: Explaining, remark: str) -> None:
    print(f"Tick {tick} raised an error{remark}:")
    try:
        with explaining():
            raise error
    except Exception as told:  # noqa: BLE001 (it is printed)
        print(told if isinstance(told, WireworkError) else f"{type(told).__name__}: {told}")


def _unended(file: "Trace") -> str:
    return (
        f"The trace stops short at tick {file.last}: "
        "its game was killed or is still running, or the file was cut."
    )


def _tell(title: str, finding: "Finding") -> None:
    _list(title, [str(each) for each in finding.differences])


def _list(title: str, lines: Sequence[str]) -> None:
    if lines:
        more = [f"and {len(lines) - _MOST_LISTED} more"] * (len(lines) > _MOST_LISTED)
        print(title, *lines[:_MOST_LISTED], *more, sep="\n  ")
