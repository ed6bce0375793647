"""Walks a glTF file's default scene, and gathers its parts, cameras, lights and rig."""

from pathlib import Path

from ..levels import with_levels
from ..model import Model, Viewpoint
from .document import Document
from .fittings import read_camera, read_light
from .levels import levels_of, with_stand_ins_placed
from .nodes import descend, roots_of, world_matrices
from .parts import StillParts
from .schema import pick


def read_model(path: Path, with_images: bool = True, named_levels: bool = True) -> Model:
    """The default scene, or every node if the file has no scene."""
    document = Document(path)
    root = document.root = with_stand_ins_placed(document.root)
    roots = roots_of(root)
    matrices = world_matrices(root.nodes, roots)
    starts = pick(root.scenes, root.scene, "scene").nodes if root.scenes else roots
    shown = sorted(order := descend(root.nodes, starts))
    filming, lights = [], {}
    for index in shown:
        node = root.nodes[index]
        if node.camera is not None:
            filming.append((node.camera, index))
        if use := node.extensions.punctual:
            lights[index] = read_light(root, use.light), matrices[index]
    cameras = {}
    for camera, index in sorted(filming):
        lens = read_camera(root, camera)
        name = root.nodes[index].name or root.cameras[camera].name
        cameras[index] = Viewpoint(name, lens, matrices[index])
    levels = levels_of(root, order, named_levels)
    still = StillParts(document, shown, matrices, with_images)
    stills = [still.only(nodes) for nodes in levels.values()] if len(levels) > 1 else [still]
    rigs = [None] * len(stills)
    is_morphed = any(each.targets for mesh in root.meshes for each in mesh.primitives)
    if root.animations or root.skins or is_morphed:
        from .rigging import read_rigs

        rigs = read_rigs(document, roots, stills, list(cameras), list(lights)) or rigs
    fittings = tuple(cameras.values()), tuple(lights.values())
    models = (
        Model(tuple(part for group in each.parts.values() for _, part in group), *fittings, rig)
        for each, rig in zip(stills, rigs, strict=True)
    )
    return with_levels(dict(zip(levels, models, strict=True)))
