"""Gathers a pack's files, converting each asset once, and keeps each content once."""

import zlib
from collections.abc import Callable
from pathlib import Path

import numpy as np

from ...runtime.assets import AssetError, Model
from ...runtime.assets.converted import Form
from ...runtime.assets.files import naming, read_bytes
from ...runtime.assets.hdr import load_hdr
from ...runtime.assets.images import load_texture
from ...runtime.assets.loading import load_geometry, quietly_load_model
from ...runtime.assets.media_suffixes import SOUNDFONT_SUFFIXES
from ...runtime.assets.settings import FORMAT, SUFFIX, read_settings, settings_path
from ...runtime.audio.lengths import READERS, facts_of
from ...runtime.audio.midi.soundfont_checks import check_soundfont
from ...runtime.packs.archive import hash_of
from ...runtime.packs.encoding import decode, encode
from ...runtime.packs.manifest import File
from ...runtime.packs.names import path_faults
from ...runtime.packs.streams import laid_flat
from ...runtime.paths.images import load_pixels
from ...runtime.physics.rigid.fitting import load_heights
from ...runtime.terrain.images import load_levels
from ..font_checks import check_font
from ..media_checks import companions_of

_READERS: dict[Form, Callable[[Path], Model | np.ndarray]] = {
    "model": quietly_load_model,
    "image": load_texture,
    "sky": load_hdr,
    "map": load_pixels,
    "heights": load_heights,
    "relief": load_levels,
}


class Contents:
    """Files by their paths, and objects by their hashes."""

    def __init__(self) -> None:
        self.files: dict[str, File] = {}
        self.sizes: dict[str, int] = {}
        self.stored: dict[str, bytes] = {}

    def add(self, path: str, content: bytes) -> None:
        """A file that the game gets as it is."""
        self.files.setdefault(path, File(path)).content = self._keep(content)

    def convert(self, path: str, form: Form, file: Path) -> None:
        """Reads an asset with the runtime's own reader. Raises `AssetError`."""
        forms = self.files.setdefault(path, File(path)).forms
        if form in forms:
            return
        if form == "media":
            forms[form] = self._keep_media(path, file)
            for name, companion in companions_of(path, file).items():
                for _, fault in path_faults([name]):
                    raise AssetError(f"{file}: its settings name {name!r}, and that {fault}")
                self.convert(name, form, companion)
            return
        content = encode(asset := _READERS[form](file), self._keep)
        forms[form] = self._keep(content)
        if isinstance(asset, Model):
            self._add_collider(path, file)
            # A normal map can split vertices, and colliders must get just what they would in `run`.
            geometry = load_geometry(file)
            if _solids_of(geometry) != _solids_of(decode(content, None)):
                forms["geometry"] = self._keep(encode(geometry, self._keep))

    def _keep_media(self, path: str, file: Path) -> str:
        """Uncompressed, so that it can be read from any place. Its marks go with it."""
        if file.suffix.lower() in READERS:
            facts_of(file)
        elif file.suffix.lower() in SOUNDFONT_SUFFIXES:
            check_soundfont(file)
        check_font(file)
        with naming(file):
            content = read_bytes(file, "the file")
            if file.suffix.lower() == ".toml":  # a theme, whichever line ends git gave it
                content = content.replace(b"\r\n", b"\n")
            if (settings := settings_path(file)).exists():
                self.add(path + SUFFIX, read_bytes(settings, settings.name).replace(b"\r\n", b"\n"))
        name = hash_of(content)
        self.sizes[name], self.stored[name] = len(content), laid_flat(content)
        return name

    def _add_collider(self, path: str, model: Path) -> None:
        """The one import setting that isn't in a converted model. Raises `AssetError`."""
        collider, settings = read_settings(model).collider, path + SUFFIX
        if collider != "none" and settings not in self.files:
            self.add(settings, f'format = {FORMAT}\ncollider = "{collider}"\n'.encode())

    def _keep(self, content: bytes) -> str:
        if (name := hash_of(content)) not in self.stored:
            self.sizes[name], self.stored[name] = len(content), zlib.compress(content)
        return name


def _solids_of(model: Model) -> list[bytes]:
    """What a game's logic depends on."""
    arrays = ((part.mesh.indices, part.mesh.positions, part.matrices) for part in model.parts)
    clips = (clip.words for clip in model.rig.clips.values()) if model.rig else ()
    return [array.tobytes() for each in (*arrays, clips) for array in each]
