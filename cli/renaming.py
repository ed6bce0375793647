"""`rename`."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from cyclopts import Parameter

from ..graphs import EditError, GraphError
from ..graphs.diagnostics import shown_path
from .asset_uses import as_on_disk, typed_path, workspace_of
from .faults import WrongCall

if TYPE_CHECKING:
    from ..compiler.refactoring import Plan

Subject = Literal[
    "node",
    "input",
    "output",
    "variable",
    "event",
    "action",
    "motion",
    "bus",
    "exit",
    "style",
    "file",
]


def rename(
    what: Subject, path: Path, *names: str, dry_run: Annotated[bool, Parameter(negative=())] = False
) -> None:
    """Rename something in every graph of its project, and list the Python that may use it.

    Args:
        what: What is renamed.
        path: The graph that has it. For an event, action, motion, bus or style, the project.
            For a file, any graph, asset or folder. If it has been moved already, its old path.
        names: The old name and the new. For a file, just its new name or path,
            or more files and then the folder that they go to.
        dry_run: Only say what would change.
    """
    from ..compiler import refactoring
    from ..compiler.assets.views import moved, reversed_moves

    if not names if what == "file" else len(names) != 2:
        usage = "NEW" if what == "file" else "OLD NEW"
        raise WrongCall(f"call it as `wirework rename {what} PATH {usage}`")
    try:
        plan = _of_files(path, names) if what == "file" else _of_name(what, path, *names)
    except EditError as error:
        raise GraphError.at(path, str(error)) from None
    if not dry_run:
        refactoring.carry_out(plan)
    for file in (*plan.texts, *plan.splices):
        print(f"{'Would change' if dry_run else 'Changed'} {shown_path(file)}")
    for file, destination in plan.moves.items():
        verb = "Would move" if dry_run else "Moved"
        print(f"{verb} {shown_path(file)} to {shown_path(destination)}")
    for file in (path for path, content in plan.files.items() if content is not None):
        print(f"{'Would keep' if dry_run else 'Kept'} its weights in {shown_path(file)}")
    if what == "file" and not (plan.texts or plan.splices or plan.moves):
        print("It has been moved already, and nothing names its old path.")
    if plan.leftovers:
        print("These may use the old name, and were not changed:", file=sys.stderr)
        back = reversed_moves(plan.moves) if dry_run else {}
        for use in plan.leftovers:
            print(f"{shown_path(moved(use.path, back))}:{use.line}: {use.message}", file=sys.stderr)


def _of_name(what: Subject, path: Path, old: str, new: str) -> "Plan":
    from ..compiler import refactoring
    from ..compiler.workspace import Workspace

    if not path.exists():
        raise GraphError.at(path, "there is no such file or folder.")
    workspace = Workspace(path)
    if what == "event":
        return refactoring.rename_event(workspace, old, new)
    if what == "action":
        return refactoring.rename_action(workspace, old, new)
    if what == "motion":
        return refactoring.rename_motion(workspace, old, new)
    if what == "bus":
        return refactoring.rename_bus(workspace, old, new)
    if what == "style":
        return refactoring.rename_style(workspace, old, new)
    if what == "exit":
        return refactoring.rename_exit(workspace, path, old, new)
    if what == "node":
        return refactoring.rename_node(workspace, path, old, new)
    return refactoring.rename_declaration(workspace, path, f"{what}s", old, new)


def _of_files(path: Path, names: Sequence[str]) -> "Plan":
    from ..compiler import refactoring
    from ..compiler.workspace import Workspace
    from ..graphs.model import SUFFIXES

    *others, typed = (name.replace("\\", "/") for name in names)
    if others:
        if Path(typed).suffix and not (Path(typed).is_dir() or typed.endswith("/")):
            raise WrongCall("call it as `wirework rename file PATH NEW`, or end with a `FOLDER/`")
        files = [as_on_disk(typed_path(each)) for each in (path, *others)]
        return refactoring.move_files(
            workspace_of(files[0]), {f: typed / Path(f.name) for f in files}
        )
    # A path in the wrong case means the file that is there, unless its case is what has changed.
    spelled = as_on_disk(path := typed_path(path))
    if spelled.name == path.name or spelled.name != Path(typed).name:
        path = spelled
    new = _destination(path, typed)
    if path.name.lower().endswith(SUFFIXES) and path.is_file():
        return refactoring.rename_file(Workspace(path), path, new)
    return refactoring.move_files(workspace_of(path), {path: new})


def _destination(old: Path, typed: str) -> Path:
    """A name alone stays in the file's folder. A path starts from the current one, as in `mv`."""
    from ..compiler.refactoring.moving import is_listed, named
    from ..compiler.refactoring.writing import is_twin

    new, is_name = Path(typed), Path(typed).name == typed != ".."
    if not is_listed(old):  # so it is wherever it can be found
        places = [named(old, typed)] * is_name + [new / old.name, new]
        return next((each for each in places if each.exists()), places[-1])
    if is_name:
        return named(old, typed)
    if typed.endswith("/") or (new.is_dir() and not is_twin(old.absolute(), new.absolute())):
        return new / old.name
    return new.parent / named(old, new.name).name
