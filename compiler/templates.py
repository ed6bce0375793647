"""Starts a project, as a copy of an example under a name of its own."""

import re
import shutil
from pathlib import Path

from ..graphs import GraphError, GraphFile
from ..graphs.review.git import write_attributes
from .emit.names import identifier
from .node_sources import is_taken
from .places import PROJECT_FILE, WIREWORK
from .projects import Project

EXAMPLES = WIREWORK / "examples"
_PROGRAM = "main.py"


def examples() -> list[str]:
    """The names of the example projects."""
    return sorted(file.parent.name for file in EXAMPLES.glob(f"*/{PROJECT_FILE}"))


def summary_of(example: str) -> str:
    """The first sentence that it says of itself, or else that its start scene does."""
    project = Project.find(EXAMPLES / example)
    assert project
    doc = project.file.data.get("doc", "")
    if project.scene and not doc:
        doc = GraphFile.read(EXAMPLES / example / project.scene).doc
    return doc.partition(". ")[0].rstrip(".")


def is_host(folder: Path) -> bool:
    """Whether an example is a program of its own, which hosts its graphs."""
    return (folder / _PROGRAM).is_file()


def next_steps(folder: Path) -> str:
    """How to run a new project."""

    def shown(path: Path) -> str:
        return f'"{path}"' if " " in str(path) else str(path)

    needs = folder / "requirements.txt"
    run = (
        f"python {shown(folder / _PROGRAM)}" if is_host(folder) else f"wirework run {shown(folder)}"
    )
    install = f"`pip install -r {shown(needs)}`, then " * needs.is_file()
    return f"{install}`{run}`, or `wirework studio {shown(folder)}`"


def _hides_own_module(name: str, example: Path) -> bool:
    """A host imports the modules beside it by their bare names, which the project's would take."""
    return is_host(example) and any(
        (example / each).is_file() for each in (f"{name}.py", f"{name}/__init__.py")
    )


def create_project(folder: Path, example: str) -> None:
    """Fills a new or empty folder. A fresh git repository counts as empty."""
    if folder.exists() and (folder.is_file() or any(f.name[0] != "." for f in folder.iterdir())):
        raise GraphError.at(folder, "this is already in use. Choose a new or an empty folder.")
    name = identifier(folder.resolve().name)
    if is_taken(name, folder.resolve()) or _hides_own_module(name, EXAMPLES / example):
        name += "_game"
    skipped = shutil.ignore_patterns("build", "__pycache__", ".*")
    shutil.copytree(
        EXAMPLES / example,
        folder,
        ignore=skipped,
        copy_function=shutil.copyfile,
        dirs_exist_ok=True,
    )
    # The project's Python is imported under its name, which must not be the example's.
    mention = re.compile(rf'(?m)^(name = "|from |import ){example}\b'.encode())
    own = [file for file in folder.rglob("*.py") if file.relative_to(folder).parts[0][0] != "."]
    for file in (folder / PROJECT_FILE, *own):
        file.write_bytes(mention.sub(rb"\g<1>" + name.encode(), file.read_bytes()))
    write_attributes(folder)
    with (folder / ".gitignore").open("a", encoding="utf-8") as ignored:
        ignored.write("\n" * bool(ignored.tell()) + "build/\n__pycache__/\n")
