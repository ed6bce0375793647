"""Reads W3C SCXML, and gives the text of a statechart that means the same.

`elements` parses the XML and `schema` checks its shape. `states` and `content` make the nodes,
with `translation` for expressions and `data_model` for their types. `writing` lays out the text.
"""

from pathlib import Path

from .data_model import DataModel
from .elements import Faults, read_elements
from .schema import prune
from .states import ChartReader
from .writing import graph_text


def import_scxml(path: Path) -> str:
    """A graph file's text. Raises `GraphError` with all that can't be kept."""
    root, faults = read_elements(path), Faults(path)
    prune(root, faults)
    model = DataModel()
    # A type may show only further down the file, so it is read until nothing more is learnt.
    while True:
        reader = ChartReader(root, model, latest := Faults(path))
        if not model.learns_more():
            break
    faults.found += latest.found
    faults.raise_any()
    return graph_text(reader.header, reader.sections)
