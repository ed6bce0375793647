"""Swaps each instance's triangles for the fewest whose error on screen is allowed."""

import dataclasses
import functools
from collections.abc import Iterator, Mapping, Sequence

from ...assets import Model
from ...detail.choosing import Chooser, distances_to, scales_of
from ...detail.ladders import Ladder
from ..groups import Group
from ..sights import Sight


def by_levels(pixels: float, fade: float, sight: Sight, groups: Sequence[Group]) -> Iterator[Group]:
    """The step of `detail.levels`."""
    for group in groups:
        if (model := _untouched(sight, group)) and model.detail and model.detail.levels:
            ladder = functools.partial(Ladder.of_levels, model)
            yield from _chosen(
                sight, group, sight.memory(ladder, model, of="renderer"), pixels, fade
            )
        else:
            yield group


def by_collapses(
    pixels: float, meshes: int, fade: float, sight: Sight, groups: Sequence[Group]
) -> Iterator[Group]:
    """The step of `detail.continuous`."""
    for group in groups:
        if (model := _untouched(sight, group)) and model.detail and model.detail.stops is not None:
            # Each may have a mesh of its own, unless that would take too many draws.
            most = meshes if len(group.all_matrices) > meshes else None
            make = functools.partial(Ladder.of_stops, model, most)
            ladder = sight.memory(make, (model, most), of="renderer")
            yield from _chosen(sight, group, ladder, pixels, fade if most else 0.0)
        else:
            yield group


def _untouched(sight: Sight, group: Group) -> Model | None:
    """Its model, unless an earlier step has chosen its geometry, or that is yet to be made."""
    if group.form != group.path or group._triangles:
        return None
    made = sight.view.made.get(group.path)
    if made and (callable(made.model) or made.attributes or isinstance(made.shader, Mapping)):
        return None
    return group.model


def _chosen(
    sight: Sight, group: Group, ladder: Ladder, pixels: float, fade: float
) -> Iterator[Group]:
    camera = sight.camera
    sizes = camera.pixels_per_metre(distances_to(*group.spans(), camera.eye))
    chooser = sight.memory(Chooser, (group.path, ladder))
    choices = chooser.choose(
        group.serials,
        pixels / (sizes * scales_of(group.matrices)),
        ladder.errors,
        lambda: sight.time,
        fade,
        frame=sight.frame_number,
    )
    if chooser.is_fading:
        sight.unsettled()
    for level, places, shares in choices:
        some = group if len(places) == len(group) else group.only(places)
        some = some if shares is None else some.dissolved(shares)
        form = ladder.form(level, group.is_posed, sight.frame_number)
        if isinstance(form, Model):
            made = sight.view.made.get(group.path)
            yield some.drawn_as(dataclasses.replace(made, model=form) if made else form)
            continue
        for part, indices in form.items():
            some = some.with_indices(part, indices)
        yield some
