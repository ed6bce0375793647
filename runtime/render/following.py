"""What a pass makes of a file that may be saved again while it draws."""

import logging
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from ..assets import AssetError
from ..assets.versions import version_of
from .frame import Frame

Made = TypeVar("Made")


@dataclass
class _Versions:
    good: str = ""
    bad: str = ""


def made_from(frame: Frame, path: Path, use: Hashable, make: Callable[[], Made]) -> Made:
    """What `make` gives of a file, made again whenever that is saved. `use` tells makers apart.

    If it raises `AssetError`, as in the middle of a save, the last good result stays.
    """
    versions, now = frame.keep((use, path), _Versions), version_of(path)
    frame.stage._shelf.watch.files[path] = now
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
