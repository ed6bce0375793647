"""The files that no graph names: those of `[pack] include`, and those that go with Python."""

from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath, PureWindowsPath

from ...graphs import Diagnostic
from ...graphs.model import SUFFIXES
from ...runtime.file_names import cleaned, folded
from ...runtime.packs.archive import kind_of
from ...runtime.packs.manifest import BUILD
from ..baking.results import RECORD_SUFFIX, is_bake_graph
from ..projects import Project, walk

_NODES = PurePosixPath("nodes")
_LITTER = "__pycache__", "Thumbs.db", "desktop.ini"


def included(project: Project, root: Path) -> tuple[list[str], list[Diagnostic]]:
    """Their paths from the project, and the faults of the list."""
    found: set[str] = set()
    faults = []
    for index, written in enumerate(project.include):
        pattern = PurePosixPath(cleaned(written))
        if PureWindowsPath(pattern).anchor or ".." in pattern.parts:
            fault = "is outside the project's folder. Move it in."
        elif paths := _matches(pattern, root):
            found |= paths
            continue
        else:
            fault = "matches no file. A path starts from the project, and may have * and **."
        message = f"`include`: {written[:200]!r} {fault}"
        faults.append(project.file.diagnostic(("pack", "include", index), message))
    return sorted(found), faults


def is_included(path: Path, project: Project, root: Path) -> bool:
    """Whether a file would be, if it were there."""
    parts = path.relative_to(root).parts
    return any(_covers(PurePosixPath(cleaned(each)).parts, parts) for each in project.include)


def _covers(pattern: tuple[str, ...], parts: tuple[str, ...]) -> bool:
    if not (pattern and parts):
        return not pattern
    if pattern[0] == "**":
        return _covers(pattern[1:], parts) or _covers(pattern, parts[1:])
    name, wanted = folded(parts[0]), folded(pattern[0])
    return (name == wanted or fnmatchcase(name, wanted)) and _covers(pattern[1:], parts[1:])


def companions(code: set[str], root: Path) -> set[str]:
    """What some modules may read: the shaders beside them, and the data that lies in `nodes/`."""
    folders = {PurePosixPath(path).parent for path in code}
    shaders = (file for folder in folders for file in (root / folder).glob("[!.]*.glsl"))
    found = {file.relative_to(root).as_posix() for file in shaders}
    if any(folder.is_relative_to(_NODES) for folder in folders):
        found |= {path for path in _matches(_NODES, root) if not path.endswith((".py", *SUFFIXES))}
    return found


def _matches(pattern: PurePosixPath, root: Path) -> set[str]:
    try:
        places = _places(pattern.parts, root)
    except (ValueError, OSError):
        return set()
    files = [place for place in places if place.is_file()]
    for folder in filter(Path.is_dir, places):
        files += [here / name for here, _, names in walk(folder) for name in names]
    paths = (file.relative_to(root) for file in files if file.is_file() and not kind_of(file))
    return {path.as_posix() for path in paths if not _is_incidental(path, pattern, root)}


def _places(parts: tuple[str, ...], at: Path) -> list[Path]:
    """Like `glob`, but it ignores case and the encoding of accents on every system."""
    if not parts:
        return [at]
    if not at.is_dir():
        return []
    if parts[0] == "**":
        return [each for folder in at.glob("**/") for each in _places(parts[1:], folder)]
    wanted, names = folded(parts[0]), {each: folded(each.name) for each in at.iterdir()}
    found = [each for each in names if each.name == parts[0]]
    found = found or [each for each, name in names.items() if name == wanted]
    found = found or [each for each, name in names.items() if fnmatchcase(name, wanted)]
    return [each for inner in found for each in _places(parts[1:], inner)]


def _is_incidental(path: Path, pattern: PurePosixPath, root: Path) -> bool:
    """What tools leave behind would make each pack of a project differ."""
    unnamed = (part for part in path.parts if folded(part) not in map(folded, pattern.parts))
    return (
        path.parts[0] == BUILD
        or path.suffix == RECORD_SUFFIX
        or is_bake_graph(root / path)
        or any(part.startswith(".") or part.endswith("~") or part in _LITTER for part in unnamed)
        or any((root / folder / "pyvenv.cfg").exists() for folder in path.parents[:-1])
    )
