"""Soundscapes as they cross to the mixing process: only changed playbacks go whole."""

import importlib
import logging
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from ... import packages
from ..playbacks import Playback
from ..soundscape import Soundscape


class MixerName(NamedTuple):
    """How another process imports a generated class."""

    mounts: list[tuple[str, Path, str | None]]  # the arguments of `packages.mount`
    module: str
    name: str


class Letter(NamedTuple):
    """A soundscape, less what its reader has had before."""

    rest: Soundscape
    flat: list[int]  # serials
    spatial: list[int]
    changed: list[Playback]
    mixer: MixerName | bool  # True: as before. False: the stock one


class Writer:
    """Each of its letters must reach one `Reader`, in order."""

    def __init__(self) -> None:
        self._sent: dict[int, Playback] = {}
        self._mixer: Any = None
        self._era: object = None
        self._eras = 0  # an era may be any object, which a copy would not equal

    def letter(self, scape: Soundscape) -> Letter:
        """It can be pickled."""
        listed = {each.serial: each for each in (*scape.flat, *scape.spatial)}
        changed = [each for serial, each in listed.items() if self._sent.get(serial) is not each]
        mixer = scape.mixer is self._mixer or (bool(scape.mixer) and _name_of(scape.mixer))
        self._eras += self._era is not None and scape.era != self._era  # None has no playbacks
        self._sent, self._mixer, self._era = listed, scape.mixer, scape.era
        plain = {"mixer_inputs": dict(scape.mixer_inputs), "volumes": dict(scape.volumes)}
        rest = replace(scape, flat=(), spatial=(), mixer=None, era=self._eras, **plain)
        flat, spatial = ([each.serial for each in some] for some in (scape.flat, scape.spatial))
        return Letter(rest, flat, spatial, changed, mixer)


class Reader:
    """Gives the same object for a playback, or for a mixer, while that is unchanged."""

    def __init__(self) -> None:
        self._known: dict[int, Playback] = {}
        self._mixer: Any = None
        self._folders: dict[str, Path] = {}  # of packs

    def soundscape(self, letter: Letter) -> Soundscape:
        """A pack's folder is this process's own."""
        known = self._known | {each.serial: each for each in letter.changed}
        flat, spatial = ([known[each] for each in some] for some in (letter.flat, letter.spatial))
        self._known = {each.serial: each for each in (*flat, *spatial)}
        if (pack := letter.rest.pack) and pack not in self._folders:
            from ...packs import open_pack

            self._folders[pack] = open_pack(pack).folder
        if letter.mixer is not True:
            self._mixer = _imported(letter.mixer) if letter.mixer else None
        folder = self._folders.get(pack, letter.rest.folder)
        return replace(letter.rest, flat=flat, spatial=spatial, mixer=self._mixer, folder=folder)


def _name_of(mixer: type) -> MixerName:
    return MixerName(
        packages.mounts_of(mixer.__module__.partition(".")[0]), mixer.__module__, mixer.__qualname__
    )


def _imported(name: MixerName) -> Any:
    try:
        for mount in name.mounts:
            packages.mount(*mount)
        return getattr(importlib.import_module(name.module), name.name)
    except Exception as error:  # noqa: BLE001 (it imports the project's own nodes)
        message = "The mixer %s can't be loaded: %r. The stock mixer takes over"
        logging.getLogger("wirework").warning(message, name.name, error)
        return None
