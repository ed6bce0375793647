"""Answers "what uses this?"."""

import functools
from pathlib import Path
from typing import NamedTuple

from ...nodes.library.scene_tables import TABLE_SUFFIXES
from ...runtime.assets.formats import MODEL_SUFFIXES
from ...runtime.assets.images import IMAGE_SUFFIXES
from ...runtime.assets.media_suffixes import MEDIA_SUFFIXES
from ...runtime.file_names import folded
from ..workspace import Workspace
from .in_texts import loose_texts, mentions_in
from .includes import is_included
from .references import SETTINGS_SUFFIX, Reference, project_files, references_in, to_come
from .views import View

# Of any other file, such as a licence, a save or a .blend, nobody can say that it is not needed.
_ASSETS = (*MODEL_SUFFIXES, *IMAGE_SUFFIXES, *TABLE_SUFFIXES, ".bin", ".mtl", ".fbx")
_ASSETS += MEDIA_SUFFIXES


class Use(NamedTuple):
    """One place that names a file."""

    file: Path
    line: int  # 0 in a binary file
    node: str  # empty outside a graph's nodes
    port: str  # or the key, the column or the statement
    text: str  # the path as it is written. In Python or data, the whole line
    is_certain: bool = True  # not in Python or data, or in a port that takes any text

    def __str__(self) -> str:
        node = f"node {self.node!r}: " * bool(self.node)
        said = f"{node}{self.port} = {self.text!r}" if self.port else self.text
        return said if self.is_certain else f"perhaps: {said}"


class Uses:
    """A project's references, found once. After any change, make a new one. Raises `OSError`."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace, view = workspace, View({}, to_come(workspace))
        self._by_target: dict[Path, list[Reference]] = {}
        for reference, target in references_in(workspace, lambda each: each.target(view)):
            self._by_target.setdefault(target, []).append(reference)

    def of(self, path: Path) -> list[Use]:
        """What names a file, or from outside a folder anything in it. Certain uses come first."""
        path = path.parent.resolve() / path.name
        targets = [each for each in self._by_target if each.is_relative_to(path)]
        uses = {use_of(each) for target in targets for each in self._by_target[target]}
        inside = [each for each in self._files if each.is_relative_to(path)] or [path]
        uses |= {
            Use(f, line, "", "", text, False) for f, line, text in mentions_in(self._texts, inside)
        }
        if project := self._workspace.project:
            for index, written in enumerate(project.include):
                if any(is_included(each, written, self._workspace.root) for each in inside):
                    line = project.file.line_of(("pack", "include", index))
                    uses.add(Use(project.file.path, line, "", "pack.include", written))
        outside = (use for use in uses if not use.file.is_relative_to(path))
        return sorted(outside, key=lambda use: (not use.is_certain, use))

    def unused(self) -> list[Path]:
        """The assets that no graph, setting, Python or data leads to, at any remove."""
        root, project = self._workspace.root, self._workspace.project
        code = folded("\n".join(self._texts.values()))
        named = {path: {path.resolve()} for path in self._files if path.is_symlink()}
        for target, references in self._by_target.items():
            for each in references:
                owner = each.file.with_name(each.file.name.removesuffix(SETTINGS_SUFFIX))
                named.setdefault(owner, set()).add(target)
        pending = [
            path
            for path in (*self._files, *self._workspace.graphs)
            if path.suffix.lower() not in _ASSETS
            or path.relative_to(root).parts[0] in ("tests", "nodes")
            or folded(path.name) in code
            or any(is_included(path, each, root) for each in (project.include if project else ()))
        ]
        used = set(pending)
        while pending:
            pending += (found := named.get(pending.pop(), set()) - used)
            used |= found
        return [path for path in self._files if path not in used]

    @functools.cached_property
    def _files(self) -> list[Path]:
        return project_files(self._workspace)

    @functools.cached_property
    def _texts(self) -> dict[Path, str]:
        tables = {each.file for found in self._by_target.values() for each in found}
        tables -= set(self._workspace.graphs)
        return {p: text for p, text in loose_texts(self._workspace).items() if p not in tables}


def uses_of(workspace: Workspace, path: Path) -> list[Use]:
    """See `Uses.of`."""
    return Uses(workspace).of(path)


def unused_assets(workspace: Workspace) -> list[Path]:
    """See `Uses.unused`."""
    return Uses(workspace).unused()


def use_of(reference: Reference) -> Use:
    """A reference, as people see it."""
    place = reference.file, reference.line, reference.node, reference.port
    return Use(*place, reference.written, reference.is_path)
