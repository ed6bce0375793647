"""Finds the files that a graph names, and gives each graph its module's name."""

import os
import unicodedata
from collections import Counter
from collections.abc import Iterable
from itertools import islice
from pathlib import Path, PurePosixPath

from ..graphs.diagnostics import suggestion
from ..runtime.file_names import Disk, NoSuchFile, PathFault, cleaned, folded, places_for
from ..runtime.frame_runs import Run, find_run
from ..runtime.node_packs import install_line, node_packs, split_source
from .emit.names import Names, identifier
from .places import STOCK, STOCK_PREFIX, home_of, pack_folders, pack_of, source_name
from .projects import walk
from .report import Problem

_MOST_FOLDERS = 500  # to search for a file that was meant: a lone graph may lie in a home folder


def find(written: str, user: Path, root: Path, disk: Disk, vacant: list[Path]) -> Path:
    """The file that a path leads to. Raises `Problem`.

    `vacant` gains each place where a file that turns up would be taken instead.
    """
    path, folders = _start_of(written, user, root)
    if not folders:
        raise _without_pack(written)
    try:
        return Path(os.path.realpath(disk.find(path, *folders, vacant=vacant)))
    except NoSuchFile:
        advice = _advice_on(path, folders, root)
        raise Problem(f"there is no file {_as_typed(written)}.{advice}") from None
    except PathFault as fault:
        raise Problem(f"{_as_typed(written) if vacant else 'this'} {fault}.") from None


def find_frames(written: str, user: Path, root: Path, disk: Disk) -> Run:
    """The numbered files that a pattern, or the first of them, leads to. Raises `Problem`."""
    path, folders = _start_of(written, user, root)
    if not folders:
        raise _without_pack(written)
    try:
        return find_run(path, folders, disk)
    except PathFault as fault:
        is_absent = isinstance(fault, NoSuchFile)
        advice = _advice_on(path, folders, root) if is_absent else ""
        raise Problem(f"{_as_typed(written)} {fault}.{advice}") from None


def candidates(written: str, user: Path, root: Path) -> list[Path]:
    """Where a path may lead: from the file that has it, and then from the project or the pack."""
    path, folders = _start_of(written, user, root)
    places = []
    for folder in folders or [root]:
        try:
            places.append(Disk().find(path, folder))
        except NoSuchFile:
            first = next(places_for(path, [folder]), (folder, path))
            places.append(Path(*first))
        except PathFault as fault:
            raise Problem(f"this {fault}.") from None
    return list(dict.fromkeys(Path(os.path.realpath(place)) for place in places))


def _start_of(written: str, user: Path, root: Path) -> tuple[str, list[Path]]:
    """A path with no prefix, and the folders that it may start from."""
    prefix, path = split_source(cleaned(written))
    if prefix:
        return (path, [home]) if (home := home_of(prefix)) else (written, [])
    # A pack's graph means the same in every project.
    pack = pack_of(user, root)
    return written, [user.parent, (pack and pack.folder) or root]


def _as_typed(written: str) -> str:
    """`repr` would double each backslash."""
    return f"'{written[:200]}'" if written.isprintable() else repr(written[:200])


def _without_pack(written: str) -> Problem:
    prefix, typed = split_source(cleaned(written))[0], _as_typed(written)
    if prefix in node_packs():
        return Problem(f"{typed} is in a node pack that is a single module, and so has no files.")
    line = install_line(prefix.replace("_", "-"))
    advice = suggestion(prefix, [*node_packs(), STOCK_PREFIX[:-1]], f"Run `{line}`.")
    return Problem(f"{typed} is in the node pack {prefix!r}, which isn't installed.{advice}")


def _advice_on(path: str, folders: list[Path], root: Path) -> str:
    """The file most like one that is missing, anywhere in the project or the pack."""
    wanted = folded(PurePosixPath(cleaned(path)).name)
    stem, ending = os.path.splitext(wanted)
    places = (Path(*place).parent for place in places_for(path, folders))
    beside = (listed for place in places for listed in islice(walk(place), 1))
    near: dict[str, Path] = {}
    for here, _, names in (*beside, *islice(walk(folders[-1]), _MOST_FOLDERS)):
        near |= {key: here / name for name in names if (key := folded(name)) not in near}
    alike = [name for name in near if name.endswith(ending)]
    resaved = [name for name in near if os.path.splitext(name)[0] == stem]
    name = wanted if wanted in near else next(iter(resaved), None)
    advice = f" Did you mean {name!r}?" if name else suggestion(wanted, alike, "")
    for name, file in near.items():
        if repr(name) in advice:
            return advice.replace(repr(name), repr(source_name(file.resolve(), root)))
    if len(folders) == 1:
        return ""
    start = "the project" if folders[-1] == root else "its node pack"
    return f" A path starts from this file, or from {start}."


def stem_of(path: Path) -> str:
    """`damage` for `damage.graph.toml`."""
    stem = unicodedata.normalize("NFC", path.stem)
    return stem.rpartition(".")[0] if stem.lower().endswith((".graph", ".scene")) else stem


class ModuleNames:
    """A module is named after its file. Where two files share a name, their folders join in."""

    def __init__(self, paths: Iterable[Path], root: Path) -> None:
        self._root = root
        self._names = Names()
        self._by_path: dict[Path, str] = {}
        # A pack's modules have the same names wherever it is installed, in the project too.
        homes = [folder for folder in pack_folders() if root in folder.parents]
        own = (path for path in paths if not any(map(path.is_relative_to, homes)))
        stems = {path: stem_of(path) for path in own}
        counts = Counter(stems.values())
        for path in sorted(
            stems, key=lambda path: (_plain(stems[path]) != stems[path], path.parts)
        ):
            folders = path.parent.relative_to(root).parts if path.is_relative_to(root) else ()
            folders = folders[1:] if folders[:1] == ("graphs",) else folders
            words = (*folders, stems[path]) if counts[stems[path]] > 1 else (stems[path],)
            self._by_path[path] = self._names.fresh(_plain("_".join(words)))

    def of(self, path: Path, stem: str = "") -> str:
        """A graph's module, also if it is from outside the project."""
        if path not in self._by_path:
            words = [stem] if stem else [*self._owner_of(path), stem_of(path)]
            self._by_path[path] = self._names.fresh(_plain("_".join(words)))
        return self._by_path[path]

    def _owner_of(self, path: Path) -> list[str]:
        if (pack := pack_of(path, self._root)) and pack.folder:
            folders = path.parent.relative_to(pack.folder).parts
            return [pack.prefix, *(folders[1:] if folders[:1] == ("graphs",) else folders)]
        return ["stock"] * (path.is_relative_to(STOCK) and not self._root.is_relative_to(STOCK))


def _plain(name: str) -> str:
    # In lower case, since Windows and macOS take `Guard.py` and `guard.py` for one file.
    return identifier(name.lower())
