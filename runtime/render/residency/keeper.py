"""Loads the files that frames ask for, now or on threads, and lets go of those that they don't."""

import concurrent.futures
import logging
import math
from collections.abc import Callable, Hashable, Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ...assets import Model
from ...assets.versions import version_of
from ...errors import WireworkError
from ...frame_runs import frames_of
from ...materials import Sampler
from ...node_packs import asset_path
from ..device import LINGER, AllocationError
from ..gl_device import GlDevice
from ..models import GpuModel
from ..textures import GpuTexture, shared_texture
from .files import Decoded, File, ImageFile, ModelFile, Outline
from .forgetting import forget
from .placeholders import PLACEHOLDER_BYTES
from .readout import Holding, Residency
from .room import Room, bytes_of, textures_of

if TYPE_CHECKING:
    from ..shelf import Shelf

MIB = 1 << 20
_THREADS = 2
_MOST_READS = 4  # which bounds what waits in main memory
_OUTLINE_SECONDS = 0.1  # that a frame waits for the bounds of models that are new to it
_RISE, _FALL = 0.1, 0.5 ** (1 / 60)  # of a priority, in a frame
_LATELY = 60  # frames. What was used since then gives way only to what is needed now
_SURVEY = 8  # frames between looks at what is near
_MANY = 1024  # instances, which count as one box

_log = logging.getLogger("wirework")


class Terms(NamedTuple):
    """What the node asks for, in bytes and metres."""

    budget: float = math.inf
    upload: float = math.inf
    prefetch: float = 0.0
    has_boxes: bool = True


