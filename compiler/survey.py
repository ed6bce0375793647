"""What the checks of a whole project read, once for them all."""

from dataclasses import dataclass

from ..graphs import GraphFile
from ..graphs.diagnostics import Location
from .refactoring.mentions import Mention
from .units import Unit
from .workspace import Workspace

Finding = tuple[Unit, Location, str]


@dataclass(frozen=True)
class Survey:
    """The scenes, and the graphs that run in time or use the world. Only `asked` are reported."""

    workspace: Workspace
    graphs: dict[Unit, GraphFile]
    mentions: dict[Unit, list[Mention]]
    asked: list[Unit]
    python: str  # of the project's nodes, with all its quotes double
    is_complete: bool  # there is a project, and all of it has compiled

    def is_in_python(self, name: str) -> bool:
        """Whether a project's node has a name in quotes, and so may do anything with it."""
        return f'"{name}"' in self.python
