"""A stage, and the things on it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from ....runtime.assets.model import Floats, Model, Viewpoint, placed_corners
from ....runtime.world.components import Light, Rgb
from .environments import Environment

# The fields of a stage that have no part in its light, and that most nodes ignore.
ASIDE = frozenset({"cameras", "probes", "tags"})


@dataclass(frozen=True, eq=False)
class Prop:
    """A model, where an object holds it still.

    Attributes:
        path: The object's, in its scene. It is empty on a stage of one model.
        model: With the scene's overrides and tints in its materials. Its meshes are the file's.
        matrix: (4, 4), from the model to the world, for column vectors.
        source: The model's path in the project. A terrain has none.
    """

    path: str
    model: Model
    matrix: Floats = field(default_factory=lambda: np.eye(4, dtype=np.float32))
    source: str = ""
    casts_shadow: bool = True


@dataclass(frozen=True)
class Glass:
    """What a material is traced as. `tint` is what is left of light that has gone in and out."""

    index: float = 1.5
    tint: Rgb = (1.0, 1.0, 1.0)


@dataclass(frozen=True, eq=False)
class ProbeSpot:
    """Where a `scene.probe` looks from."""

    path: str
    matrix: Floats
    resolution: int
    near: float


@dataclass(frozen=True, eq=False)
class Stage:
    """All that stays still in a scene, in the world's space and the renderer's units.

    Attributes:
        lights: Suns, point lights and spot lights. Ambient ones are in the `environment`.
        cameras: By their objects' paths. The one that the game starts with is first.
        glass: By the names of materials.
        light_paths: The object of each light, on a scene's stage.
        tags: The paths of the objects that have each tag, and a prop at or below them.
    """

    props: tuple[Prop, ...] = ()
    lights: tuple[tuple[Light, Floats], ...] = ()
    cameras: tuple[Viewpoint, ...] = ()
    environment: Environment = field(default_factory=Environment)
    glass: Mapping[str, Glass] = field(default_factory=dict)
    light_paths: tuple[str, ...] = ()
    probes: tuple[ProbeSpot, ...] = ()
    tags: Mapping[str, tuple[str, ...]] = field(default_factory=dict)

    @property
    def is_dark(self) -> bool:
        """Whether nothing gives it light."""
        glows = (any(part.material.emissive) for e in self.props for part in e.model.parts)
        return not self.lights and self.environment.is_black and not any(glows)

    def corners(self) -> Floats:
        """The corners of every part's bounds, in the world."""
        found = [
            placed_corners(part.mesh.box, prop.matrix @ part.matrices)
            for prop in self.props
            for part in prop.model.parts
        ]
        return np.concatenate(found) if found else np.zeros((0, 3), np.float32)


def stage_of_model(model: Model) -> Stage:
    """One model alone in the dark, with the lights and cameras that its file has."""
    return Stage((Prop("", model),), model.lights, model.cameras)
