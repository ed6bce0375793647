"""What the brush needs of a node's model. It runs in the process that bakes."""

from dataclasses import replace

from ....runtime.assets.model import Material, Model


def bare(model: Model) -> Model:
    """With no textures, clips or levels, which would be slow to send."""
    model = replace(model, rig=model.rig and replace(model.rig, clips={}), detail=None)
    return model.with_each_part(lambda part: replace(part, material=Material()))
