"""An open pack, and the games that it makes."""

import atexit
import contextlib
import functools
import importlib
import os
import tempfile
import weakref
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import Any, BinaryIO

from .. import node_packs, packages
from ..assets import AssetError, Model
from ..assets.converted import SUPPLIERS, Form
from ..errors import WireworkError
from ..game import Game
from ..node_faults import node_fault, users_traceback
from ..settings import Settings
from .archive import Archive, PackError, Progress, no_progress
from .encoding import decode
from .manifest import BUILD, Command, Level, manifest_of
from .needs import check_needs

_LOADED = 0.9  # the share of a start that its commands take. The rest is building the world
_LEAST_WORK = 50_000  # a command counts for its bytes, and for at least so many
_STREAMED = "model", "image"  # which a pipeline with a budget reads as it needs them

_open: dict[str, "Pack"] = {}  # by digest


def open_pack(path: str | os.PathLike[str], progress: Progress = no_progress) -> "Pack":
    """Checks every byte of a pack, and runs none of its code. Raises `PackError`."""
    archive = Archive(Path(path), "pack", progress)
    try:
        if known := _open.get(archive.digest):  # its games share their classes
            known._archive = archive
        else:
            _open[archive.digest] = Pack(archive, progress)
    except BaseException:
        archive.close()
        raise
    return _open[archive.digest]


def _is_read_ahead(command: Command, level: Level) -> bool:
    return command.do != "media" and not (level.streams and command.do in _STREAMED)


