"""How the commands tell of a wrong call, and of an error in a running graph."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from ..runtime.errors import WireworkError

if TYPE_CHECKING:
    from ..compiler.units import Unit


class WrongCall(Exception):
    """The command line makes no sense."""


@contextmanager
def running(path: Path, when: Callable[[], str] = str) -> Iterator[None]:
    """Turns a node's error into a diagnostic. `when` says how far the run had got."""
    from ..compiler.faults import diagnostic_of, users_traceback
    from ..compiler.places import root_of

    try:
        yield
    except Exception as error:
        if (fault := diagnostic_of(error, root_of(path))) is None:
            raise
        lines = [users_traceback(error), f"{fault} {when()}".rstrip()]
        raise WireworkError("\n".join(filter(None, lines))) from None


def compiled(path: Path, *kinds: str) -> "Unit":
    """A graph of one of some kinds, with its warnings printed."""
    from ..compiler.baking.first_need import with_results
    from ..compiler.kinds import a_graph
    from ..compiler.loading import build_folder, graph_path
    from ..compiler.output import write
    from ..compiler.workspace import Workspace
    from ..graphs import GraphError

    path = path if path.is_file() else graph_path(path)
    workspace, unit = with_results(lambda: Workspace(path), lambda opened: opened.compile(path))
    workspace.require([unit])
    if unit.kind not in kinds:
        *most, last = kinds
        wanted = a_graph(f"{', '.join(most)} or {last}" if most else last)
        message = f"this is {a_graph(unit.kind)}, and the command needs {wanted}."
        raise GraphError.at(path, message)
    write(workspace, [unit], build_folder(workspace.root))
    for warning in workspace.diagnostics([unit]):
        print(warning, file=sys.stderr)
    return unit
