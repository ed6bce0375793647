"""`draw`."""

import sys
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from ..graphs import GraphError
from ..graphs.model import SUFFIXES
from .faults import WrongCall
from .starting import require_studio


def draw(graph: Path, *, output: Annotated[Path, Parameter(name=["-o", "--output"])]) -> None:
    """Draw a graph as the studio shows it, with no display.

    Args:
        graph: A graph or scene file. Its faults are drawn too.
        output: The picture to write: a .png or an .svg.
    """
    if output.suffix.lower() not in (".png", ".svg"):
        raise WrongCall(f"the picture's name must end in .png or .svg, and {output.name!r} doesn't")
    if not graph.name.lower().endswith(SUFFIXES):
        raise GraphError.at(graph, f"a graph file's name ends in {' or '.join(SUFFIXES)}.")
    if not graph.is_file():
        raise GraphError.at(graph, "there is no such graph file.")
    require_studio("`wirework draw`")
    from ..studio import drawing

    for fault in drawing.draw(graph, output):
        print(fault, file=sys.stderr)
