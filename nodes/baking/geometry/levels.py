"""Simplifies a model, or gives it a chain of simpler forms, by the runtime's edge collapses."""

from dataclasses import replace

import numpy as np

from ....runtime.assets.detail.making import with_detail
from ....runtime.assets.detail.simplifying import collapses_of, cut_for, triangle_errors
from ....runtime.assets.model import Model
from ....runtime.assets.settings import ImportSettings
from ..work import Work
from .parts import Remade, at_every_level, drawn_parts, is_solid, own_parts, remade


def simplified(work: Work, model: Model, share: float, tolerance: float) -> tuple[Model, float]:
    """With a share of its triangles, or more if a tolerance needs them, and its error."""
    parts = [each for each in own_parts(model) if is_solid(each)]
    series = collapses_of(parts, model.rig and model.rig.skeleton, progress=work.progress)
    errors = triangle_errors(series)
    cut = cut_for(errors, share * len(errors))
    if 0 < tolerance < cut:
        cut = float(errors[errors <= tolerance].max(initial=0))
    pairs = zip(parts, series, strict=True)
    kept = [own.indices_at(part.mesh.indices, cut) for part, own in pairs if own]
    return remade(model, [_used(each) for each in kept]), cut


def with_chain(work: Work, model: Model, levels: int, share: float) -> Model:
    """With new levels, each with a share of the triangles of the one before."""
    settings = ImportSettings(levels=levels, level_share=share)
    with np.errstate(all="ignore"):
        detailed = with_detail(replace(model, detail=None), settings, work.progress)
    return at_every_level(
        detailed, lambda each: remade(each, [_used(e.mesh.indices) for e in drawn_parts(each)])
    )


def _used(indices: np.ndarray) -> Remade:
    used, renumbered = np.unique(indices, return_inverse=True)
    return Remade(used, renumbered.reshape(-1, 3))
