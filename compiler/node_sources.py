"""Gathers the node types of a project, and notes the Python files that they came from."""

import functools
import importlib.util
import sys
from dataclasses import dataclass
from pathlib import Path

from ..graphs import Diagnostic
from ..nodes import catalog
from ..nodes.catalog import Catalog
from ..runtime import packages
from .places import node_files
from .projects import Project
from .stamps import digest_of, installed_packs


@dataclass(frozen=True)
class NodeSources:
    """The types that a project's graphs can use."""

    catalog: Catalog
    diagnostics: list[Diagnostic]
    files: dict[Path, str | None]
    package: str | None = None


# By project folder. The studio decides for itself when it is safe to import a project's Python.
held: dict[Path, NodeSources] = {}


def gather(root: Path, project: Project | None) -> NodeSources:
    """The sources that are held for a project, or else those that are on disk now."""
    return held.get(root) or imported(root, project)


def imported(root: Path, project: Project | None) -> NodeSources:
    """Imports the installed packs and the project's `nodes/`, again if they have changed."""
    shared = _from_packs(tuple(installed_packs()))
    files = node_files(root)
    if project is None or not files:
        return shared
    if is_taken(project.package, root):
        message = f"Python already has a module named {project.package!r}. Change the `name`."
        fault = project.file.diagnostic(("name",), message)
        return NodeSources(shared.catalog, [*shared.diagnostics, fault], shared.files)
    seen = {file: digest_of(file) for file in files}
    packages.mount(project.package, root)
    modules, faults = [], []
    for file in files:
        parts = file.relative_to(root).with_suffix("").parts
        if all(part.isidentifier() for part in parts):
            modules.append(".".join([project.package, *parts]).removesuffix(".__init__"))
        else:
            message = "Python can't import a file of this name. Use only letters, digits and _."
            faults.append(Diagnostic(file, 1, message, severity="warning"))
    found = shared.catalog.extended(modules)
    defects = dict.fromkeys(found.defects[len(shared.catalog.defects) :])
    faults += [Diagnostic(each.path, each.line, each.message) for each in defects]
    helpers = {file: digest_of(file) for file in packages.files_of(project.package)}
    everything = shared.files | helpers | seen
    return NodeSources(found, shared.diagnostics + faults, everything, project.package)


@functools.cache
def _from_packs(packs: tuple[str, ...]) -> NodeSources:
    """A pack is imported once a process, so its files are noted as they were then."""
    found = catalog.installed(packs)
    # A broken pack only stops the graphs that use it.
    faults = [Diagnostic(d.path, d.line, d.message, severity="warning") for d in found.defects]
    files = [file for pack in packs for file in packages.files_of(pack.partition(".")[0])]
    files += [file.parent for file in files if file.name == "__init__.py"]
    return NodeSources(found, faults, {file: digest_of(file) for file in files})


def is_taken(package: str, root: Path) -> bool:
    """Whether a project of this name would hide a real module."""
    if package == "wirework" or package in sys.stdlib_module_names:
        return True
    if packages.is_mounted(package):
        return False
    try:
        spec = importlib.util.find_spec(package)
    except ValueError:  # imported already, by some means that left no spec
        return True
    return bool(spec and spec.origin and Path(spec.origin).resolve().parent != root)
