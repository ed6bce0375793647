"""What the child does with each order."""

import mmap
from collections.abc import Mapping
from pathlib import Path
from types import SimpleNamespace
from typing import Any, cast

from ....compiler.loading import import_build
from ....compiler.projects import Project
from ....compiler.stamps import Stamp
from ....runtime.maths import Color, Vec3
from ....runtime.packages import LASTING
from ....runtime.render import Frame, Renderer
from ....runtime.solo import SoloGame
from ....runtime.ui.layout import HEIGHT
from ....runtime.ui.painting.retained import paint
from ....runtime.ui.previewing import preview_game
from ....runtime.ui.screen import Screen
from ....runtime.world import View
from ...play.devices import StudioDevices
from ..preview_faults import Fault, fault_of
from .surveying import Sitter, show_sample_rows

Order = Mapping[str, Any]
_CAUSES = "load", "assets", "take", "is_trying"
_MOST_TICKS = 10  # for one picture


class _Backdrop:
    """The pipeline: one flat colour, over which the renderer draws the screens."""

    def __init__(self, shade: list[float]) -> None:
        self.shade = shade

    def __call__(self, frame: Frame) -> Any:
        return SimpleNamespace(screen=frame.color(frame.target(clear=Color(Vec3(*self.shade), 1))))


class Session:
    """It never raises. After a fault the picture stands, until anything changes."""

    def __init__(self, memory: mmap.mmap) -> None:
        self._memory = memory
        self._last: Order = {}
        self._renderer: Renderer | None = None
        self._backdrop = _Backdrop([])
        self._fault: Fault | None = None
        self._sitter: Sitter | None = None
        self._played = 0.0  # the time of the order that the game has caught up with

    def draw(self, order: Order) -> dict[str, Any]:
        """The fields of the answer."""
        changed = {key for key in _CAUSES if self._last.get(key) != order[key]}
        told: dict[str, Any] = {"pictures": [], "files": order["files"], "is_done": True}
        self._last, self._fault = order, None if changed else self._fault
        try:
            if "assets" in changed and self._renderer:
                self._renderer.close()
                self._renderer = None
            if changed:
                self._begin(order)
            if not self._fault:
                told |= self._picture(order)
        except Exception as error:  # noqa: BLE001
            self._fault = fault_of(error)
        return told | {"moves": order["is_trying"] and not self._fault, "fault": self._fault}

    @property
    def _screen(self) -> Screen:
        return cast("Screen", self._game.graph)

    def _begin(self, order: Order) -> None:
        load = order["load"]
        folder, root = Path(load["folder"]), Path(load["root"])
        LASTING[folder] = root
        screen = import_build(folder, Stamp(*load["stamp"]), root)
        options = dict(project.options) if (project := Project.find(root)) else {}
        self._game: SoloGame = preview_game(screen, root, load["inputs"], **options)
        try:
            if not order["is_trying"]:
                show_sample_rows(self._screen, load["items"])
        except Exception:  # noqa: BLE001 (a made-up item that the row can't take is nobody's fault)
            self._game = preview_game(screen, root, load["inputs"], **options)
        self._devices, self._played = StudioDevices(), order["time"]
        self._sitter = None if order["is_trying"] else Sitter(self._screen)

    def _picture(self, order: Order) -> dict[str, Any]:
        size, pixels = (HEIGHT * order["aspect"], HEIGHT), tuple(order["pixels"])
        told: dict[str, Any] = {}
        if sitter := self._sitter:
            sitter.pose(order["shown"], order["styles"], size)
            sitter.scroll_to(order["sought"], size)
            told = {"places": sitter.places(size), "hidden": sitter.hidden}
            view = View(None, [], {}, screens=[paint(self._screen.tree, size)])
        else:
            told = self._play(order)
            with self._game.world._systems["screens"].shaped(order["aspect"]):
                view = self._game.view()
        if order["backdrop"] != self._backdrop.shade:
            self._backdrop = _Backdrop(order["backdrop"])
        if self._renderer is None:
            self._renderer = Renderer(self._backdrop, order["load"]["root"], pixels)
        self._renderer.pipeline = self._backdrop
        self._renderer.resize(pixels)
        self._renderer.draw(view)
        if self._renderer.drew or sitter:
            picture = self._renderer.read()
            self._memory[: picture.nbytes] = picture.data.cast("B")
            told["pictures"] = [("", "", picture.shape[1::-1])]
        return told

    def _play(self, order: Order) -> dict[str, Any]:
        game, rate = self._game, self._game.clock.rate
        self._devices.set_fact("aspect", order["aspect"])
        for signal in order["signals"]:
            self._devices.take(*signal)
        self._devices.send_to(game)
        ticks = int((order["time"] - self._played) * rate)
        self._played += ticks / rate
        for _ in range(min(ticks, _MOST_TICKS)):
            game.step()
            if (exit := self._screen._outcome) is not None:
                self._begin(order)
                return {"exit": exit}
        return {}