class Pack:
    """Converted assets are read straight from it.

    Python, numba and users' own code need real files. Those are written afresh by each process,
    into a private `folder` that goes with it, so there is no cache to go stale or be altered.
    """

    def __init__(self, archive: Archive, progress: Progress) -> None:
        self._archive = archive
        self._manifest = manifest_of(archive)
        check_needs(archive, self._manifest)
        self._files = {file.path: file for file in self._manifest.files}
        self._commands = {
            level.name: [e for e in level.commands if _is_read_ahead(e, level)]
            for level in self._manifest.levels
        }
        # A level holds what its commands loaded, so levels share an asset until the last has ended.
        self._assets: weakref.WeakValueDictionary[tuple[str, bool], Any] = (
            weakref.WeakValueDictionary()
        )
        self._package = packages.BUILD_PACKAGE_PREFIX + archive.digest[:24]
        packages.SHIPPED.add(self._package)
        self._scratch = tempfile.TemporaryDirectory(prefix="wirework-", ignore_cleanup_errors=True)
        atexit.register(self._scratch.cleanup)
        self.folder = Path(self._scratch.name).resolve()
        self._unpack(progress)
        SUPPLIERS[self.folder] = self._supply
        node_packs.SHIPPED.add(self.folder)

    @property
    def path(self) -> Path:
        """Its file."""
        return self._archive.path

    def game(
        self, *, seed: int = 0, level: str | None = None, progress: Progress = no_progress
    ) -> Game:
        """Runs a level's commands, and gives the game, ready for its first tick."""
        first = self._manifest.levels[0].name
        name = first if level is None or level == first else self._settings()._level_named(level)
        self._mount()
        commands, loaded = self._commands.get(name, []), []  # held until the world holds them
        work = [self._work_of(each) for each in commands]
        done, total = 0, sum(work)
        for command, amount in zip(commands, work, strict=True):
            progress(f"Loading {command.path}", _LOADED * done / total)
            loaded.append(self._run(command))
            done += amount
        progress(f"Building {name}", _LOADED)
        game = Game(self._settings(), self.folder, seed, level=level)
        progress("Starting", 1.0)
        return game

    def _settings(self) -> Settings:
        """Its compiled `wirework.toml`, whose later levels load by their commands."""
        self._mount()
        settings = self._import(self._manifest.settings).SETTINGS
        file = str(self.path.absolute())
        return replace(settings, _pack=file, _commands_of=self._commands_of)

    @contextlib.contextmanager
    def _explaining(self) -> Iterator[None]:
        """Makes a node's error, or that of a file that was left out, a `WireworkError`."""
        try:
            yield
        except Exception as error:
            lines, cause = [users_traceback(error)], self._absence(error)
            if fault := node_fault(error):
                origin, message = fault
                lines.append(f"{origin.source}: node {origin.node!r}: {cause or message}")
            elif cause or (isinstance(error, WireworkError) and str(self.folder) in str(error)):
                lines.append(cause or str(error))
            else:
                raise
            text = "\n".join(filter(None, lines))
            raise WireworkError(text.replace(str(self.folder), str(self.path))) from None

    def _absence(self, error: BaseException) -> str:
        """What to say if the game's Python has looked for a file of the project in vain."""
        if isinstance(error, FileNotFoundError) and isinstance(error.filename, str):
            if (path := Path(os.path.abspath(error.filename))).is_relative_to(self.folder):
                return self._left_out(path.relative_to(self.folder).as_posix())
        elif isinstance(error, ModuleNotFoundError):
            top, *inner = (error.name or "").split(".")
            if top == self._manifest.package:
                return self._left_out(f"{'/'.join(inner)}.py")
        return ""

    def _left_out(self, path: str) -> str:
        state = "is only in another form in" if path in self._files else "was left out of"
        return (
            f"{path!r} {state} the pack {self.path.name}. "
            "List it under `include` in the [pack] table of wirework.toml, and pack again"
        )

    def _unpack(self, progress: Progress) -> None:
        """All at once, since a restore can enter any level, and Python can read any file."""
        files = {file.path: file.content for file in self._manifest.files if file.content}
        for done, (path, name) in enumerate(files.items()):
            progress(f"Unpacking {path}", done / len(files))
            (target := self.folder / path).parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(self._read(name))
            if path.endswith(".py"):  # kernels are kept by their content, in the user's cache
                packages.LASTING[target.parent] = Path("pack", self._manifest.name, path).parent

    def _mount(self) -> None:
        if self._manifest.package:
            packages.mount(self._manifest.package, self.folder)
        packages.mount(self._package, self.folder / BUILD, uses=self._manifest.package)

    def _commands_of(self, level: str) -> list[Callable[[], object]]:
        return [functools.partial(self._run, each) for each in self._commands.get(level, [])]

    def _work_of(self, command: Command) -> int:
        file = self._files[command.path]
        name = file.content if command.do == "import" else file.forms[command.do]
        return self._manifest.objects[name or ""] + _LEAST_WORK

    def _run(self, command: Command) -> object:
        if command.do == "import":
            return self._import(command.path)
        return self._supply(command.path, command.do)

    def _import(self, path: str) -> Any:
        try:
            return importlib.import_module(f"{self._package}.{PurePosixPath(path).stem}")
        except (ImportError, FileNotFoundError) as error:
            cause = self._absence(error) or error
            raise PackError(f"{self.path}: {path} can't be imported: {cause}") from None

    def _read(self, name: str) -> bytes:
        return self._archive.read(name, self._manifest.objects.get(name, 0))

    def _supply(self, path: str, form: Form) -> Any:
        if file := self._files.get(path):
            if form == "geometry" and "model" in file.forms:
                return self._geometry(file.forms.get(form, file.forms["model"]))
            if form == "media" and form in file.forms:
                return self._stream(file.forms[form])
            if form in file.forms:
                return self._asset(file.forms[form])
        if (self.folder / path).exists():
            return None
        raise AssetError(self._left_out(path))

    def _stream(self, name: str) -> BinaryIO:
        try:
            return self._archive.stream(name, self._manifest.objects[name])
        except PackError as error:
            raise AssetError(str(error)) from None

    def _geometry(self, name: str) -> Model:
        """It shares a loaded model's meshes, but not its images, since it may outlive the level."""
        if (model := self._assets.get((name, True))) is None:
            return self._asset(name, with_images=False)
        bare = functools.cache(lambda material: replace(material, maps={}))
        return model.with_each_part(lambda part: replace(part, material=bare(part.material)))

    def _asset(self, name: str, with_images: bool = True) -> Any:
        if (found := self._assets.get((name, with_images))) is None:
            try:
                found = decode(self._read(name), self._asset if with_images else None)
                self._assets[name, with_images] = found
            except (ValueError, TypeError) as error:
                raise self._archive.fault(f"the object {name} is no asset: {error}") from None
        return found
