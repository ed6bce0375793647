"""Says which files and libraries a game runs on, and what has changed of them since a recording."""

import functools
import hashlib
import os
import platform
from collections.abc import Iterable, Iterator, Mapping
from importlib import metadata
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..game import Game
from ..node_packs import node_packs, split_source
from .entries import Header

if TYPE_CHECKING:
    from .recording import Recording

_LIBRARIES = ("wirework", "numpy", "numba", "pyglm", "rapier3d")
_WIREWORK, _OWN = Path(__file__).parents[2], ("nodes", "runtime")
_SUFFIXES = (".toml", ".py", ".csv", ".tsv", ".safetensors")
_PASSED_OVER = ("build", "tests", "__pycache__")


def header_of(recording: "Recording") -> Header:
    """With the files as they are now."""
    game = recording.game
    return Header(
        name=game.settings.name,
        folder=game.settings._pack or str(Path(game.folder).absolute()),
        seed=recording._seed,
        level=recording._level,
        tick_rate=game.clock.rate,
        alone=getattr(game.settings.scene, "ALONE", None),
        opening=recording._opening,
        files=digests(game),
        versions=versions(),
        extras=recording.extras,
    )


def changes_since(header: Header, game: Game) -> list[str]:
    """A phrase for each file, library or platform that isn't as it was."""
    was, now = _in_shared_packs(header.files, digests(game))
    files = [
        f"{path} {'is new' if path not in was else 'has changed' if path in now else 'is gone'}"
        for path in (_differing(was, now) if was and now else ())  # a pack has none
    ]
    was, now = header.versions, versions()
    return files + [
        f"{name} was {was.get(name, 'absent')}, and is {now.get(name, 'absent')}"
        for name in _differing(was, now)
    ]


def _in_shared_packs(*sides: Mapping[str, str]) -> list[dict[str, str]]:
    """A node pack that only one side has can't be one that the game used then and uses now."""
    shared = {""} | set.intersection(*({split_source(path)[0] for path in each} for each in sides))
    return [{p: d for p, d in each.items() if split_source(p)[0] in shared} for each in sides]


def _differing(was: Mapping[str, str], now: Mapping[str, str]) -> Iterable[str]:
    return sorted(name for name in was.keys() | now.keys() if was.get(name) != now.get(name))


@functools.cache
def versions() -> dict[str, str]:
    """Of all that the last digit of a number can depend on."""
    found = {"the platform": f"{platform.system()} {platform.machine()}"}
    found["Python"] = platform.python_version()
    # A version number misses a checkout's edits.
    if code := [each for name in _OWN for each in sorted(_WIREWORK.glob(f"{name}/**/*.py"))]:
        found["Wirework's code"] = _digest(*code)
    for name in _LIBRARIES:
        try:
            found[name] = metadata.version(name)
        except metadata.PackageNotFoundError:
            continue
    return found


def digests(game: Game) -> dict[str, str]:
    """Of a project's graphs, scenes, tables and Python, or of a lone graph and its subgraphs.

    Those of the installed node packs go with them, by their prefix.
    """
    folder = Path(game.folder)
    if graph := getattr(game.settings.scene, "GRAPH", None):
        paths = {folder / source for source in _sources(graph)}
    else:
        paths = set(_project_files(folder)) if (folder / "wirework.toml").is_file() else set()
    names = {path: Path(os.path.relpath(path, folder)).as_posix() for path in paths}
    for prefix, pack in node_packs().items() if paths else ():
        if home := pack.folder:
            files = _project_files(home)
            names |= {path: f"{prefix}:{path.relative_to(home).as_posix()}" for path in files}
    return {name: _digest(path) for path, name in sorted(names.items()) if path.is_file()}


def _sources(graph: Any) -> set[str]:
    return {graph.SOURCE}.union(*(_sources(each) for each in graph._subgraphs if each is not graph))


def _project_files(folder: Path) -> Iterator[Path]:
    for above, folders, files in os.walk(folder):
        folders[:] = [
            name
            for name in folders
            if name not in _PASSED_OVER and not name.startswith(".")
            if not Path(above, name, "pyvenv.cfg").exists()
        ]
        yield from (Path(above, name) for name in files if name.lower().endswith(_SUFFIXES))


def _digest(*paths: Path) -> str:
    """Line ends don't count, since git may change them."""
    content = b"".join(path.read_bytes() for path in paths)
    return hashlib.blake2b(content.replace(b"\r\n", b"\n"), digest_size=8).hexdigest()
