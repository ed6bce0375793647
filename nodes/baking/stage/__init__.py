"""What light is baked in: still geometry, with its materials, lights, cameras and surroundings."""

from .environments import Environment
from .stages import Glass, Prop, Stage, stage_of_model

__all__ = ["Environment", "Glass", "Prop", "Stage", "stage_of_model"]
