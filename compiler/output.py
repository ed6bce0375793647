"""Writes compiled graphs to a folder, or says how the folder differs from them."""

import json
from collections.abc import Iterable, Mapping, Sequence
from importlib.util import cache_from_source
from pathlib import Path

from ..graphs import GraphError
from ..graphs.files import write_atomically
from ..runtime.network import WEIGHTS_SUFFIX
from ..runtime.source_maps import map_path
from . import stamps
from .baking.first_need import unbaked
from .emit.module import GENERATED_MARK
from .units import Unit, with_crowds, with_subgraphs
from .workspace import Workspace


def files_of(units: Iterable[Unit], folder: Path) -> dict[Path, bytes]:
    """The module and the source map of some graphs, and of those that they use."""
    files = {}
    for unit in with_crowds(with_subgraphs(units)):
        module = folder / f"{unit.module}.py"
        places = {"source": unit.source, "lines": unit.lines}
        places |= {"origins": unit.origins} if unit.origins else {}
        source_map = json.dumps(places, ensure_ascii=False)
        files[module] = unit.code.encode()
        files[map_path(module)] = f"{source_map}\n".encode()
        files |= {module.with_suffix(end): content for end, content in unit.attachments.items()}
    return files


def stale(files: Mapping[Path, bytes]) -> list[Path]:
    """The files that are missing or differ. Line ends don't count, since git may change them."""
    found = {path: path.read_bytes() for path in files if path.is_file()}
    return [
        path
        for path, content in files.items()
        if path not in found or content not in (found[path], found[path].replace(b"\r\n", b"\n"))
    ]


def is_generated(path: Path) -> bool:
    """Whether the compiler wrote a module, and so may replace it."""
    return GENERATED_MARK.encode() in path.read_bytes()


def leftovers(folder: Path, files: Iterable[Path]) -> list[Path]:
    """The modules in a folder whose graphs are gone."""
    return [path for path in sorted(set(folder.glob("*.py")) - set(files)) if is_generated(path)]


def remove(modules: Iterable[Path]) -> None:
    """Deletes some modules, with their source maps and weights."""
    for module in modules:
        module.unlink()
        module.with_suffix(".pyi").unlink(missing_ok=True)
        map_path(module).unlink(missing_ok=True)
        module.with_suffix(WEIGHTS_SUFFIX).unlink(missing_ok=True)


def write(
    workspace: Workspace,
    units: Sequence[Unit],
    folder: Path,
    stamp: bool = True,
    besides: Mapping[Path, bytes] | None = None,
) -> list[Path]:
    """Writes what has changed, and returns those modules. Raises `GraphError` or `OSError`."""
    workspace.require(units)
    files = files_of(workspace.with_used(units), folder) | dict(besides or {})
    changed = stale(files)
    for path in changed:
        is_code = path.suffix in (".py", ".pyi") and path.parent == folder
        if is_code and path.exists() and not is_generated(path):
            raise GraphError.at(path, "the compiler didn't write this file, and won't replace it.")
    folder.mkdir(parents=True, exist_ok=True)
    for path in changed:
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, files[path], durable=False)
        if path.suffix == ".py":  # Python would miss an edit within the same second
            Path(cache_from_source(str(path))).unlink(missing_ok=True)
    # With no stamp, `load` compiles again, and so comes to bake what is missing.
    for unit in (each for each in units if stamp and not unbaked(workspace, [each])):
        seen, used = dict(workspace.common), workspace.with_used([unit])
        for each in used:
            for path, state in workspace.read.get(each.path, {}).items():
                if state != stamps.EXISTS or path not in seen:
                    seen[path] = state
        seen |= {path: stamps.digest_of(path) for path in files_of(used, folder)}
        made = stamps.Stamp(unit.module, unit.class_name, workspace.package)
        stamps.write_stamp(folder, unit.path, made, workspace.surroundings, seen)
    return [path for path in changed if path.suffix == ".py" and path not in (besides or ())]
