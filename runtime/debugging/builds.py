"""Imports the builds that the studio sends, and makes games of them."""

import hashlib
import importlib
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from .. import packages
from ..game import Game
from ..reloading import carry_over, copy_over
from ..replay import Header, TraceError
from ..settings import Pipeline, Settings
from ..solo import solo_game
from .commands import Load
from .history import quiet


def imported(folder: Path, order: Load, module: str = "", name: str = "") -> Any:
    """What a build's stamp names, or else another class in it."""
    own_module, own_name, project = order.stamp
    digest = hashlib.blake2b(os.fsencode(folder), digest_size=12).hexdigest()
    package, root = packages.BUILD_PACKAGE_PREFIX + digest, Path(order.root)
    packages.LASTING[folder] = root
    if project:
        packages.mount(project, root)
    packages.mount(package, folder, uses=project)
    return getattr(importlib.import_module(f"{package}.{module or own_module}"), name or own_name)


def is_alone(game: Game) -> bool:
    """Whether it is one graph's, which has no picture."""
    return hasattr(game.settings.scene, "ALONE")


def maker_of(built: Any, root: Path, header: Header | None) -> Callable[[], Game]:
    """For a project's settings or a lone graph's class, maybe as a trace has it."""
    seed, alone = (header.seed, header.alone) if header else (0, None)
    is_project = isinstance(built, Settings)
    runs = built.name if is_project else built.SOURCE
    if header and (recorded := alone["graph"] if alone else header.name) != runs:
        raise TraceError(f"the trace is of {recorded!r}, and this is {runs!r}")
    if is_project:
        return lambda: Game(built, root, seed, level=header and header.level)
    given = {"inputs": alone["inputs"], "objects": alone["objects"]} if alone else {}
    rate = header.tick_rate if header else 60
    return lambda: solo_game(built, root, seed=seed, tick_rate=rate, **given)


def built_of(game: Game) -> Any:
    """What `maker_of` takes, for more games of the same build."""
    return getattr(game.settings.scene, "GRAPH", game.settings)


def settings_of(built: Any, game: Game) -> Settings:
    """Those with which a game would go on in a new build."""
    if isinstance(built, Settings) == is_alone(game):
        raise TraceError("a project's build and a lone graph's can't take each other's place")
    if isinstance(built, Settings):
        return built
    alone: Any = getattr(game.settings.scene, "ALONE", None)
    given = {"inputs": alone["inputs"], "objects": alone["objects"], "tick_rate": game.clock.rate}
    return solo_game(built, game.folder, **given).settings


def drawing_in(folder: Path, order: Load, game: Game) -> Pipeline:
    """A game's pipeline as another build has it."""
    old = game.settings.pipeline
    return imported(folder, order, old.__module__.partition(".")[2], old.__name__)


def carried(game: Game, settings: Settings, *, is_alike: bool = False) -> tuple[Game, list[str]]:
    """A new game in the same state, and notes. A build `is_alike` if only its drawing differs."""
    with quiet():
        if is_alike and (copy := copy_over(game, settings)):
            return copy, []
        return carry_over(game, settings)
