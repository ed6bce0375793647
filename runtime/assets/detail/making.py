"""Completes a model's detail as its import settings ask: measured, generated, and continuous."""

from dataclasses import replace
from functools import partial

import numpy as np

from ..files import Fault
from ..levels import Detail, Level, triangles_in
from ..model import Floats, Model
from ..settings import ImportSettings
from .collapsing import Progress
from .measuring import distance_between, shell_of
from .simplifying import TAIL, Series, collapses_of, cut_for, triangle_errors, unwatched

MAX_TRIANGLES = 5_000_000

_STOP = 0.995  # the share of its triangles that continuous detail keeps from one stop to the next
_LEAST_GAIN = 0.9  # a generated level has at most this share of the triangles of the one before


def with_detail(model: Model, settings: ImportSettings, progress: Progress = unwatched) -> Model:
    """Of a model that has its final size and its final vertices. Raises `Fault`."""
    authored = model.detail.levels if model.detail else ()
    if (most := max(triangles_in(e.parts) for e in (model, *authored))) > MAX_TRIANGLES:
        raise Fault(
            f"it has {most:,} triangles, and levels of detail have a limit of {MAX_TRIANGLES:,}. "
            "Split it, or turn its levels off in its import settings"
        )
    levels = _measured(model)
    if not (settings.levels or settings.continuous_detail):
        return replace(model, detail=Detail(levels))
    share, rig = settings.level_share, model.rig
    series_of = partial(collapses_of, share=share, prunes=True, progress=progress)
    posed = series_of((*rig.parts, *rig.fixed), rig.skeleton) if rig else ()
    is_alike = rig and len(posed) == len(model.parts)
    if rig and is_alike:  # then a character is simplified once, and keeps its level as it starts
        pairs = zip(model.parts, (*rig.parts, *rig.fixed), strict=True)
        is_alike = all(a.mesh.indices is b.mesh.indices for a, b in pairs)
    still = posed if is_alike else series_of(model.parts, None)
    errors = triangle_errors(still)
    levels += _generated(model, still, errors, settings, levels)
    stops = _stops(errors) if settings.continuous_detail else None
    return replace(model, detail=Detail(levels, still, posed, stops))


def _measured(model: Model) -> tuple[Level, ...]:
    """Its authored levels, from the most triangles to the fewest."""
    levels, full = [], shell_of(model.parts) if model.detail else None
    for level in model.detail.levels if model.detail else ():
        own = shell_of(level.parts)
        gap = full.distance_to(own) if full and own else distance_between(model.parts, level.parts)
        levels.append(replace(level, error=gap, triangles=triangles_in(level.parts)))
    return tuple(sorted(levels, key=lambda level: -level.triangles))


def _generated(
    model: Model,
    still: Series,
    errors: Floats,
    settings: ImportSettings,
    authored: tuple[Level, ...],
) -> tuple[Level, ...]:
    """They go on from the last that is authored, and stop where seams let no more go."""
    levels, kept = list[Level](), float(len(errors))
    count = authored[-1].triangles if authored else triangles_in(model.parts)
    while len(levels) < settings.levels and kept >= 1:
        kept *= settings.level_share
        cut = cut_for(errors, max(kept, TAIL * np.count_nonzero(np.isinf(errors))))
        pairs = zip(model.parts, still, strict=True)
        left = sum(int((own.triangles > cut).sum()) * len(e.matrices) for e, own in pairs if own)
        if 0 < left <= _LEAST_GAIN * count:
            levels.append(Level("generated", cut, count := left, cut))
    return tuple(levels)


def _stops(errors: Floats) -> Floats:
    steps = np.arange(1 - np.log(max(len(errors), 1)) / np.log(_STOP))
    gone = np.ceil(len(errors) * (1 - _STOP**steps)).astype(int)[1:]
    finite = errors[np.isfinite(errors)]
    return np.unique(finite.take(gone - 1, mode="clip")) if len(finite) else finite
