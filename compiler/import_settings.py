"""Finds the faults in assets, and in the import settings of those that a graph names."""

import contextlib
from collections.abc import Callable, Collection, Iterable, Iterator
from pathlib import Path

from ..graphs import Diagnostic, GraphError
from ..graphs.diagnostics import listing, suggestion
from ..graphs.files import read_bytes
from ..runtime.assets import MODEL_SUFFIXES, AssetError, Model
from ..runtime.assets.files import Fault, located
from ..runtime.assets.formats import advice_for, read_model
from ..runtime.assets.images import IMAGE_SUFFIXES, load_image
from ..runtime.assets.key_lines import Keys
from ..runtime.assets.levels import doubts_about
from ..runtime.assets.loading import quietly_load_model
from ..runtime.assets.media_suffixes import MEDIA_SUFFIXES, MIDI_SUFFIXES
from ..runtime.assets.music_settings import MUSIC_KEYS
from ..runtime.assets.settings import (
    MODEL_KEYS,
    SOUND_KEYS,
    SUFFIX,
    TEXTURE_KEYS,
    SettingsFault,
    SettingsFile,
    read_settings,
    settings_path,
)
from ..runtime.assets.versions import lacks_of
from ..runtime.file_names import PathFault, find_file
from .media_checks import check_media
from .places import path_of
from .projects import walk
from .report import Problem
from .units import Job, Unit

# Gives a model's materials, or None if they can't be known.
NamesOf = Callable[[Path], Collection[str] | None]


def check_import_settings(job: Job, root: Path) -> list[Diagnostic]:
    """They stand in the settings' own files, on which the graph's build then depends."""
    faults: list[Diagnostic] = []
    for source in sorted({source for source, form in job.unit.assets if form}):
        asset = path_of(source, root)
        try:
            if (content := job.files.content(settings_path(asset), job.graph.path)) is not None:
                faults += _faults_in(content, asset, lambda model: material_names(job, model))
                faults += _graph_faults(job, content, asset)
        except GraphError as error:
            faults += error.diagnostics
    return faults


def _graph_faults(job: Job, content: bytes, asset: Path) -> Iterator[Diagnostic]:
    from .dataflow.wearing import use_material

    file = SettingsFile(content)
    for name, remap in file.settings.materials.items() if job.unit.kind == "scene" else ():
        try:
            if remap.graph:
                use_material(job, job.files.asset(remap.graph, asset))
        except Problem as problem:
            line = file.line_of(("materials", name, "graph"))
            yield Diagnostic(settings_path(asset), line, f"material {name!r}: {problem}")


def is_asset(path: Path) -> bool:
    """Whether it is named as a model, an image or a media file is."""
    known = *MODEL_SUFFIXES, *IMAGE_SUFFIXES, *MEDIA_SUFFIXES
    is_known = path.suffix.lower() in known or advice_for(path.suffix)
    return bool(is_known) and not path.is_dir()


def check_asset(path: Path) -> list[Diagnostic]:
    """The faults of a model or an image, which is read whole, and those of its settings."""
    faults: list[Diagnostic] = []
    try:
        if (settings := settings_path(path := located(path))).exists():
            faults += check_settings_files(settings)
        is_sound = not any(each.severity == "error" for each in faults)
        if is_sound and path.suffix.lower() in MEDIA_SUFFIXES:
            faults += check_media(path)
        elif is_sound:
            asset = (load_image if path.suffix.lower() in IMAGE_SUFFIXES else quietly_load_model)(
                path
            )
            faults += [*check_lacks(path), *_unplayed(path), *_rig_faults(path)]
            faults += _level_faults(path, asset) if isinstance(asset, Model) else []
    except AssetError as error:
        faults.append(Diagnostic(path, 1, f"{str(error).removeprefix(f'{path}: ')}."))
    return faults


def _level_faults(path: Path, model: Model) -> list[Diagnostic]:
    found = doubts_about(model, read_settings(path).levels)
    return [Diagnostic(path, 1, each, severity="warning") for each in found]


def _unplayed(asset: Path) -> list[Diagnostic]:
    if asset.suffix.lower() not in (".glb", ".gltf"):
        return []
    from ..runtime.assets.gltf.animations import passed_over

    return [Diagnostic(asset, 1, each, severity="warning") for each in passed_over(asset)]


def _rig_faults(asset: Path) -> list[Diagnostic]:
    """Of a sound asset, with sound settings."""
    settings, path = read_settings(asset), settings_path(asset)
    if not (settings.clips or settings.bones) or asset.suffix.lower() not in MODEL_SUFFIXES:
        return []
    from ..runtime.assets.rig_warnings import misfits

    file = SettingsFile(read_bytes(path))
    found = misfits(settings, read_model(asset, with_images=False).rig)
    return [Diagnostic(path, file.line_of(keys), text, severity="warning") for keys, text in found]


def check_lacks(*assets: Path) -> list[Diagnostic]:
    """The files that some models name in vain. It decodes no geometry."""
    lacks = (lack for asset in assets for lack in lacks_of(asset))
    return [Diagnostic(each.model, 1, each.message, severity="warning") for each in lacks]


