"""Draws a graph to a picture with the canvas's own items, and with no display."""

import html
import math
import os
import re
import sys
from pathlib import Path
from typing import Any

from PySide6.QtCore import QBuffer, QMarginsF, QRectF, QSize
from PySide6.QtGui import QColor, QFontDatabase, QFontInfo, QImage, QPaintDevice, QPainter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QApplication, QGraphicsItem

from ..graphs import Diagnostic
from ..graphs.files import write_atomically
from ..runtime.errors import WireworkError
from .canvas.canvas import Canvas
from .graph_editor import GraphEditor
from .open_project import OpenProject
from .theme import CANVAS, apply_theme, font

MAX_NODES = 5_000
MAX_SIDE, MAX_PIXELS = 16_384, 32_000_000
_SCALE = 2.0  # pixels to a unit of the canvas, so that a PNG is sharp on a dense screen
_MARGIN = QMarginsF(20, 20, 20, 20)


def draw(path: Path, output: Path) -> list[Diagnostic]:
    """Writes a PNG or an SVG, and returns the graph's faults. Raises `GraphError`."""
    _start_qt()
    project = OpenProject(path)
    document = project.open(path)
    if (count := len(document.graph.nodes)) > MAX_NODES:
        raise WireworkError(f"{path}: it has {count:,} nodes, and the limit is {MAX_NODES:,}.")
    editor = GraphEditor(project, document)
    editor.refresh()
    canvas, area = editor.canvas, QRectF()
    canvas.look_at(area.center(), 1.0)  # a canvas that is zoomed out leaves detail out
    scene: Any = canvas.scene()  # its own grid shows only here, where no view paints over it
    scene.grid_mode, scene.background_color = 0, QColor(CANVAS).getRgb()
    for item in scene.items():
        item.setCacheMode(QGraphicsItem.CacheMode.NoCache)  # or an SVG would hold bitmaps
        if item.boundingRect().isEmpty():
            item.hide()
        elif item.isVisible():
            area |= item.sceneBoundingRect()
    area = QRectF((area + _MARGIN).toAlignedRect())
    is_svg = output.suffix.lower() == ".svg"
    picture = _svg(canvas, area, path.name) if is_svg else _png(canvas, area)
    try:
        output.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(output, picture, durable=False)
    except OSError as error:
        raise WireworkError(f"{output}: can't write the picture: {error.strerror}.") from None
    return project.workspace.diagnostics([project.unit(document.path)])


def _png(canvas: Canvas, area: QRectF) -> bytes:
    width, height = area.width(), area.height()
    scale = min(_SCALE, MAX_SIDE / max(width, height), math.sqrt(MAX_PIXELS / (width * height)))
    size = QSize(max(1, int(width * scale)), max(1, int(height * scale)))
    image, buffer = QImage(size, QImage.Format.Format_RGB32), QBuffer()
    canvas.look_at(area.center(), min(scale, 1.0))
    _paint(canvas, area, image, size)
    image.save(buffer, "PNG")  # pyright: ignore[reportCallIssue, reportArgumentType]
    return bytes(buffer.data().data())


def _svg(canvas: Canvas, area: QRectF, title: str) -> bytes:
    generator, buffer, size = QSvgGenerator(), QBuffer(), area.size().toSize()
    generator.setOutputDevice(buffer)
    generator.setTitle(title)
    generator.setDescription("A Wirework graph")
    generator.setResolution(96)  # a CSS pixel
    generator.setSize(size)
    generator.setViewBox(QRectF(0, 0, size.width(), size.height()))
    _paint(canvas, area, generator, size)
    # Qt names the font as only this system knows it, and a browser would fall back on a serif.
    family = f'font-family="{html.escape(QFontInfo(font(12)).family())}, Verdana, sans-serif"'
    return re.sub(rb'font-family="[^"]*"', lambda _: family.encode(), buffer.data().data())


def _paint(canvas: Canvas, area: QRectF, device: QPaintDevice, size: QSize) -> None:
    with QPainter(device) as painter:
        painter.setRenderHints(canvas.renderHints())
        painter.fillRect(0, 0, size.width(), size.height(), QColor(CANVAS))
        canvas.scene().render(painter, QRectF(0, 0, size.width(), size.height()), area)


def _start_qt() -> None:
    if QApplication.instance() is None:
        # A desktop's theme plugin would look for the display.
        os.environ.pop("QT_QPA_PLATFORMTHEME", None)
        # On Windows "offscreen" can't see the system's fonts, and "windows" needs no display.
        platform = "windows" if sys.platform == "win32" else "offscreen"
        apply_theme(QApplication(["Wirework", "-platform", platform]))
    if not QFontDatabase.families():
        raise WireworkError("There is no font to draw with. Install one, such as DejaVu Sans.")
