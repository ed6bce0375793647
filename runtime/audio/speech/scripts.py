"""What is to be said, and by which voice."""

import json
import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path

import xxhash

from ...errors import WireworkError
from ...file_names import cleaned
from ...node_packs import asset_path

DEFAULT_VOICE = "en_US-ljspeech-medium"
MAX_CHARACTERS = 500
MIN_SPEED, MAX_SPEED = 0.5, 2.0
NO_EXTRA = 'speech needs an extra. Run `pip install "wirework[speech]"`'

_NAME = re.compile(r"(([a-z]{2,3})_[A-Z]{2})-(\w+)-(x_low|low|medium|high)")
_BRACKETS = str.maketrans("[]", "()")  # piper takes what is in double ones for phonemes


class SpeechError(WireworkError):
    """A line can't be spoken. The message names the cause and not the line, so it is told once."""


@dataclass(frozen=True)
class Script:
    """`voice` is one of piper's names, or a path from the project."""

    text: str = ""
    voice: str = DEFAULT_VOICE
    speed: float = 1.0
    speaker: str = ""

    @property
    def fault(self) -> str:
        """Why it is refused, if it is."""
        if len(self.text) > MAX_CHARACTERS:
            return f"a spoken line has at most {MAX_CHARACTERS} characters. Split it"
        if not MIN_SPEED <= self.speed <= MAX_SPEED:
            return f"a spoken line's speed is from {MIN_SPEED:g} to {MAX_SPEED:g}"
        return ""

    @property
    def words(self) -> str:
        """Its text, with nothing that piper or eSpeak would obey."""
        letters = unicodedata.normalize("NFC", self.text).translate(_BRACKETS)
        plain = (" " if unicodedata.category(each) in ("Cc", "Cs") else each for each in letters)
        return " ".join("".join(plain).split())

    @property
    def digest(self) -> str:
        """Packs hold takes under it, so it never changes."""
        facts = [self.words, self.voice, round(self.speed * 100), self.speaker]
        return xxhash.xxh3_128_hexdigest(json.dumps(facts).encode())


def hub_path(voice: str) -> str | None:
    """Where piper's repository has the model of that name. None if it is no such name."""
    if found := _NAME.fullmatch(voice):
        locale, language, person, quality = found.groups()
        return f"{language}/{locale}/{person}/{quality}/{voice}.onnx"
    return None


def model_file(voice: str, folder: Path) -> Path | None:
    """That of a voice on the disk, or None for one of piper's names. Raises `SpeechError`."""
    if hub_path(voice):
        return None
    try:
        place = asset_path(folder, cleaned(voice))
        models = sorted(place.glob("*.onnx")) if voice and place.is_dir() else [place]
        models = [each for each in models if each.suffix == ".onnx" and each.is_file()]
    except (OSError, ValueError):
        models = []
    if not models:
        raise SpeechError(
            f"the voice {voice[:100]!r} is neither a name such as {DEFAULT_VOICE!r}, "
            "nor an .onnx file in the project, nor a folder that has one"
        )
    if len(models) > 1:
        raise SpeechError(f"the folder {voice!r} has several voices. Name one .onnx file in it")
    if not Path(f"{models[0]}.json").is_file():
        raise SpeechError(f"the voice {voice!r} needs {models[0].name}.json beside its model")
    return models[0]
