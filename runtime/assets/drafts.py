"""Images that the studio has changed and not saved, as its games and its views read them."""

import os
from collections.abc import Mapping
from pathlib import Path

_drafts: dict[str, str] = {}


def use_drafts(drafts: Mapping[str, str]) -> None:
    """From now on each image, by its real path, is read from a `.npy` file. No other is."""
    _drafts.clear()
    _drafts.update(drafts)


def draft_of(image: Path) -> Path | None:
    """What stands in for one, if anything does."""
    found = _drafts.get(os.path.realpath(image)) if _drafts else None
    return Path(found) if found else None
