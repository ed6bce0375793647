"""A project beside one of its git revisions."""

import functools
from pathlib import Path

from ...compiler.known_ports import known_ports
from ...graphs import GraphFile
from ...graphs.files import decode
from ...graphs.review.differences import Difference, difference
from ...graphs.review.git import Repository
from ...graphs.review.values import Data
from ...nodes.catalog import Catalog


class Comparison:
    """Raises `GitError` if there is no such revision. git is asked once for each file."""

    def __init__(self, root: Path, revision: str) -> None:
        self.revision = revision
        self._repository = Repository(root)
        self._commit = self._repository.commit(revision)
        self.changed = self._repository.changed_graphs(self._commit)
        self._old: dict[Path, Data] = {}

    def of(self, graph: GraphFile, catalog: Catalog) -> Difference:
        """Raises `GraphError` if the revision's version can't be read."""
        if (path := graph.path) not in self._old:
            content = self._repository.content(self._commit, self.changed.get(path, path))
            label = Path(f"{self.revision}:{path.name}")
            self._old[path] = GraphFile(label, decode(content, label)).toml.data
        return difference(self._old[path], graph.toml.data, functools.partial(known_ports, catalog))
