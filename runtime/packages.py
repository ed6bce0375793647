"""Imports a folder as a package under a chosen name, and again when its files have changed."""

import os
import sys
import zlib
from collections.abc import Mapping, Sequence
from importlib.machinery import FileFinder, ModuleSpec, SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

BUILD_PACKAGE_PREFIX = "_wirework_build_"
# For a folder of code that is soon deleted, the place under whose name its kernels are kept.
LASTING: dict[Path, Path] = {}
SHIPPED: set[str] = set()  # the builds that came from packs, which nothing can compile again

_folders: dict[str, Path] = {}
_uses: dict[str, str | None] = {}
_checksums: dict[str, tuple[Path, int | None]] = {}  # each module's file, as it was imported
_found: dict[str, set[str]] = {}  # the names that have been looked for in each build
_compiled: dict[str, tuple[bytes, CodeType]] = {}  # the last text of each file name


def mount(name: str, folder: Path, uses: str | None = None) -> None:
    """Makes `import name.x` find `folder/x.py`. It is dropped along with the package it `uses`."""
    if _FINDER not in sys.meta_path:
        sys.meta_path.insert(0, _FINDER)
    _folders[name], _uses[name] = folder, uses
    modules = _modules_of(name) if name in sys.modules else []
    for module in modules:
        # What was imported before the first mount is adopted, so that its classes stay the same.
        if module not in _checksums and (file := getattr(sys.modules[module], "__file__", None)):
            path = Path(file)
            _checksums[module] = path.resolve(), _checksum(path, _of_shaders(path.parent))
    places = [Path(place).resolve() for place in getattr(sys.modules.get(name), "__path__", ())]
    files = [_checksums[module] for module in modules if module in _checksums]
    shaders = {each: _of_shaders(each) for each in {file.parent for file, _ in files}}
    is_edited = any(_checksum(file, shaders[file.parent]) != was for file, was in files)
    if is_edited or (places and folder not in places):
        for each in (name, *(user for user, used in _uses.items() if used == name)):
            if each in sys.modules:  # most were dropped long ago, and the search is slow
                _forget(each)


def _forget(name: str) -> None:
    """Drops a package's modules. What was imported from them goes on working."""
    for module in _modules_of(name):
        del sys.modules[module]
        _checksums.pop(module, None)


def mounts_of(name: str) -> list[tuple[str, Path, str | None]]:
    """The calls of `mount` by which another process can import a package."""
    names = [each for each in (_uses.get(name), name) if each and each in _folders]
    return [(each, _folders[each], _uses[each]) for each in names]


def is_mounted(name: str) -> bool:
    """Whether a top-level name is one of ours."""
    return name in _folders


def files_of(name: str) -> list[Path]:
    """The files of a package's imported modules."""
    files = (getattr(sys.modules[module], "__file__", None) for module in _modules_of(name))
    return sorted(Path(file) for file in files if file)


def _modules_of(name: str) -> list[str]:
    if name in _found:  # which saves a search through thousands, at each load
        return [each for each in list(_found[name]) if each in sys.modules]
    return [each for each in list(sys.modules) if name in each and each.partition(".")[0] == name]


def _checksum(path: Path, shaders: int) -> int | None:
    return zlib.crc32(path.read_bytes(), shaders) if path.is_file() else None


def _of_shaders(folder: Path) -> int:
    """A module may read the shaders beside it as it is imported."""
    try:
        names = [name for name in os.listdir(folder) if os.path.normcase(name).endswith(".glsl")]
    except OSError:
        return 0
    files = (folder / name for name in sorted(names) if not name.startswith("."))
    return zlib.crc32(b"".join(file.read_bytes() for file in files if file.is_file()))


class _Loader(SourceFileLoader):
    def path_stats(self, path: str) -> Mapping[str, int]:
        # Bytecode is keyed by content: Python's own key misses an edit within the same second.
        content = self.get_data(path)
        _checksums[self.name] = Path(path), zlib.crc32(content, _of_shaders(Path(path).parent))
        return {"mtime": zlib.crc32(content), "size": len(content)}

    def source_to_code(self, data: Any, path: Any, **_: Any) -> CodeType:  # pyright: ignore[reportIncompatibleMethodOverride]
        # Each hot reload imports a whole build from a new folder, though little of it has changed.
        if (known := _compiled.get(name := Path(path).name)) and known[0] == data:
            return _moved(known[1], os.fspath(path))
        _compiled[name] = data, compile(data, path, "exec", dont_inherit=True)
        return _compiled[name][1]


def _moved(code: CodeType, path: str) -> CodeType:
    constants = (_moved(c, path) if isinstance(c, CodeType) else c for c in code.co_consts)
    return code.replace(co_filename=path, co_consts=tuple(constants))


class _Finder:
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None, /
    ) -> ModuleSpec | None:
        top, *inner = name.split(".")
        if top not in _folders:
            return None
        if top.startswith(BUILD_PACKAGE_PREFIX):
            _found.setdefault(top, set()).add(name)
        if inner:
            folder = _folders[top].joinpath(*inner[:-1])
            return FileFinder(str(folder), (_Loader, [".py"])).find_spec(name)
        spec = ModuleSpec(name, None, is_package=True)
        spec.submodule_search_locations = [str(_folders[top])]
        return spec


_FINDER = _Finder()
