"""`import`."""

import sys
from functools import partial
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from ..graphs import GraphError
from ..graphs.diagnostics import listing, shown_path
from ..graphs.files import write_atomically
from .faults import WrongCall

_SUFFIX = ".graph.toml"


def import_graph(
    file: Path,
    *,
    output: Annotated[Path, Parameter(name=["-o", "--output"])],
    material: str | None = None,
    overwrite: Annotated[bool, Parameter(negative=())] = False,
) -> int:
    """Make a graph of an SCXML, FLL, FCL or rules file, or of a model's material, and check it.

    Args:
        file: What to read. Its suffix gives its format: .scxml, .fll, .fcl, .rules or a model's.
        output: The graph file to write. A material's embedded textures are written beside it.
        material: Which of a model's materials, if it has several.
        overwrite: Replace that file if it exists.
    """
    from ..compiler.kinds import kinds
    from ..compiler.kinds.material.importing import import_material
    from ..compiler.workspace import Workspace
    from ..runtime.assets import MODEL_SUFFIXES

    importers = {end: read for kind in kinds().values() for end, read in kind.importers.items()}
    importers |= dict.fromkeys(
        MODEL_SUFFIXES, partial(import_material, graph=output, name=material)
    )
    if (importer := importers.get(file.suffix.lower())) is None:
        raise GraphError.at(file, f"its name must end in a known suffix: {listing(importers)}.")
    if material is not None and file.suffix.lower() not in MODEL_SUFFIXES:
        raise WrongCall(f"--material is for a model, and {file.name} is none")
    if not output.name.lower().endswith(_SUFFIX):
        raise WrongCall(f"a graph's file name ends in {_SUFFIX}, as in `-o {file.stem}{_SUFFIX}`")
    if output.exists() and not overwrite:
        raise GraphError.at(output, "the file exists. Choose another name, or add --overwrite.")
    text = importer(file)
    output.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(output, text.encode())
    print(f"Wrote {shown_path(output)}")
    workspace = Workspace(output)
    faults = workspace.diagnostics([workspace.compile(output)])
    for fault in faults:
        print(fault, file=sys.stderr)
    return int(any(fault.severity == "error" for fault in faults))
