"""How long the studio keeps its user waiting while a large model comes in. It needs no display."""

import gc
import itertools
import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from unittest import mock

from _assets_model import OBJECTS, TRIANGLES, write_model
from _measure import Scorecard
from PIL import Image
from PySide6.QtCore import (
    QEventLoop,
    QMimeData,
    QPoint,
    QSettings,
    QStandardPaths,
    Qt,
    QTimer,
    QUrl,
)
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QWidget

from wirework.compiler.templates import create_project
from wirework.studio.collecting import set_survivors_aside
from wirework.studio.open_project import OpenProject
from wirework.studio.theme import apply_theme
from wirework.studio.window import StudioWindow

GOAL_MS = 100
FILES = 5_000
PATIENCE_S = 60


class Pulse:
    """Notes each turn of the event loop: the time, and the UI thread's own processor time."""

    def __init__(self) -> None:
        self._beats = [(time.perf_counter(), time.thread_time())]

    def run_until(self, is_done: Callable[[], object]) -> None:
        """Runs the loop as the studio does."""
        loop, timer = QEventLoop(), QTimer(interval=2)

        def beat() -> None:
            self._beats.append((time.perf_counter(), time.thread_time()))
            if is_done() or self.seconds > PATIENCE_S:
                loop.quit()

        timer.timeout.connect(beat)
        timer.start()
        loop.exec()
        timer.stop()
        assert is_done(), "the studio never finished"

    @property
    def seconds(self) -> float:
        """From the start to the last turn."""
        return self._beats[-1][0] - self._beats[0][0]

    def longest_gap(self) -> tuple[float, str]:
        """Between two turns, in milliseconds, and a line of detail."""
        gaps = [(b[0] - a[0], b[1] - a[1]) for a, b in itertools.pairwise(self._beats)]
        longest, busiest = (1e3 * max(each) for each in zip(*gaps, strict=True))
        detail = f"the UI's own work {busiest:.0f} ms at most; done in {self.seconds:.1f} s"
        return longest, detail


@contextmanager
def studio_in(folder: Path, example: str) -> Iterator[StudioWindow]:
    """A new project's window, which keeps nothing in the user's own folders."""
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    application = QApplication.instance() or QApplication([])
    assert isinstance(application, QApplication)
    apply_theme(application)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(folder))
    create_project(folder / "game", example)
    with (
        mock.patch.object(QStandardPaths, "writableLocation", lambda _: str(folder)),
        mock.patch.dict(os.environ, WIREWORK_CACHE=str(folder / "cache")),
    ):
        window = StudioWindow(OpenProject(folder / "game"))
        window.resize(1600, 950)
        window.show()
        window.open_first_graphs()
        set_survivors_aside()  # as `wirework studio` does
        try:
            yield window
        finally:
            window.tabs.save()
            window.close()
            gc.unfreeze()


def drop_on(target: QWidget, file: Path, at: QPoint) -> None:
    """As from a file manager."""
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(file))])
    how = Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    QApplication.sendEvent(target, QDragEnterEvent(at, *how))
    QApplication.sendEvent(target, QDropEvent(at, *how))


def in_a_small_scene(card: Scorecard, folder: Path) -> None:
    """What the model itself costs."""
    for what, (longest, detail) in gaps_in(folder, "starter", "main").items():
        card.add(f"starter, {what}: longest gap, ms", longest, "<=", GOAL_MS, detail)


def in_the_outpost(card: Scorecard, folder: Path) -> None:
    """Here the drop also compiles a large scene."""
    for what, (longest, detail) in gaps_in(folder, "outpost", "yard").items():
        card.add(f"outpost, {what}: longest gap, ms", longest, "<=", GOAL_MS, detail)


def gaps_in(folder: Path, example: str, scene: str) -> dict[str, tuple[float, str]]:
    """The model is dropped on an open scene, clicked there, and then exported again."""
    model = write_model(folder / "hills.glb")
    with studio_in(folder, example) as window:
        root, panels, painter = window.project.root, window.assets.panels, window.scenes.painter
        window.tabs.open(root / "scenes" / f"{scene}.scene.toml")
        window.scenes.show_editor(True)
        panels.show()
        panels.show_details()
        page = window.scenes.page
        assert page
        library, copy = panels.library, root / "assets" / model.name

        def has_all(triangles: int) -> bool:
            facts, pieces = library.facts.get(copy), page.scene.arrangement.survey.pieces
            is_described = facts and facts.picture and facts.triangles == triangles
            is_placed = "hills" in pieces and len(pieces["hills"][0].solid.triangles) == triangles
            assert not page.scene.failure, page.scene.failure
            return bool(is_described and is_placed and page.view.picture.is_current)

        Pulse().run_until(
            lambda: page.view.picture.image and library.facts and not library.worker.is_busy
        )
        pulse, middle = Pulse(), page.view.rect().center()
        drop_on(page.view, model, middle)
        pulse.run_until(lambda: has_all(TRIANGLES))
        QTest.mouseClick(page.view, Qt.MouseButton.LeftButton, pos=middle + QPoint(60, 40))
        pulse.run_until(lambda: not painter.is_busy)
        dropping = pulse.longest_gap()

        write_model(model, objects=OBJECTS * 4 // 5)
        pulse = Pulse()
        model.replace(copy)
        pulse.run_until(lambda: has_all(TRIANGLES * 4 // 5))
        return {"dropped in and drawn": dropping, "exported again": pulse.longest_gap()}


def many_files(card: Scorecard, folder: Path) -> None:
    """A folder of thousands of images turns up, is scrolled, searched, and given one more."""
    with studio_in(folder, "starter") as window:
        panels, assets = window.assets.panels, window.project.root / "assets"
        for number in range(FILES):
            image = Image.new("RGB", (8, 8), (number % 256, number // 256, 0))
            image.save(assets / f"t{number}.png")
        Image.new("RGB", (8, 8)).save(folder / "new.png")
        panels.show()
        browser, facts = panels.browser, panels.library.facts
        settled: list[None] = []
        window.project.settled.connect(lambda: settled.append(None))
        pulse = Pulse()
        pulse.run_until(lambda: assets / "t0.png" in facts and settled)
        card.note(f"studio, {FILES:,} assets turn up: longest gap, ms", *pulse.longest_gap())
        pulse = Pulse()
        browser.grid.scrollToBottom()
        pulse.run_until(lambda: assets / f"t{FILES - 1}.png" in facts)
        browser.search.setText("t25")
        pulse.run_until(lambda: assets / "t25.png" in facts and assets / "t250.png" in facts)
        settled.clear()
        drop_on(browser.grid.viewport(), folder / "new.png", QPoint(2, 2))
        pulse.run_until(lambda: assets / "new.png" in facts and settled)
        longest, detail = pulse.longest_gap()
        card.note(f"studio, among {FILES:,} assets: longest gap, ms", longest, detail)


PARTS = in_a_small_scene, in_the_outpost, many_files
