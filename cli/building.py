"""`check` and `compile`."""

import sys
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from ..graphs import Diagnostic, GraphError
from ..graphs.diagnostics import shown_path
from .faults import WrongCall


def check(*paths: Path) -> int:
    """Print every diagnostic of some graphs, assets, folders or projects.

    Args:
        paths: What to check.
    """
    from ..compiler.assets.references import to_come
    from ..compiler.baking.staleness import stale_warnings
    from ..compiler.building import compile_path, projects_in
    from ..compiler.import_settings import (
        check_asset,
        check_settings_files,
        check_used_assets,
        is_asset,
    )
    from ..compiler.project_checks import project_warnings

    if not paths:
        raise WrongCall("check needs a graph, a folder or a project, as in `wirework check .`")
    faults: dict[Diagnostic, None] = {}
    checked: set[Path] = set()
    for path in paths:
        is_settings = path.name.lower().endswith(".import.toml")
        if is_settings or path.is_dir():
            faults |= dict.fromkeys(check_settings_files(path))
        if is_asset(path):
            faults |= dict.fromkeys(check_asset(path))
        if is_settings or is_asset(path):
            checked.add(path)
            continue
        projects = projects_in(path) if path.is_dir() else []
        for each in (path, *projects):
            try:
                workspace, units, _ = compile_path(each, may_be_empty=bool(projects))
            except GraphError as error:
                faults |= dict.fromkeys(error.diagnostics)
            else:
                faults |= dict.fromkeys(workspace.diagnostics(units))
                faults |= dict.fromkeys(project_warnings(workspace, units))
                faults |= dict.fromkeys(
                    check_used_assets(units, workspace.root, to_come(workspace))
                )
                faults |= dict.fromkeys(stale_warnings(workspace, units))
                checked |= {unit.path for unit in units}
    for fault in faults:
        print(fault, file=sys.stderr)
    errors = sum(fault.severity == "error" for fault in faults)
    counts = {"file": len(checked), "error": errors, "warning": len(faults) - errors}
    print("Checked {}: {}, {}.".format(*(_counted(n, noun) for noun, n in counts.items())))
    return 1 if errors else 0


def compile_graphs(
    path: Path,
    *,
    output: Annotated[Path | None, Parameter(name=["-o", "--output"])] = None,
    check: Annotated[bool, Parameter(negative=())] = False,
) -> int:
    """Write the Python modules of a graph, a folder or a project.

    Args:
        path: What to compile.
        output: A folder in place of `build`. It becomes a package for your own program to import.
        check: Write nothing, and fail if any module is stale.
    """
    from ..compiler import output as modules
    from ..compiler.building import compile_path
    from ..compiler.crowds import has_crowd
    from ..compiler.exporting import left_behind, package_files

    workspace, units, is_whole = compile_path(path)
    workspace.require(units)
    for warning in workspace.diagnostics(units):
        print(warning, file=sys.stderr)
    # A shipped game has no compiler, so any graph that might be a crowd gets its module now.
    units += [workspace.crowd(each) for each in workspace.with_used(units) if has_crowd(each)]
    folder = output or workspace.root / "build"
    files = modules.files_of(workspace.with_used(units), folder)
    # A folder that was named may hold the modules of other calls.
    orphans = modules.leftovers(folder, files) if is_whole and output is None else []
    besides = package_files(workspace, units, folder) if output else {}
    if check:
        stale = {
            file.with_name(file.name.partition(".")[0] + ".py"): None
            for file in modules.stale(files)
        }
        others = modules.stale(besides)
        stale |= {file: None for file in others if file.with_suffix(".py") not in stale}
        for file in [*stale, *orphans]:
            state = (
                "its graph is gone" if file in orphans else "stale" if file.exists() else "missing"
            )
            print(f"{shown_path(file)}:1: {state}. Run `wirework compile`.", file=sys.stderr)
        return 1 if stale or orphans else 0
    written = modules.write(workspace, units, folder, output is None, besides)
    for file in left_behind(folder, workspace, [*files, *besides]):
        file.unlink()
    modules.remove(orphans)
    unchanged = sum(file.suffix == ".py" for file in files) - len(written)
    print(
        f"Wrote {_counted(len(written), 'module')} to {shown_path(folder)}; {unchanged} unchanged."
    )
    return 0


def _counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"
