"""`rename`."""

import sys
from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter

from ..graphs import EditError, GraphError
from ..graphs.diagnostics import shown_path
from .faults import WrongCall

Subject = Literal["node", "input", "output", "variable", "event", "action", "file"]


def rename(
    what: Subject, path: Path, *names: str, dry_run: Annotated[bool, Parameter(negative=())] = False
) -> None:
    """Rename something in every graph of its project, and list the Python that may use it.

    Args:
        what: What is renamed.
        path: The graph that has it. For an event or an input action, the project will do.
        names: The old name and the new. For a file, just its new name or path.
        dry_run: Only say what would change.
    """
    from ..compiler import refactoring
    from ..compiler.workspace import Workspace

    if len(names) != (1 if what == "file" else 2):
        usage = "NEW" if what == "file" else "OLD NEW"
        raise WrongCall(f"call it as `wirework rename {what} PATH {usage}`")
    if not path.exists():
        raise GraphError.at(path, "there is no such file or folder.")
    workspace = Workspace(path)
    try:
        if what == "file":
            new = Path(names[0])
            new = new / path.name if names[0].endswith(("/", "\\", "..")) else new
            plan = refactoring.rename_file(
                workspace, path, path.parent / new if new.name == names[0] else new
            )
        elif what == "event":
            plan = refactoring.rename_event(workspace, *names)
        elif what == "action":
            plan = refactoring.rename_action(workspace, *names)
        elif what == "node":
            plan = refactoring.rename_node(workspace, path, *names)
        else:
            plan = refactoring.rename_declaration(workspace, path, f"{what}s", *names)
    except EditError as error:
        raise GraphError.at(path, str(error)) from None
    if not dry_run:
        refactoring.carry_out(plan)
    for file in plan.texts:
        print(f"{'Would change' if dry_run else 'Changed'} {shown_path(file)}")
    for file, destination in plan.moves.items():
        verb = "Would move" if dry_run else "Moved"
        print(f"{verb} {shown_path(file)} to {shown_path(destination)}")
    for file in (path for path, content in plan.files.items() if content is not None):
        print(f"{'Would keep' if dry_run else 'Kept'} its weights in {shown_path(file)}")
    if plan.leftovers:
        print("These may use the old name, and were not changed:", file=sys.stderr)
        for use in plan.leftovers:
            print(f"{shown_path(use.path)}:{use.line}: {use.message}", file=sys.stderr)
