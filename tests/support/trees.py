"""A small tree for tests of vegetation, and scenes of it."""

import numpy as np

from support.model_files import Gltf
from support.solids import placing
from wirework.nodes.library.scene_vegetation import place_vegetation
from wirework.nodes.library.scene_vegetation_wind import place_wind

vegetation, wind = placing(place_vegetation), placing(place_wind)
HEIGHT = 10


def tree(leaves=360):
    """A brown post, under a ball of green triangles at 7 m, which tend to face outwards."""
    random = np.random.default_rng(1)
    ways = random.normal(size=(leaves, 1, 3))
    ways /= np.linalg.norm(ways, axis=2, keepdims=True)
    turns = random.uniform(0, 7, (leaves, 1, 1)) + np.array([[0], [2.1], [4.2]])
    side = np.cross(ways, (0, 1, 0))
    side /= np.linalg.norm(side, axis=2, keepdims=True)
    blades = 0.5 * (side * np.cos(turns) + np.cross(ways, side) * np.sin(turns))
    reach = random.uniform(1.8, 2.6, (leaves, 1, 1)) + random.uniform(-0.2, 0.2, (leaves, 3, 1))
    crown = (ways * reach + blades + (0, 7, 0)).reshape(-1, 3)
    rim = [(0.3 * np.sin(turn), 0, 0.3 * np.cos(turn)) for turn in np.arange(5) % 4 * np.pi / 2]
    post = [each for n in range(4) for each in (*rim[n : n + 2], (0, HEIGHT, 0))]
    file = Gltf(np.vstack([crown, post]), mode=4, doubleSided=True)
    colors = [(0.1, 0.6, 0.1)] * len(crown) + [(0.4, 0.2, 0.1)] * len(post)
    file.attributes["COLOR_0"] = file.accessor(colors)
    return file
