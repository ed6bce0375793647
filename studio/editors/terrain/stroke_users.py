"""Which terrains and layers name an image of strokes."""

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ....compiler.report import Problem
from ....compiler.workspace import Workspace
from ....graphs import GraphError
from .starting import LAYER, TERRAIN

PORTS = {TERRAIN: "sculpt", LAYER: "paint"}


class User(NamedTuple):
    """A node of a scene."""

    scene: Path
    node: str


def users_of(workspace: Workspace, image: Path) -> Iterator[User]:
    """In every scene that can be read, as it is now."""
    for path in workspace.graphs:
        with contextlib.suppress(GraphError):
            for name, node in workspace.graph(path).nodes.items():
                if node.type in PORTS and (written := node.keys.get(PORTS[node.type])):
                    with contextlib.suppress(Problem):
                        if workspace.find(str(written), path) == image:
                            yield User(path, name)
