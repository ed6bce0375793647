"""What the child does: it draws the pictures that are out of date, a few at a time."""

import mmap
import time
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ....compiler.kinds.material.previews import compile_preview, material_class
from ....compiler.stamps import digest
from ....compiler.units import with_subgraphs
from ....compiler.workspace import Workspace
from ....runtime import WireworkError
from ....runtime.render.shaders import ShaderError
from ...play.faults import refusal_of
from .booth import Booth, Pixels
from .numbers import Loosened, loosened
from .staging import BALL, LIGHTS, SHAPES, Staging
from .upstream import digests_of

SPELL_S = 0.05  # after which it begins no more pictures, so that a newer edit gets its turn
Order = Mapping[str, Any]


@dataclass
class _Sitter:
    """A node, or the whole material."""

    source: str = ""  # a digest of what `latest` was compiled from
    latest: Loosened | None = None  # None if that has a fault
    good: Loosened | None = None  # the last that could be drawn
    fault: tuple[str, str] | None = None
    tried: str = ""  # the tag of a picture that couldn't be had
    turn: int = 0  # when it last had one


class Session:
    """It never raises. What can't be compiled or drawn leaves the last good material."""

    def __init__(self, memory: mmap.mmap) -> None:
        self._memory = memory
        self._sitters: dict[tuple[str, str], _Sitter] = {}  # by graph and name
        self._basis: object = None
        self._assets: object = None
        self._turn = 0
        self._booth: Booth | None = None

    def draw(self, order: Order) -> dict[str, Any]:
        """The fields of the answer."""
        try:
            self._read(order)
            return self._work(order)
        except Exception as error:  # noqa: BLE001
            faults = {BALL: ("", _words(error))}
            return {"pictures": [], "is_done": True, "moves": False, "files": [], "faults": faults}

    def _read(self, order: Order) -> None:
        basis = order["path"], order["revision"], order["texts"]
        if basis != self._basis:
            texts = {Path(path): text for path, text in order["texts"].items()}
            workspace = self._workspace = Workspace(order["opened"], texts=texts)
            unit = self._unit = workspace.compile(order["path"])
            used = [workspace.graph(each.path).toml.text for each in with_subgraphs([unit])[1:]]
            self._upstream = digests_of(workspace.graph(unit.path), repr(used))
            self._whole, self._python = (
                digest(repr(each).encode()) for each in (unit.code, workspace.common)
            )
            self._basis = basis
        self._booth = self._booth or Booth(self._workspace.root)
        if order["assets"] != self._assets:
            self._assets = order["assets"]
            self._booth.close()

    def _work(self, order: Order) -> dict[str, Any]:
        began, pictures, offset = time.monotonic(), [], 0
        seen = [*[BALL] * bool(order["staging"]), *order["seen"]]
        names = [*seen, *order["unseen"]]
        sitters = {n: self._sitters.setdefault((order["path"], n), _Sitter()) for n in names}
        tags = {name: self._tag(name, order) for name in names}
        stale = {n for n in names if tags[n] not in (order["known"].get(n), sitters[n].tried)}
        stale |= {name for name in names if sitters[name].source != self._source(name)}
        # Those that have waited longest come first, or a drag would only ever reach the first few.
        seen.sort(key=lambda name: sitters[name].turn)
        moving = [name for name in seen if name not in stale and _moves(sitters[name], tags[name])]
        first = [name for name in seen if name in stale]
        rest = [name for name in order["unseen"] if name in stale]
        due = first or [*rest[:1], *moving, *rest[1:]]
        for name in sorted(due, key=lambda name: name != BALL):
            self._turn += 1
            sitters[name].turn = self._turn
            stale.discard(name)
            if (picture := self._picture(name, sitters[name], order)) is None:
                sitters[name].tried = tags[name]
            else:
                sitters[name].tried = ""
                self._memory[offset : offset + picture.nbytes] = picture.data.cast("B")
                offset += picture.nbytes
                pictures.append((name, tags[name], picture.shape[1::-1]))
            if name == BALL:  # it has a turn in every spell, and leaves the others theirs
                began = time.monotonic() - SPELL_S / 2
            elif time.monotonic() > began + SPELL_S:
                break
        return {
            "pictures": pictures,
            "is_done": not stale,
            "moves": any(_moves(sitters[name], tags[name]) for name in seen),
            "files": self._files(list(sitters.values()), order),
            "faults": {name: each.fault for name, each in sitters.items() if each.fault},
        }

    def _source(self, name: str) -> str:
        own = self._whole if name == BALL else self._upstream[name]
        return f"{own} {self._python} {self._assets}"

    def _tag(self, name: str, order: Order) -> str:
        return f"{self._source(name)} {order['staging' if name == BALL else 'side']}"

    def _picture(self, name: str, sitter: _Sitter, order: Order) -> Pixels | None:
        if sitter.source != (source := self._source(name)):
            sitter.source, sitter.latest, sitter.fault = source, None, None
            try:
                sitter.latest = self._compiled(name)
            except Exception as error:  # noqa: BLE001
                sitter.fault = "", _words(error)
        if sitter.latest:
            try:
                picture = self._drawn(name, sitter.latest, order)
            except ShaderError as error:
                sitter.latest, sitter.fault = None, (error.node, _problem(error))
            except Exception as error:  # noqa: BLE001 - such as a file, which may be the staging's
                sitter.fault = "", _words(error)
                return None
            else:
                sitter.good, sitter.fault = sitter.latest, None
                return picture
        try:
            return self._drawn(name, sitter.good, order) if sitter.good else None
        except WireworkError:
            return None

    def _compiled(self, name: str) -> Loosened | None:
        """The studio has compiled the graph too, and has said what is wrong with it."""
        unit = self._unit
        unit = unit if name == BALL else compile_preview(self._workspace, unit.path, name)
        return loosened(material_class(unit)) if unit.code else None

    def _drawn(self, name: str, material: Loosened, order: Order) -> Pixels:
        assert self._booth
        if name == BALL:
            return self._booth.portrait(material, _staging(order), order["time"])
        return self._booth.thumbnail(material, order["side"], order["time"])

    def _files(self, sitters: list[_Sitter], order: Order) -> list[str]:
        root = self._workspace.root
        files = {file for each in sitters if each.latest for file in each.latest.files(root)}
        if order["staging"]:
            files |= {root / each for each in set(_staging(order)[:2]) - {*SHAPES, *LIGHTS}}
        return sorted(map(str, files))


def _staging(order: Order) -> Staging:
    *rest, size = order["staging"]
    return Staging(*rest, size=tuple(size))


def _moves(sitter: _Sitter, tag: str) -> bool:
    return sitter.good is not None and sitter.good.moves and sitter.tried != tag


def _problem(error: ShaderError) -> str:
    """Without a quoted line that the user wouldn't find in the generated code."""
    lines = (line for line in error.problem.splitlines() if "ww_preview_" not in line)
    return refusal_of("\n".join(lines))


def _words(error: Exception) -> str:
    return str(error) if isinstance(error, WireworkError) else f"{type(error).__name__}: {error}"