class Keeper:
    """One for each device whose pipeline has a budget. Only decoding is on other threads."""

    def __init__(self, device: GlDevice) -> None:
        self.in_background = False
        self._device, self._room = device, Room(device)
        self._terms: Terms | None = None
        self._files: dict[Hashable, Any] = {}
        self._threads = concurrent.futures.ThreadPoolExecutor(_THREADS, "wirework residency")
        self._work: Iterator[int] | None = None  # an upload that goes on in the next frame
        self._tended = self._surveyed = -LINGER
        self._lacking: set[int] = set()  # the last frames that drew something's placeholder
        self._loads = 0
        self._has_warned = False
        for key, (kept, _) in list(device._kept.items()):  # what a pipeline with no budget has left
            if isinstance(kept, GpuTexture) or (
                isinstance(key, str) and isinstance(kept, GpuModel)
            ):
                del device._kept[key]
                if isinstance(kept, GpuModel):
                    forget(device, kept)
                kept.release()

    def outlines(self, shelf: "Shelf", paths: Iterable[str]) -> dict[str, Outline]:
        """Those that are known by now. A frame starts with this."""
        self._retry_mended()
        files = [self._model_file(shelf, path) for path in paths]
        new = [each for each in files if not (each.outline or each.outlining)]
        if new and (camera := shelf.view.camera):
            eye, placed = camera[1][:3, 3], shelf.view.models
            new.sort(key=lambda each: float(np.linalg.norm(placed[each.name][0, :3, 3] - eye)))
        for file in new if self.in_background else ():
            file.outlining = self._threads.submit(file.geometry)
        if waited := [each.outlining for each in new if each.outlining]:
            concurrent.futures.wait(waited, _OUTLINE_SECONDS)
        for file in (each for each in files if not each.outline):
            if not (self.in_background and file.outlining and not file.outlining.done()):
                try:
                    file.take_outline(
                        file.outlining.result() if file.outlining else file.geometry()
                    )
                except WireworkError as error:
                    file.take_outline(None)
                    self._fail(file, error)
        self._lacking |= {self._device._frame for each in files if not each.outline}
        return {each.name: each.outline for each in files if each.outline}

    def model(self, shelf: "Shelf", path: str, *, at_once: bool = False) -> GpuModel:
        """A model that is about to be drawn, or its placeholder."""
        self._use(file := self._model_file(shelf, path), at_once)
        return file.drawn((self._terms or Terms()).has_boxes)

    def holds(self, path: str) -> bool:
        """Whether `model` gives the real one."""
        return self._files[path].state == "resident"

    def image(self, folder: Path, sampler: Sampler) -> Any:
        """The same of an image."""
        if sampler not in self._files:
            path = asset_path(folder, frames_of(sampler.path)[0])
            self._files[sampler] = ImageFile(self._device, folder, path, sampler)
        self._use(file := self._files[sampler], at_once=False)
        return file.drawn()

    def tend(self, shelf: "Shelf", terms: Terms, eye: Any) -> None:
        """A frame's share of the work, before it draws."""
        if self._tended == self._device._frame:
            return
        self._tended, self._terms = self._device._frame, terms
        most = math.inf if self._device.lifts_budget else terms.budget - PLACEHOLDER_BYTES
        if most != self._room.budget:
            self._fit_in(most)
        if self.in_background and self._tended - self._surveyed >= _SURVEY:
            self._survey(shelf, np.array(eye, np.float32))
        left = terms.upload if self.in_background else math.inf
        while left > 0 and (work := self._work or self._next_work()):
            size = next(work, None)
            self._work, left = None if size is None else work, left - (size or 0)
        shelf.keep_upcoming()

    def end_frame(self, shelf: "Shelf") -> None:
        """Moves priorities, starts reads, and has another frame drawn if that would differ."""
        frame = self._device._frame
        if self._tended != frame:  # this tier runs no such node
            self._lacking |= set() if self._terms else {frame}  # whose textures were the smallest
            self.tend(shelf, Terms(), (0, 0, 0))
        self._lacking &= {frame}
        for key, file in list(self._files.items()):
            priority = file.priority
            file.priority = (
                priority + _RISE * (1 - priority) if file.used == frame else priority * _FALL
            )
            if file.state == "failed":
                shelf.watch.files[file.path] = file.version  # so mending it has a frame drawn
            if file.known < frame - LINGER and file.state != "loading":
                if file in self._room.held:
                    self._room.evict(file)
                del self._files[key]
        if self.in_background:
            self._start_reads()
        if self.is_busy:
            shelf.watch.unsettle()

    @property
    def is_busy(self) -> bool:
        """Whether another frame of the same view would load, or sharpen, anything."""
        files, held = self._files.values(), self._room.held
        if (
            self._work
            or self._lacking
            or any(e.reading or getattr(e, "outlining", None) for e in files)
        ):
            return True
        used = [each for each in held if each.used == self._tended]
        if not (shrunk := [each for each in textures_of(used) if each.halvings]):
            return False
        least = min(each.source.bytes_at(each.halvings - 1) - each.bytes for each in shrunk)
        return bytes_of(used) + least <= self._room.budget

    @property
    def was_whole(self) -> bool:
        """Whether the frame before this one waited for nothing."""
        return self._device._frame - 1 not in self._lacking

    def readout(self) -> Residency:
        """Of the last frame."""
        rows = [
            Holding(
                each.name,
                each.state,
                bytes_of([each]),
                each.priority,
                each.used == self._tended,
                max((texture.halvings for texture in each.textures), default=0),
                each.error,
            )
            for each in self._files.values()
        ]
        rows.sort(key=lambda each: (-each.priority, each.path))
        room = self._room
        return Residency(self._budget, room.bytes, tuple(rows), self._loads, room.evictions)

    def stop(self) -> None:
        """Drops the reads that wait, and doesn't wait for those that have begun."""
        self._threads.shutdown(wait=False, cancel_futures=True)
        self._work = None
        self._files.clear()

    def release(self) -> None:
        """Frees all that it holds too."""
        self.stop()
        for file in list(self._room.held):
            self._room.evict(file)

    @property
    def _budget(self) -> float:
        return self._room.budget + PLACEHOLDER_BYTES

    def _model_file(self, shelf: "Shelf", path: str) -> ModelFile:
        if path not in self._files:
            scenery = shelf.view.scenery
            ready: Model | None = scenery.models.get(path) if scenery else None
            self._files[path] = ModelFile(self._device, path, asset_path(shelf.folder, path), ready)
        self._files[path].known = self._device._frame
        return self._files[path]

    def _use(self, file: File, at_once: bool) -> None:
        file.used = file.known = self._device._frame
        if file.state in ("resident", "failed"):
            return
        if self.in_background and not at_once:
            self._lacking |= {file.used} if file.state != "refused" else set()
            return
        self._finish()
        if file not in self._room.held and self._has_room_for(file):
            self._work = self._load(file, file.reading.result if file.reading else file.decode)
            self._finish()

    def _finish(self) -> None:
        work, self._work = self._work, None
        for _ in work or ():
            pass

    def _is_needed(self, file: File) -> bool:
        """In the background, what a frame will draw is taken to be what the last one did."""
        return file.used >= self._device._frame - self.in_background

    def _is_spare(self, file: File) -> bool:
        return file.used < self._device._frame - (_LATELY if self.in_background else 1)

    def _gives_way_to(self, near: File) -> Callable[[File], bool]:
        """With a margin, so that two files at about one distance don't take turns."""
        return lambda file: self._is_spare(file) and file.distance > 1.5 * near.distance + 1

    def _has_room_for(self, file: File) -> bool:
        """One that is needed fits if all that are do, at their least. Others must fit whole."""
        held, budget = [each for each in self._room.held if each is not file], self._room.budget
        if not self._is_needed(file):
            may_go = self._gives_way_to(file)
            return bytes_of(each for each in held if not may_go(each)) + file.full <= budget
        if sum(each.least for each in held if self._is_needed(each)) + file.least <= budget:
            return True
        file.state = "refused"
        self._warn("some models are left as placeholders")
        return False

    def _fit_in(self, budget: float) -> None:
        room = self._room
        self._finish()
        # What a frame with no limit has used says nothing of what this one needs.
        recent = self._device._frame - (room.budget < math.inf)
        room.budget, self._has_warned = budget, False
        self._make_room(lambda each: each.used < recent)
        room.clear(lambda each: each.used < self._device._frame)
        self._work = room.upload(math.inf)
        self._finish()

    def _make_room(self, may_go: Callable[[File], bool]) -> None:
        self._room.clear(may_go)
        if self._room.squeeze():
            self._warn("textures are drawn smaller")

    def _survey(self, shelf: "Shelf", eye: Any) -> None:
        self._surveyed = self._tended
        for file in self._files.values():
            file.distance = math.inf
        for path, (_, matrices) in shelf.models.items():
            if file := self._files.get(path):
                boxes = shelf.boxes_of(path)
                sides = boxes.boxes if len(matrices) < _MANY else boxes.bounds.reshape(6, 1)
                gaps = np.maximum(sides[:3].T - eye, eye - sides[3:].T).clip(0)
                file.distance = float(np.linalg.norm(gaps, axis=1).min())

    def _in_order(self, files: Iterable[File]) -> list[File]:
        """Those that are needed first, and of those the nearest."""
        return sorted(files, key=lambda each: (not self._is_needed(each), each.distance))

    def _start_reads(self) -> None:
        reach, files = (self._terms or Terms()).prefetch, self._files.values()
        reading = sum(bool(each.reading) for each in files)
        absent = (e for e in files if e.state not in ("resident", "loading", "failed"))
        for file in self._in_order(e for e in absent if self._is_needed(e) or e.distance < reach):
            # Half are kept for what comes into view.
            if reading >= (_MOST_READS if self._is_needed(file) else _MOST_READS // 2):
                break
            if self._has_room_for(file):
                file.state, file.reading = "loading", self._threads.submit(file.decode)
                reading += 1

    def _next_work(self) -> Iterator[int] | None:
        files, room = self._files.values(), self._room
        reading = self._in_order(each for each in files if each.reading)
        for file in reading:
            if file.reading and (file.reading.done() or not self.in_background):
                return self._load(file, file.reading.result)
        if not any(map(self._is_needed, reading)):  # which might take the room back
            room.grow([e for e in room.held if e.used >= self._tended - 1], self._is_spare)
        is_done = all(each.is_as_planned for each in textures_of(room.held))
        return None if is_done else room.upload(math.inf)

    def _load(self, file: File, read: Callable[[], Decoded]) -> Iterator[int]:
        device, room, file.reading = self._device, self._room, None
        file.state = "unloaded"
        try:
            decoded = read()
            for each in decoded.textures:
                device.check_size(each.size, f"{file.path}: a texture")
        except WireworkError as error:
            self._fail(file, error)
            return
        file.full = decoded.mesh_bytes + sum(each.bytes_at(0) for each in decoded.textures)
        file.least = decoded.mesh_bytes + sum(each.bytes_at(each.most) for each in decoded.textures)
        if not self._has_room_for(file):
            return
        file.state, file.mesh_bytes, room.held[file] = "loading", decoded.mesh_bytes, None
        file.textures = [shared_texture(device, each) for each in decoded.textures]
        if self._terms is None:  # a posed model comes before the first frame's node has run
            for texture in (each for each in file.textures if not each.bytes_now):
                texture.halvings = texture.source.most
        if self._is_needed(file):
            self._make_room(lambda each: not self._is_needed(each))
        else:
            room.clear(self._gives_way_to(file))
        piece = self._terms.upload / 8 if self._terms and self.in_background else math.inf
        yield from room.upload(piece)
        yield from file.upload(decoded)
        if device.ran_out():
            room.evict(file)
            self._fail(file, AllocationError(f"{file.path}: the device has no room for it"))
        else:
            file.state, self._loads = "resident", self._loads + 1

    def _fail(self, file: File, error: WireworkError) -> None:
        file.state, file.error, file.version = "failed", str(error), version_of(file.path)
        _log.error("%s. A placeholder is drawn for it", file.error.rstrip("."))

    def _retry_mended(self) -> None:
        for file in self._files.values():
            if file.state == "failed" and version_of(file.path) != file.version:
                file.state, file.error = "unloaded", ""
                if isinstance(file, ModelFile):
                    file.outline = None

    def _warn(self, result: str) -> None:
        if not self._has_warned:
            self._has_warned = True
            _log.warning(
                "What is in view needs more than the budget of %g MiB, so %s. "
                "Raise the `megabytes` of residency.budget, or put less in view",
                self._budget / MIB,
                result,
            )
