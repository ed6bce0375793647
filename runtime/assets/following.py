"""Keeps what has been worked out from assets in step with their files."""

import logging
import os
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Generic, TypeVar

from .files import AssetError
from .versions import version_of

Made = TypeVar("Made")


class Following(Generic[Made]):
    """A function of an asset, which runs again only once the asset has changed.

    If that fails, as it does in the middle of an export, the last good result stands. So only an
    asset that this process has never read raises `AssetError`.
    """

    def __init__(self, make: Callable[[Path], Made], most: int) -> None:
        self._make, self._most = make, most
        self._made: dict[str, tuple[str, Made]] = {}  # the least lately used first
        self._lock = threading.Lock()  # a level loads on a thread

    def __call__(self, path: Path) -> Made:
        """What it gives for the files as they are now."""
        key, version = os.path.abspath(path), version_of(path)
        known = self._made.get(key)
        if known is None or known[0] != version:
            try:
                known = version, self._make(path)
            except AssetError as error:
                if known is None:
                    raise
                logging.getLogger("wirework").warning("%s. Its last good version stays", error)
                known = version, known[1]
        with self._lock:
            self._made.pop(key, None)
            self._made[key] = known
            if len(self._made) > self._most:
                del self._made[next(iter(self._made))]
        return known[1]
