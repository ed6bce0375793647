"""What a level's sequences and clips will show, which is loaded with it and then kept."""

from collections.abc import Iterable
from typing import Any

from ..blueprints import Blueprint
from ..world.view import Upcoming


def upcoming_in(blueprints: Iterable[Blueprint]) -> Upcoming:
    """Also of the prefabs that may never be spawned, and the macros that may never be played."""
    models, textures, reels, graphs = set[str](), set[str](), set[Any](), dict[Any, None]()
    runs = set[tuple[str, ...]]()
    for blueprint in blueprints:
        graphs |= dict.fromkeys(each.graph for each in blueprint.attachments)
        for thing in blueprint.world.objects:
            if thing.part and thing.part.SYSTEM == "sequences" and thing.parent:
                runs.add(getattr(thing.part, "models", ()))
                reels.update(
                    each.reel for each in thing.parent.materials if each.reel and each.reel.sheet
                )
    family = list(graphs)
    for graph in family:
        family += [inner for inner in graph._subgraphs if inner not in family]
        models.update(getattr(graph, "SWAPPED_MODELS", ()))
        textures.update(getattr(graph, "SWAPPED_TEXTURES", ()))
    found: list[Any] = [models.union(*runs), textures, reels, runs - {()}]
    return Upcoming(*(tuple(sorted(each)) for each in found))
