"""Checks the run of numbered files that a port names, and notes each frame as used."""

import functools
import warnings
from pathlib import Path
from weakref import WeakKeyDictionary

from ...graphs.diagnostics import Location
from ...runtime.assets import MODEL_SUFFIXES, AssetError, load_image
from ...runtime.assets.frames import Frames, Size
from ...runtime.assets.versions import version_of
from ...runtime.file_names import cleaned
from ...runtime.frame_runs import frames_of
from ..places import path_of
from ..report import Problem
from ..units import Job, Unit

MAX_MODEL_BYTES = 2 << 30  # in all of a run's files
_ORIENTATION, _FIRST_SIDEWAYS = 0x0112, 5  # in EXIF

# Spans by how they are written, since a scene may name one run a thousand times.
_checked = WeakKeyDictionary[Unit, dict[str, str]]()


def checked_run(job: Job, written: str, location: Location) -> str:
    """Its span, as generated code has it. Raises `Problem`."""
    known = _checked.setdefault(job.unit, {})
    if written not in known:
        known[written] = _noted(job, job.files.run(written, job.graph.path), location)
    return known[written]


def refuse_folder(job: Job, written: str, suffixes: tuple[str, ...]) -> None:
    """Raises `Problem` with the path that was meant, if one names a folder with a run in it."""
    for suffix in suffixes:
        meant = f"{cleaned(written).removesuffix('*').rstrip('/')}/*{suffix}"
        try:
            job.files.run(meant, job.graph.path)
        except Problem:
            continue
        raise Problem(f"it needs a type of file as well as a folder. Write {meant!r}.")


def _noted(job: Job, span: str, location: Location) -> str:
    is_models = span.lower().endswith(MODEL_SUFFIXES)
    if not is_models:
        check_frames(job, Frames(span))
    elif sum(path_of(e, job.files.root).stat().st_size for e in frames_of(span)) > MAX_MODEL_BYTES:
        raise Problem(f"its files are over the limit of {MAX_MODEL_BYTES >> 30} GiB in all.")
    for frame in frames_of(span):
        job.unit.assets.setdefault((frame, "model" if is_models else "image"), location)
    return span


def check_frames(job: Job, frames: Frames) -> None:
    """Looks at the sizes of some pictures. Raises `Problem`."""
    files = [path_of(each, job.files.root) for each in frames_of(frames.path)]
    try:
        sizes = (_size(each, version_of(each)) for each in files)
        first = next(sizes)
        fault = frames.fault([first]) or frames.fault([first, *sizes])
    except AssetError as error:
        fault = str(error).removeprefix(f"{files[0].parent}")[1:].rstrip(".")
    if fault:
        raise Problem(f"{fault}.")


@functools.lru_cache(8192)  # the studio compiles a scene at each edit
def _size(file: Path, version: str) -> Size:
    """From its header alone, unless it is of floats or turned."""
    from PIL import Image

    try:
        with warnings.catch_warnings(action="ignore"), Image.open(file) as image:
            if image.format != "JPEG" or image.getexif().get(_ORIENTATION, 1) < _FIRST_SIDEWAYS:
                return image.size
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        pass  # `load_image` reads it, or says why not
    height, width = load_image(file).shape[:2]
    return width, height
