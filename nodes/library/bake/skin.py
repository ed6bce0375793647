"""Nodes that make a model follow a skeleton."""

from typing import Annotated

from ... import Setting
from ...baking import BakeError, Model, Work, bake_node
from ...baking.skinning.painting import Misfit, Weights, WeightStroke

NO_JOINTS: list[str] = []
NO_STROKES: list[WeightStroke] = []


@bake_node("bake.skin")
def skin(
    work: Work,
    model: Model,
    skeleton: Annotated[Model | None, "With none, it is the model's own."] = None,
    leave_out: Annotated[list[str], Setting, "Joints that should move no vertex."] = NO_JOINTS,
) -> Model:
    """Gives a model automatic weights for the skeleton of another, and that one's clips."""
    from ...baking.skinning import binding  # which imports scipy

    if not (rig := (skeleton or model).rig):
        raise BakeError(
            f"{'what `skeleton` is given' if skeleton else 'the model'} has no joints. Wire a "
            "model that has to `skeleton`, or add [bones] to the import settings"
        )
    if not (joints := binding.deforming_joints(rig, leave_out)):
        raise BakeError("`leave_out` leaves no joint to follow")
    _warn_of_levels(work, model)
    result = binding.bound(model, rig, joints)
    corners, places = model.corners(), rig.skeleton.rest_matrices[joints, :3, 3]
    low, high = corners.min(axis=0), corners.max(axis=0)
    slack = 0.1 * (high - low).max()
    outside = ((places < low - slack) | (places > high + slack)).any(axis=1).sum()
    if outside > len(joints) / 3:
        work.warn(
            f"{outside} of {len(joints)} joints are outside the model. Fit the two together "
            "with `scale` and `up` in their import settings"
        )
    return result


@bake_node("bake.paint_weights")
def paint_weights(
    work: Work, model: Model, strokes: Annotated[list[WeightStroke], Setting] = NO_STROKES
) -> Model:
    """Corrects a model's skin weights with brush strokes. Select it in the studio to paint."""
    weights = Weights(model)
    if not strokes:
        return model
    _warn_of_levels(work, model)
    for number, stroke in enumerate(strokes, 1):
        work.progress((number - 1) / len(strokes))
        try:
            weights = weights.painted(stroke)
        except Misfit as error:
            work.warn(f"stroke {number} is left out: {error}")
        except BakeError as error:
            raise BakeError(f"stroke {number}: {error}") from None
    return weights.model()


def _warn_of_levels(work: Work, model: Model) -> None:
    if model.detail and model.detail.levels:
        work.warn("its levels of detail don't get the weights, and are left out. Make them after")