def check_used_assets(
    units: Iterable[Unit], root: Path, to_come: Collection[Path]
) -> list[Diagnostic]:
    """The faults of the models and images that some graphs name, each of which is read whole."""
    sources = {source for unit in units for source, form in unit.assets if form}
    assets = (path_of(source, root) for source in sorted(sources))
    there = (each for each in assets if each.exists() or each not in to_come)
    return [fault for asset in there if is_asset(asset) for fault in check_asset(asset)]


def check_settings_files(path: Path) -> list[Diagnostic]:
    """The faults of a settings file, or of a folder's, whether or not a graph names the assets."""
    if not (path := path.resolve()).is_dir():
        return _faults_of(path)
    files = (here / name for here, _, names in walk(path) for name in names)
    return [
        each for file in sorted(files) if file.name.endswith(SUFFIX) for each in _faults_of(file)
    ]


def _faults_of(path: Path) -> list[Diagnostic]:
    asset = path.with_name(path.name[: -len(SUFFIX)] or path.name)
    try:
        content = read_bytes(path)
    except GraphError as error:
        return error.diagnostics
    if asset.is_file() and asset != path:
        return _faults_in(content, asset, _names_in)
    others = [each.name for each in path.parent.iterdir() if not each.name.endswith(SUFFIX)]
    advice = suggestion(asset.name, others)
    message = (
        f"it is for {asset.name!r}, which isn't there.{advice} Rename this file, or delete it."
    )
    return [Diagnostic(path, 1, message, severity="warning")]


def material_names(job: Job, model: Path) -> Collection[str] | None:
    """The studio's workspace reads models on another thread, and may not know yet."""
    ask = getattr(job.files, "material_names", None)
    return ask(model, job.graph.path) if ask else _names_in(model)


def _names_in(model: Path) -> Collection[str] | None:
    from ..runtime.world.shapes import shape_of

    with contextlib.suppress(AssetError):
        return shape_of(model).material_names
    with contextlib.suppress(Fault):  # it may be only the settings that are at fault
        return set(read_model(model, with_images=False).materials())
    return None


def _faults_in(content: bytes, asset: Path, names_of: NamesOf) -> list[Diagnostic]:
    file = SettingsFile(content)
    faults = list(file.faults)
    if asset.suffix.lower() in MODEL_SUFFIXES:
        for keys, message, is_error in _remapping_faults(file, asset, names_of):
            severity = "error" if is_error else "warning"
            faults.append(SettingsFault(file.line_of(keys), message, severity))
    else:
        for key in (each for each in MODEL_KEYS if each in file.data):
            message = f"`{key}` is only for a model. It is kept, and ignored."
            faults.append(SettingsFault(file.line_of((key,)), message, "warning"))
    if asset.suffix.lower() not in MEDIA_SUFFIXES:
        for key in (each for each in SOUND_KEYS if each in file.data):
            message = f"`{key}` is only for a sound, or in a clip's table. It is kept, and ignored."
            faults.append(SettingsFault(file.line_of((key,)), message, "warning"))
    if asset.suffix.lower() not in MIDI_SUFFIXES:
        for key in (each for each in MUSIC_KEYS if each in file.data):
            message = f"`{key}` is only for a MIDI file. It is kept, and ignored."
            faults.append(SettingsFault(file.line_of((key,)), message, "warning"))
    path = settings_path(asset)
    return [Diagnostic(path, line, text, severity=kind) for line, text, kind in sorted(faults)]


def _remapping_faults(
    file: SettingsFile, asset: Path, names_of: NamesOf
) -> Iterator[tuple[Keys, str, bool]]:
    lenders: dict[str, Path] = {}
    for keys, written in file.settings.files().items():
        name, key = keys[1:] if keys[0] == "materials" else ("", keys[0])
        subject = f"material {name!r}: " if keys[0] == "materials" else ""
        kinds = IMAGE_SUFFIXES if key in TEXTURE_KEYS else MODEL_SUFFIXES
        try:
            found = find_file(written, asset.parent)
        except PathFault as fault:
            yield keys, f"{subject}{written[:200]!r} {fault}.", True
            continue
        if found.suffix.lower() not in kinds:
            yield keys, f"{subject}`{key}` must end in one of {listing(kinds)}.", True
        elif key == "model":
            lenders[name] = found
    for name, remap in file.settings.materials.items():
        at = "materials", name
        if lack := _lack(asset, name, names_of):
            yield at, f"{lack} These settings are kept, for when it is back.", False
        lender = lenders.get(name) if remap.model else asset if remap.use else None
        if lender and (lack := _lack(lender, remap.use or name, names_of)):
            key = "use" if remap.use else "model"
            yield (*at, key), f"material {name!r} isn't replaced: {lack}", False


def _lack(model: Path, name: str, names_of: NamesOf) -> str:
    if (known := names_of(model)) is None or name in known:
        return ""
    advice = suggestion(name, known, f"It has {listing(sorted(known))}.")
    return f"{model.name!r} has no material {name[:80]!r}.{advice}"
