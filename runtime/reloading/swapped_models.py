"""A model that play has put on an object may be gone from another build."""

import functools
from pathlib import Path

from ..assets.converted import converted
from ..assets.files import located
from ..errors import WireworkError
from ..game_saving import SavedGame
from ..node_packs import asset_path


def drop_lost_models(saved: SavedGame, folder: Path) -> list[str]:
    """Gives such an object its scene's model back, and says so. A cross-fade from one just ends."""

    @functools.cache
    def is_lost(model: str) -> bool:
        try:
            converted(located(asset_path(folder, model)), "model")
        except WireworkError:
            return True
        return False

    notes = []
    for path, state in saved.objects.items():
        if swap := state.get("model"):
            model, former, _ = swap
            if model and is_lost(model):
                saved.objects[path] = state | {"model": None}
                notes.append(f"{path} has its scene's model again: {model} is gone.")
            elif former and is_lost(former):
                saved.objects[path] = state | {"model": [model, "", 1.0]}
    return notes
