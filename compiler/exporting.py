"""What a folder of modules needs besides, to be a package in someone else's program."""

import posixpath
import re
from collections.abc import Iterable
from pathlib import Path

from ..graphs import GraphError
from ..graphs.model import SUFFIXES
from ..runtime.assets.images import IMAGE_SUFFIXES
from ..runtime.assets.settings import SUFFIX as SETTINGS_SUFFIX
from ..runtime.carried import ASSETS, CARRIED
from ..runtime.node_packs import on_disk, split_source
from ..runtime.packages import files_of
from .assets.in_files import slots_in
from .emit.module import GENERATED_MARK
from .emit.stubs import STUB_SUFFIX
from .media_checks import companions_of
from .output import is_generated
from .places import node_files
from .units import Unit, with_crowds
from .workspace import Workspace

_PACKAGE = f'"""Graphs that Wirework has compiled.\n\n{GENERATED_MARK}\n"""\n'
_FINDING = "from wirework.runtime.carried import find_nodes\n\nfind_nodes(__file__)\n"


def package_files(workspace: Workspace, units: Iterable[Unit], folder: Path) -> dict[Path, bytes]:
    """`__init__.py`, the stubs, and the project's own nodes and assets. Raises `GraphError`."""
    used = with_crowds(workspace.with_used(units))
    files = {
        folder / f"{unit.module}{STUB_SUFFIX}": unit.write_stub().encode()
        for unit in used
        if unit.write_stub
    }
    carried = _own_python(workspace, used, folder)
    first = folder / "__init__.py"
    if not first.exists() or is_generated(first):
        has_nodes = carried or (folder / CARRIED).is_dir()  # which an earlier call may have left
        files[first] = (f"{_PACKAGE}\n{_FINDING}" if has_nodes else _PACKAGE).encode()
    elif carried and b"find_nodes" not in first.read_bytes():
        advice = "; ".join(filter(None, _FINDING.splitlines()))
        raise GraphError.at(
            first,
            f"the graphs use the project's own nodes. Choose a new folder, or add `{advice}`.",
        )
    return files | carried | _own_assets(workspace.root, used, folder)


def left_behind(folder: Path, workspace: Workspace, files: Iterable[Path]) -> list[Path]:
    """The stubs and the copies of nodes that an earlier call wrote, and that are now wrong."""
    files = set(files)
    stubs = (file.with_suffix(STUB_SUFFIX) for file in files if file.suffix == ".py")
    found = [stub for stub in stubs if stub.is_file() and is_generated(stub)]
    copy = folder / CARRIED / (workspace.package or "")
    if workspace.package and any(file.is_relative_to(copy) for file in files):
        found += copy.rglob("*.py")
    return sorted(set(found) - files)


def _own_python(workspace: Workspace, units: Iterable[Unit], folder: Path) -> dict[Path, bytes]:
    package, root = workspace.package, workspace.root
    imports = re.compile(rf"^(?:from|import) {re.escape(package or '')}\b", re.MULTILINE)
    if not (package and any(imports.search(unit.code) for unit in units)):
        return {}
    modules = {
        file for file in (*node_files(root), *files_of(package)) if file.is_relative_to(root)
    }
    shaders = {shader for file in modules for shader in file.parent.glob("[!.]*.glsl")}
    return {
        folder / CARRIED / package / file.relative_to(root): file.read_bytes()
        for file in sorted(modules | shaders)
    }


def _own_assets(root: Path, units: Iterable[Unit], folder: Path) -> dict[Path, bytes]:
    """The files that nodes open for themselves, and rigs. Other models are the renderer's."""
    named = set()
    for unit in (each for each in units if each.kind != "scene"):
        named |= {path for path, form in unit.assets if form in ("", "media")}
        named |= {path + SETTINGS_SUFFIX for path, form in unit.assets if form == "media"}
        for path in (path for path, form in unit.assets if form == "media"):
            beside = companions_of(path, on_disk(root, path))
            named |= {each + suffix for each in beside for suffix in ("", SETTINGS_SUFFIX)}
        if unit.kind == "animation":
            named |= {each for path, _ in unit.assets for each in _files_of_rig(root, path)}
        ports = (port for node in unit.nodes.values() for port in node.inputs.values())
        read = (port for port in ports if port.asset is not None and not port.asset_form)
        for default in (port.default for port in read):
            named |= set(default if isinstance(default, list | tuple) else [default])
    paths = (each for each in named if isinstance(each, str) and not split_source(each)[0])
    inside = (each for each in paths if not Path(each).anchor and ".." not in Path(each).parts)
    return {
        folder / ASSETS / path: file.read_bytes()
        for path in sorted(inside)
        if (file := on_disk(root, path)).is_file() and not path.lower().endswith(SUFFIXES)
    }


def _files_of_rig(root: Path, model: str) -> list[str]:
    """The model, its import settings and its buffers."""
    names = (name for slot in slots_in(on_disk(root, model)) for name in slot.names)
    buffers = (name for name in names if Path(name).suffix.lower() not in IMAGE_SUFFIXES)
    beside = (posixpath.join(posixpath.dirname(model), name) for name in buffers)
    return [model, model + SETTINGS_SUFFIX, *map(posixpath.normpath, beside)]
