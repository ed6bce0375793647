"""Tells the compiler the names of a model's materials, with no wait for the model to be read."""

import functools
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject

from ...compiler.workspace import Workspace
from ..play.building import states_of
from .worker import Answer, Worker

# By model: the state of its file, and its names, or None if it can't be read.
_known: dict[Path, tuple[object, frozenset[str] | None]] = {}


class PatientWorkspace(Workspace):
    """It checks no material's name against a model that no child has read yet."""

    @functools.cached_property
    def unanswered(self) -> dict[Path, set[Path]]:
        """Those models, each with the graphs that have asked."""
        return {}

    def material_names(self, model: Path, user: Path) -> frozenset[str] | None:
        """What the compiler asks, in place of reading the model."""
        state, names = _known.get(model, (None, None))
        if state == states_of([str(model)]):
            return names
        self.unanswered.setdefault(model, set()).add(user)
        return None


class MaterialReader(QObject):
    """Its process lasts only as long as the reading."""

    def __init__(self, root: Path, parent: QObject) -> None:
        super().__init__(parent)
        self.worker = Worker(root, self)
        self.is_on = True  # or else no name is checked, and no process started

    def answer(
        self, unanswered: dict[Path, set[Path]], done: Callable[[set[Path]], object]
    ) -> None:
        """Empties a workspace's `unanswered`. `done` is given the graphs to compile again."""
        if self.worker.is_busy or not (unanswered and self.is_on):
            return
        states = {model: states_of([str(model)]) for model in unanswered}

        def take(answer: Answer) -> None:
            self.worker.stop()
            for model, state in states.items():
                names = answer.get("names", {}).get(str(model))
                _known[model] = state, None if names is None else frozenset(names)
            done({user for model in states for user in unanswered.pop(model)})

        self.worker.ask("materials", take, paths=list(map(str, states)))
