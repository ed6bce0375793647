"""Goes on from a game's snapshot in a new process, and says how that differs."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from itertools import zip_longest
from pathlib import Path
from typing import Any

from ...runtime import trace
from ...runtime.replay import Replay, Trace
from ...runtime.testing.games import GameUnderTest
from ...runtime.testing.history import KINDS, Happening, History
from ...runtime.testing.snapshots import first_difference
from ..replaying import game_maker

__tracebackhide__ = True

_PROGRAM = f"import sys, {__name__} as it; it.resume_here(*sys.argv[1:])"


def resume_elsewhere(game: GameUnderTest, ticks: int) -> str | None:
    """The snapshot travels in a trace, along with the stubs' answers."""
    recording = game._recording
    recording.replaced()
    start, told = recording.tick, len(game.history)
    game.at(game.tick + ticks)
    here = _outcome(game, game.history[told:])
    with tempfile.TemporaryDirectory(prefix="wirework-") as folder:
        recording.write(file := Path(folder, "run.trace"))
        seed = "2" if os.environ.get("PYTHONHASHSEED") == "1" else "1"
        done = subprocess.run(
            [sys.executable, "-P", "-X", "utf8", "-c", _PROGRAM, file, game.folder, str(start)],
            env={**os.environ, "PYTHONHASHSEED": seed},
            capture_output=True,
            encoding="utf-8",
            check=False,
        )
        if done.returncode:
            return f"it failed:\n{done.stderr}"
        there = json.loads(file.with_suffix(".json").read_bytes())
    for ours, theirs in zip_longest(here["history"], there["history"]):
        if json.dumps(ours) != json.dumps(theirs):
            told_here, told_there = (Happening(*e) if e else "nothing" for e in (ours, theirs))
            return f"here came {told_here}, and there {told_there}"
    return first_difference(here["snapshot"], there["snapshot"], "snapshot")


def resume_here(file: str, folder: str, start: str) -> None:
    """The new process's part."""
    history, recorded = History(), Trace(Path(file))
    replay = Replay(recorded, game_maker(recorded, Path(folder), debug=True), start=int(start))
    history.know(replay.game.graphs)
    with trace.listen(history.records.append, KINDS):
        while not replay.is_over:
            replay.step()
    outcome = _outcome(replay.game, history.all())
    Path(file).with_suffix(".json").write_text(json.dumps(outcome), "utf-8")


def _outcome(game: Any, history: Iterable[Happening]) -> dict[str, Any]:
    return json.loads(json.dumps({"history": list(history), "snapshot": game.snapshot()}))
