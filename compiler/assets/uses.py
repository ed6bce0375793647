"""Answers "what uses this?"."""

import functools
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from ...runtime.file_names import folded
from ..workspace import Workspace
from .includes import is_included
from .references import SETTINGS_SUFFIX, Reference, project_files, references_in
from .views import View

_NO_ASSETS = ("", ".py", ".pyi", ".md", ".toml", ".safetensors", ".lock")


class Use(NamedTuple):
    """One place that names a file."""

    file: Path
    line: int  # 0 in a binary file
    node: str  # empty outside a graph's nodes
    port: str  # or the key, the column or the statement
    text: str  # the path as it is written. In Python, the whole line
    is_certain: bool = True  # not in Python, or in a port that takes any text

    def __str__(self) -> str:
        node = f"node {self.node!r}: " * bool(self.node)
        said = f"{node}{self.port} = {self.text!r}" if self.port else self.text
        return said if self.is_certain else f"perhaps: {said}"


class Uses:
    """A project's references, found once. After any change, make a new one. Raises `OSError`."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace, view = workspace, View({}, workspace.texts)
        self._by_target: dict[Path, list[Reference]] = {}
        for reference, target in references_in(workspace, lambda each: each.target(view)):
            self._by_target.setdefault(target, []).append(reference)

    def of(self, path: Path) -> list[Use]:
        """What names a file, or from outside a folder anything in it. Certain uses come first."""
        path = path.parent.resolve() / path.name
        targets = [each for each in self._by_target if each.is_relative_to(path)]
        uses = {use_of(each) for target in targets for each in self._by_target[target]}
        inside = [each for each in self._files if each.is_relative_to(path)] or [path]
        uses |= {*mentions_in(self._python, (each.name for each in inside))}
        if project := self._workspace.project:
            for index, written in enumerate(project.include):
                if any(is_included(each, written, self._workspace.root) for each in inside):
                    line = project.file.line_of(("pack", "include", index))
                    uses.add(Use(project.file.path, line, "", "pack.include", written))
        outside = (use for use in uses if not use.file.is_relative_to(path))
        return sorted(outside, key=lambda use: (not use.is_certain, use))

    def unused(self) -> list[Path]:
        """The assets that no graph, setting or Python leads to, directly or through other files."""
        root, project = self._workspace.root, self._workspace.project
        code = folded("\n".join(self._python.values()))
        named: dict[Path, set[Path]] = {}
        for target, references in self._by_target.items():
            for each in references:
                owner = each.file.with_name(each.file.name.removesuffix(SETTINGS_SUFFIX))
                named.setdefault(owner, set()).add(target)
        pending = [
            path
            for path in (*self._files, *self._workspace.graphs)
            if path.suffix.lower() in _NO_ASSETS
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
    def _python(self) -> dict[Path, str]:
        return python_of(self._workspace)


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


def python_of(workspace: Workspace) -> dict[Path, str]:
    """The text of each Python file of a project."""
    files = (path for path in project_files(workspace) if path.suffix == ".py" and path.is_file())
    return {path: path.read_text("utf-8", errors="replace") for path in files}


def mentions_in(texts: dict[Path, str], names: Iterable[str], *patterns: str) -> Iterator[Use]:
    """The lines that have the name of a file, or match a pattern."""
    wanted = {name.lower() for name in names}
    for path, text in texts.items():
        # One pattern for thousands of names would take seconds.
        lower = text.lower()
        present = [re.escape(name) for name in wanted if name in lower]
        whole = [rf"(?<![\w.-])(?:{'|'.join(present)})(?!\w)"] * bool(present)
        pattern = re.compile("|".join([*whole, *patterns]) or "(?!)", re.IGNORECASE)
        for number, line in enumerate(text.split("\n"), 1) if pattern.search(text) else ():
            if pattern.search(line):
                yield Use(path, number, "", "", line.strip()[:200], False)
