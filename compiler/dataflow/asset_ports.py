"""Checks the file that an `Asset` port names, and notes it as used."""

from pathlib import PurePosixPath

from ...graphs.diagnostics import Location, listing
from ...nodes.library.spawn import SCENE_SUFFIX
from ...nodes.ports import Port
from ...runtime.assets.media_suffixes import VIDEO_SUFFIXES
from ...runtime.file_names import Disk, cleaned
from ...runtime.frame_runs import is_pattern
from ...runtime.materials.graph import FROM_PIPELINE
from ...runtime.node_packs import node_packs, split_source
from ...runtime.world.looks import SHADOW
from ..finding import candidates
from ..places import source_name
from ..report import Problem
from ..units import Job
from .binding import Bound
from .frame_ports import checked_run, refuse_folder
from .named_graphs import use_graph
from .wearing import use_material


def checked_asset(job: Job, port: Port, written: str, location: Location) -> str:
    """A file's path in generated code. A prefab or an effect is noted as used. Raises `Problem`."""
    if not (name := cleaned(written).lower()):
        return ""
    if port.asset_form in ("image", "texture") and written.startswith(FROM_PIPELINE):
        return written
    if port.asset_form == "texture" and name.endswith(VIDEO_SUFFIXES):
        job.unit.assets.setdefault((source := _media(job, written, location), "media"), location)
        return source
    if port.asset and not name.endswith(port.asset):
        if port.asset_form == "frames":
            refuse_folder(job, written, port.asset)
        raise Problem(_unreadable(written, port.asset))
    if port.asset_form == "material":
        return use_material(job, written).source
    if port.asset_form == "particles":
        return use_graph(job, written, "particles", "only a particle graph can be played").source
    if port.asset_form == "frames" or (port.asset_form == "texture" and _is_run(job, written)):
        return checked_run(job, written, location)
    if name.endswith(SCENE_SUFFIX):
        job.unit.prefabs.add(job.files.prefab(written, job.graph.path))
    if port.refers == "effect":
        _add_effect(job, written, location)
    if port.asset_form == "media":
        source = _media(job, written, location)
    else:
        source = job.files.asset(written, job.graph.path)
    form = "image" if port.asset_form == "texture" else port.asset_form
    job.unit.assets.setdefault((source, form), location)
    return source


def _media(job: Job, written: str, location: Location) -> str:
    """A game goes on without a sound, a video or a font, so one that is missing is a warning."""
    try:
        return job.files.asset(written, job.graph.path)
    except Problem as problem:
        places = candidates(written, job.graph.path, job.files.root)
        if split_source(cleaned(written))[0] or any(each.exists() for each in places):
            raise
        job.report.warning(location, str(problem))
        return source_name(places[-1], job.files.root)


def _is_run(job: Job, written: str) -> bool:
    """A material's texture may be a pattern, unless a file has that very name."""
    if not is_pattern(written):
        return False
    try:
        job.files.find(written, job.graph.path)
    except Problem:
        return True
    return False


def default_asset(job: Job, bound: Bound, port: Port) -> str | list[str] | None:
    """What to pass for a port that is left alone, if its default is in a node pack."""
    is_list = isinstance(port.default, list | tuple)
    module = f"{getattr(bound.type.definition, '__module__', '')}."
    paths = [_in_own_pack(each, module) for each in (port.default if is_list else [port.default])]
    if not any(split_source(path)[0] not in ("", "wirework") for path in paths):
        for path in paths if port.refers == "effect" else ():
            if path and path != SHADOW:  # every pipeline has that one
                _add_effect(job, path, bound.node.location)
        return None
    found = [checked_asset(job, port, path, bound.node.location) for path in paths]
    return found if is_list else found[0]


def _in_own_pack(path: str, module: str) -> str:
    """A pack's node may leave the prefix off. Any other default is from the project."""
    for pack in node_packs().values():
        is_own = module.startswith(f"{pack.package}.")
        if is_own and pack.folder and Disk().matches(pack.folder, cleaned(path)):
            return f"{pack.prefix}:{path}"
    return path


def _unreadable(written: str, suffixes: tuple[str, ...]) -> str:
    from ...runtime.assets.formats import MODEL_SUFFIXES, advice_for

    advice = advice_for(PurePosixPath(cleaned(written)).suffix)
    is_for_models = not set(suffixes).isdisjoint(MODEL_SUFFIXES)
    fault = f"{written!r} is not of a kind that it reads: {listing(suffixes)}."
    return f"{fault} {advice}." if advice and is_for_models else fault


def _add_effect(job: Job, written: str, location: Location) -> None:
    unit, effect = job.unit, job.files.subgraph(written, job.graph.path)
    unit.subgraphs[effect.path] = unit.effects[effect.source] = effect
    unit.listed_at.setdefault(effect.source, location)
    if not effect.code:
        raise Problem(f"{written!r} has errors. Mend those first.")
    if effect.effect_fault:
        raise Problem(f"{written!r} can't be an effect: {effect.effect_fault}")
