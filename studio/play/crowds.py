"""A game's crowds in the studio: compiling their kernels, and live values."""

import threading
from collections import Counter
from collections.abc import Callable, Collection, Iterable
from pathlib import Path
from typing import Any

import numpy as np

from ...runtime import Game
from ...runtime.crowds import columns
from ...runtime.graph import _state_of
from ...runtime.scene_crowds import SceneCrowd

COMPILING = "Compiling a crowd to machine code…"


class Compiling:
    """Tells the studio while numba holds the game up, and keeps its work for the next build."""

    def __init__(self, tell: Callable[..., None]) -> None:
        self._tell, self._depth, self._is_listening = tell, 0, False

    def expect(self, folder: Path, root: Path) -> None:
        """Call it before a build is imported. One with no crowd doesn't load numba for this."""
        if not any(folder.glob("_*_crowd.py")):
            return
        from numba.core import event

        from ...runtime.crowds.jit_cache import LASTING

        LASTING[folder] = root
        if not self._is_listening:
            self._is_listening = True
            methods = {"on_start": lambda *_: self._note(1), "on_end": lambda *_: self._note(-1)}
            event.register("numba:compile", type("Listener", (event.Listener,), methods)())

    def _note(self, change: int) -> None:
        if threading.current_thread() is threading.main_thread():
            self._depth += change
            if self._depth == 1 and change > 0:
                self._tell("busy", text=COMPILING)  # until the next frame


def crowds_of(game: Game) -> Collection[SceneCrowd]:
    """Those that are in it now."""
    return game.world._schedule.crowds.values()


def head_counts(crowds: Iterable[SceneCrowd]) -> dict[tuple[str, str], int]:
    """How many agents are in each state, by graph file and node."""
    counts = Counter[tuple[str, str]]()
    for crowd in crowds:
        for name, state in crowd.agents._graph.STATES.items():
            found = np.count_nonzero(crowd.agents.is_in(state.id or name))
            counts[crowd.graph.SOURCE, name] += int(found)
    return dict(counts)


def first_agents(crowds: Iterable[SceneCrowd]) -> dict[tuple[str, str], Any]:
    """The inputs and variables of one agent of each chart, as `members_of` has them."""
    return {
        (crowd.graph.SOURCE, f"variables.{name}"): columns.scattered(crowd.column(name)[:1], kind)[
            0
        ]
        for crowd in crowds
        for name, kind in _variables(crowd).items()
        if crowd.plan.count
    }


def _variables(crowd: SceneCrowd) -> dict[str, Any]:
    state = _state_of(crowd.graph).items()
    return {name: kind for (section, name), (_, kind) in state if section == "variables"}
