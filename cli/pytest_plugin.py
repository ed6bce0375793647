"""Lets a project's tests import its Python, as in `from game.nodes.spin import spin`.

pytest loads this for every run where Wirework is installed, so it imports nothing more until a test
file turns out to be in a project.
"""

from os.path import isfile
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pytest


def pytest_load_initial_conftests(early_config: "pytest.Config") -> None:
    """A `conftest.py` is imported before anything is collected."""
    here = early_config.invocation_params.dir
    for argument in early_config.known_args_namespace.file_or_dir or ["."]:
        _mount(here / argument.partition("::")[0])


def pytest_collect_directory(path: Path) -> None:
    """For the `conftest.py` of a project that is further down."""
    _mount(path)


def pytest_collectstart(collector: "pytest.Collector") -> None:
    """Just before a test file is imported, since two projects may have one name."""
    _mount(collector.path)


def pytest_runtest_setup(item: "pytest.Item") -> None:
    """For an import inside a test."""
    _mount(item.path)


def _mount(path: Path) -> None:
    root = next((up for up in (path, *path.parents) if isfile(up / "wirework.toml")), None)
    if root is None:
        return
    from ..compiler.node_sources import is_taken
    from ..compiler.projects import Project
    from ..graphs import GraphError
    from ..runtime import packages

    root = root.resolve()
    try:
        project = Project.find(root)
    except GraphError:  # whichever test loads the project will say so
        return
    if project and not is_taken(project.package, root):
        packages.mount(project.package, root)
