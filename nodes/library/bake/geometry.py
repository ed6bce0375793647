"""Nodes that make simpler models, bounds, and models of Bézier patches."""

from pathlib import Path
from typing import Annotated, Literal, NamedTuple

import numpy as np

from ....runtime.assets.files import Fault, read_bytes
from ....runtime.assets.levels import doubts_about, triangles_in
from ....runtime.assets.model import Material, Part
from ....runtime.assets.transforms import decomposed
from ... import Asset, Quat, Range, Unit, Vec3
from ...baking import BakeError, Model, Work, bake_node
from ...baking.geometry import bounds, levels
from ...baking.geometry.patch_text import read_patches
from ...baking.geometry.patches import tessellated

Metres = Annotated[float, Range(0), Unit("m")]

NO_POINTS: list[Vec3] = []


class Simplified(NamedTuple):
    """A model, and how far it is from the full one."""

    model: Model
    error: Metres


class Box(NamedTuple):
    """A box, as a model and as numbers."""

    model: Model
    center: Vec3
    size: Vec3
    rotation: Quat


class Sphere(NamedTuple):
    """A sphere, as a model and as numbers."""

    model: Model
    center: Vec3
    radius: Metres


@bake_node("bake.simplify")
def simplify(
    work: Work,
    model: Model,
    share: Annotated[float, Range(0, 1), "Of its triangles, to keep."] = 0.5,
    tolerance: Annotated[Metres, "It keeps more, if they are needed for this. 0 is any."] = 0.0,
) -> Simplified:
    """Leaves a model fewer triangles. Seams, hard edges, skins and morphs are kept."""
    result, error = levels.simplified(work, model, share, tolerance)
    full, left = triangles_in(model.parts), triangles_in(result.parts)
    if not tolerance and share and left > 1.5 * share * full + 1:
        work.warn(f"its seams and hard edges hold {left:,} of its {full:,} triangles")
    if model.detail and model.detail.levels:
        work.warn("its levels of detail are left out. Make them after this")
    work.report(f"{left:,} of {full:,} triangles are left, with an error of {error:.3g} m")
    return Simplified(result, error)


@bake_node("bake.lod_chain")
def lod_chain(
    work: Work,
    model: Model,
    count: Annotated[int, Range(1, 15), "Of levels, beside the full model."] = 3,
    share: Annotated[float, Range(0.05, 0.9), "Of the triangles of the level before."] = 0.5,
) -> Model:
    """Gives a model levels of detail, in place of any that it has. Skins and morphs are kept."""
    try:
        result = levels.with_chain(work, model, count, share)
    except Fault as fault:
        raise BakeError(str(fault)) from None
    for doubt in doubts_about(result, count):
        work.warn(doubt)
    return result


@bake_node("bake.bounding_box")
def bounding_box(
    model: Model, oriented: Annotated[bool, "Whether it may turn, to be smaller."] = False
) -> Box:
    """The box round a model at rest. It has no rig."""
    points = bounds.points_of(model)
    box = bounds.oriented_box(points) if oriented else bounds.box_along(points, np.eye(3))
    rotation = _rotation(box.axes)
    return Box(bounds.solid_of(box.corners()), Vec3(*box.center), Vec3(*box.size), rotation)


def _rotation(axes: np.ndarray) -> Quat:
    matrix = np.eye(4)
    matrix[:3, :3] = axes.T
    x, y, z, w = decomposed(matrix)[3:7]
    return Quat(w, x, y, z)


@bake_node("bake.bounding_sphere")
def bounding_sphere(
    model: Model,
    roughness: Annotated[
        float, Range(0.001, 1), "How far its corners may stand off, as a share of the radius."
    ] = 0.02,
) -> Sphere:
    """The least sphere round a model at rest. It has no rig."""
    center, radius = bounds.least_sphere(bounds.points_of(model))
    corners = bounds.sphere_corners(center, radius, roughness)
    return Sphere(bounds.solid_of(corners), Vec3(*center), radius)


@bake_node("bake.hull")
def hull(
    work: Work,
    model: Model,
    tolerance: Annotated[Metres, "How far it may stand off the exact hull."] = 0.02,
) -> Simplified:
    """A convex solid with few faces that holds a model at rest. It has no rig."""
    corners, error = bounds.hull_within(work, bounds.points_of(model), tolerance)
    return Simplified(bounds.solid_of(corners), error)


@bake_node("bake.bezier_patches")
def bezier_patches(
    file: Annotated[str, Asset(".bpt", ".txt"), "A file of patches."] = "",
    points: Annotated[list[Vec3], "In place of a file: 16 for each patch, row by row."] = NO_POINTS,
    tolerance: Annotated[Metres, "How far a triangle may be from the true surface."] = 0.005,
    scale: Annotated[float, Range(1e-6, 1e6), "The metres in one of the points' units."] = 1.0,
    up: Annotated[Literal["y", "z"], "The points' axis that is up."] = "y",
    flip: Annotated[bool, "Turns it inside out."] = False,
) -> Model:
    """A model of Bézier patches, with exact normals and no cracks."""
    if bool(file) == bool(points):
        raise BakeError("give it either a `file` or `points`")
    if len(points) % 16:
        raise BakeError(f"a patch has 16 points, and there are {len(points)}")
    if tolerance <= 0:
        raise BakeError("the tolerance must be more than zero")
    patches = list(np.array([tuple(each) for each in points]).reshape(-1, 4, 4, 3))
    try:
        if file:
            patches = read_patches(read_bytes(Path(file), "it").decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise BakeError(f"{Path(file).name}: it isn't UTF-8 text. Save it as that") from None
    except Fault as fault:
        raise BakeError(f"{Path(file).name}: {fault}") from None
    turn = np.array([[1, 0, 0], [0, 0, -1], [0, 1, 0]]) if up == "z" else np.eye(3)
    patches = [(each[::-1] if flip else each) @ turn * scale for each in patches]
    material = Material("patches", (0.8, 0.8, 0.8, 1.0), roughness=0.5, double_sided=True)
    return Model((Part(tessellated(patches, tolerance), material),))
