"""Finds a line's take in the pack or the cache, and has it spoken only if neither has one.

Piper never says a thing the same way twice, so the first take of a line is the one that stays.
A take's key is its script's digest, followed, for a voice on the disk, by a digest of that.
"""

import contextlib
import functools
import os
import re
import threading
from pathlib import Path

import numpy as np
import xxhash

from ...assets.cache import cache_folder
from ...assets.converted import is_in_pack
from ...assets.files import AssetError
from ...assets.media import open_media
from ...drafts import replacing
from ..sources.source import Clip, SoundError
from . import synthesis
from .scripts import Script, SpeechError, model_file
from .takes import SUFFIX, Take, decoded

MAX_BYTES = 1 << 30  # about seven hours

_KEY = re.compile(r"[0-9a-f]{32}(-[0-9a-f]{16})?")
_speaking = threading.Lock()


def packed_path(key: str) -> str:
    """Where a pack has a take. It has no voices, so it goes by the script alone."""
    return f"build/speech/{key.partition('-')[0]}{SUFFIX}"


def cached_path(key: str) -> Path:
    """Where this machine keeps a take."""
    return takes_folder() / f"{key}{SUFFIX}"


def takes_folder() -> Path:
    """There is one also if the cache of assets is off, since the mixing process reads from it."""
    import platformdirs

    assets = cache_folder()
    usual = platformdirs.user_cache_path("wirework", appauthor=False)
    return (assets.parent if assets else usual) / "speech"


def take_for(
    script: Script, folder: Path, cancelled: threading.Event | None = None
) -> tuple[str, Take]:
    """Its key too. It may take seconds. Raises `SpeechError`."""
    if take := _packed(key := script.digest, folder):
        return key, take
    try:
        model = model_file(script.voice, folder)
        edition = _edition_of(model) if model else ""
        if take := _cached(key := f"{key}-{edition}".rstrip("-")):
            return key, take
        with _speaking:
            if cancelled and cancelled.is_set():
                raise SpeechError("the line is no longer wanted")
            order = synthesis.Order(script, str(model or ""), edition)
            return key, _cached(key) or _kept(key, synthesis.synthesize(order))
    except OSError as error:
        place = Path(error.filename).parent if error.filename else takes_folder()
        raise SpeechError(f"speech can't use the folder {place}: {error.strerror}") from None


def open_take(rest: str, folder: Path) -> Clip:
    """The source for `speech:WORDS#KEY`, which with no key is silent. Raises `SoundError`."""
    if not (key := rest.rpartition("#")[2]):
        return Clip(np.zeros((0, 1), np.float32), 8000)
    if not (_KEY.fullmatch(key) and (take := _packed(key, folder) or _cached(key))):
        raise SoundError("it was spoken on another machine, or has left the cache since")
    samples = np.frombuffer(take.samples, "<i2", len(take.samples) // 2)
    return Clip((samples[:, None] / 32768).astype(np.float32), take.rate)


def _packed(key: str, folder: Path) -> Take | None:
    if is_in_pack(path := folder / packed_path(key)):
        with contextlib.suppress(AssetError, SpeechError), open_media(path) as file:
            return decoded(file.read())
    return None


def _cached(key: str) -> Take | None:
    path = cached_path(key)
    try:
        take = decoded(path.read_bytes())
    except (OSError, SpeechError):
        return None
    with contextlib.suppress(OSError):
        os.utime(path)  # the least lately used go first
    return take


def _kept(key: str, take: Take) -> Take:
    """Or the one that another process has kept meanwhile."""
    from filelock import FileLock

    (folder := takes_folder()).mkdir(parents=True, exist_ok=True)
    with FileLock(folder / "lock", timeout=30):
        if first := _cached(key):
            return first
        with contextlib.suppress(OSError):
            _trim(folder)
        with replacing(cached_path(key)) as file:
            file.write(take.encoded())
    return take


def _trim(folder: Path) -> None:
    files = [(each.stat(), each) for each in folder.glob(f"*{SUFFIX}")]
    total = 0
    for status, path in sorted(files, key=lambda each: -each[0].st_mtime_ns):
        if (total := total + status.st_size) > MAX_BYTES:
            path.unlink()


def _edition_of(model: Path) -> str:
    files = model, Path(f"{model}.json")
    return _digest(*((each, each.stat().st_mtime_ns, each.stat().st_size) for each in files))


@functools.lru_cache(maxsize=64)
def _digest(*files: tuple[Path, int, int]) -> str:
    total = xxhash.xxh3_64()
    for path, _, _ in files:
        with path.open("rb") as file:
            while chunk := file.read(1 << 20):
                total.update(chunk)
    return total.hexdigest()
