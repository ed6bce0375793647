"""What a pass makes of a file that may be saved again while it draws."""

import logging
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from ....runtime.assets import AssetError
from ....runtime.assets.versions import version_of
from ....runtime.render import Frame

Made = TypeVar("Made")


@dataclass
class _Versions:
    good: str = ""
    bad: str = ""


def made_from(frame: Frame, path: Path, use: Hashable, make: Callable[[], Made]) -> Made:
    """Of the last version that could be read, since a frame may come in the middle of a save."""
    versions, now = frame.keep((use, path), _Versions), version_of(path)
    if now != versions.bad:
        try:
            frame.keep((use, path, now), make)
        except AssetError as error:
            if not versions.good:
                raise
            versions.bad = now
            logging.getLogger("wirework").warning("%s. The last good one stays.", error)
        else:
            versions.good = now
    return frame.keep((use, path, versions.good), make)
