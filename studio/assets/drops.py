"""What a drag carries: assets of the project, or files from the desktop."""

import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, cast

import shiboken6
from PySide6.QtCore import QMimeData, Qt
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QWidget

from ..panels.dragging_tree import NODE_TYPE_MIME, dragged_type

if TYPE_CHECKING:
    from ..window import StudioWindow

ASSETS_MIME = "application/x-wirework-assets"


def carrying(sources: Sequence[str]) -> QMimeData:
    """A drag of assets, by their paths from the project."""
    data = QMimeData()
    data.setData(ASSETS_MIME, json.dumps(sources).encode())
    data.setData(NODE_TYPE_MIME, sources[0].encode(errors="replace"))
    return data


def sources_in(data: QMimeData) -> list[str]:
    """What is dragged from within the studio: paths, or the name of a node type."""
    if data.hasFormat(ASSETS_MIME):
        return json.loads(bytes(data.data(ASSETS_MIME).data()))
    return [dragged_type(data)] if data.hasFormat(NODE_TYPE_MIME) else []


def files_in(data: QMimeData) -> list[Path]:
    """What is dragged from the desktop. A web page's link is no file."""
    return [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]


def accept_copy(event: QDropEvent, is_welcome: object = True) -> None:
    """Never a move, after which a file manager would delete its files."""
    event.setDropAction(Qt.DropAction.CopyAction)
    event.setAccepted(bool(is_welcome))


def take_drop(target: QWidget, event: QDropEvent, use: Callable[[list[str]], object]) -> None:
    """Uses what is dropped. Files from the desktop are first copied into the project."""
    accept_copy(event)
    if sources := sources_in(event.mimeData()):
        use(sources)
    elif files := files_in(event.mimeData()):
        assets = cast("StudioWindow", target.window()).assets
        assets.filing.bring(files, None, lambda found: shiboken6.isValid(target) and use(found))
