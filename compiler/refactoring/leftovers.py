"""Finds the uses of an old name that only a person can judge."""

import os
import re
from collections.abc import Container, Iterator
from pathlib import Path

from ...graphs import Diagnostic
from ..projects import walk
from .plans import Draft, Plan


def plan_with_python_uses(draft: Draft, label: str, python_pattern: str) -> Plan:
    """The plan, with the lines of the project's Python that may use the old name."""
    plan = draft.plan(label)
    if draft.workspace.project:
        for folder, _, files in walk(draft.workspace.root):
            for file in (folder / name for name in files if name.endswith(".py")):
                if not os.access(file, os.R_OK):  # such as a link to nowhere
                    continue
                lines = file.read_text("utf-8", errors="replace").split("\n")
                plan.leftovers += [
                    Diagnostic(file, number, line.strip(), severity="warning")
                    for number, line in enumerate(lines, 1)
                    if re.search(python_pattern, line)
                ]
    return plan


def plain_texts(
    draft: Draft, text: str, known: Container[tuple[Path, object]]
) -> Iterator[Diagnostic]:
    """Ports that hold a name without saying what it is the name of."""
    for path in draft.workspace.graphs:
        graph = draft.graph(path)
        for node in graph.nodes.values():
            for key, value in node.keys.items():
                if value == text and (path, location := (*node.location, key)) not in known:
                    yield graph.toml.diagnostic(location, f"{key} = {text!r}", "warning")
