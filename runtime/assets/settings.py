"""An asset's import settings, from the TOML file beside it. See docs/assets.md."""

import re
import tomllib
import typing
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, NamedTuple

from ..file_names import cleaned
from ..spelling import nearest
from .files import AssetError, Fault, read_bytes
from .key_lines import Keys, key_lines
from .level_names import MAX_LEVELS
from .music_settings import MUSIC_FILE_KEYS, MUSIC_KEYS, SyncPoint
from .rig_settings import BONE_KEYS, CLIP_KEYS, Bone, ClipSettings, conflicts
from .setting_values import SWITCH, Reader, Wrong, choice, color, number, of_type

FORMAT = 1
SUFFIX = ".import.toml"
MAX_BYTES = 1 << 20

Up = Literal["y", "z", "x", "-y", "-z", "-x"]
ColorSpace = Literal["auto", "srgb", "linear"]
Compression = Literal["none", "auto", "small", "bc1", "bc3", "bc4", "bc5", "bc7"]
# What an image's channels mean. `color` and `mask` are colours whose alpha is their cover, and a
# mask is cut out where that is below a cutoff. `normal` is a direction, from 0 to 1 for -1 to 1.
Content = Literal["color", "mask", "normal", "data"]
Collider = Literal["none", "box", "sphere", "capsule", "hull", "mesh"]

# The keys of a material's table that name images, and the maps that those replace.
TEXTURE_KEYS = {
    "texture": "base_color",
    "emissive_texture": "emissive",
    "metallic_roughness_texture": "metallic_roughness",
    "normal_texture": "normal",
    "occlusion_texture": "occlusion",
}
FILE_KEYS = ("model", *TEXTURE_KEYS)
# Which mean nothing for an image.
MODEL_KEYS = "scale", "up", "collider", "materials", "compression_error", "clips", "bones"
MODEL_KEYS += "named_levels", "level_files", "levels", "level_share", "continuous_detail"
SOUND_KEYS = "marks", "loop_start", "loop_end"


@dataclass(frozen=True)
class Remap:
    """What becomes of one material. None changes nothing, and an empty path takes a map away."""

    use: str | None = None  # the name of a material to start from in its place
    model: str | None = None  # that has that material, if this one doesn't
    color: tuple[float, ...] | None = None  # linear, maybe with an opacity
    opacity: float | None = None
    emissive: tuple[float, ...] | None = None
    roughness: float | None = None
    metallic: float | None = None
    alpha: Literal["opaque", "mask", "blend"] | None = None
    double_sided: bool | None = None
    unlit: bool | None = None
    texture: str | None = None
    emissive_texture: str | None = None
    metallic_roughness_texture: str | None = None
    normal_texture: str | None = None
    occlusion_texture: str | None = None
    graph: str | None = None  # a material graph, which scenes then draw it with


@dataclass(frozen=True)
class ImportSettings:
    """The fields are the file's keys. The defaults leave an asset as its file has it."""

    scale: float = 1.0
    up: Up = "y"
    color_space: ColorSpace = "auto"
    collider: Collider = "none"
    compress: Compression = "none"  # an image, or a model's textures, for the GPU
    content: Content = "color"  # of an image that is compressed
    materials: Mapping[str, Remap] = field(default_factory=dict)
    compression_error: float | None = None  # of clips, in metres. By default it goes by the size
    clips: Mapping[str, ClipSettings] = field(default_factory=dict)
    bones: Mapping[str, Bone] = field(default_factory=dict)
    named_levels: bool = True  # whether `_LOD1` in an object's name makes it a level of detail
    level_files: tuple[str, ...] = ()
    levels: int = 0  # how many to generate
    level_share: float = 0.4  # of its triangles, that each of those keeps of the one before
    continuous_detail: bool = False
    marks: Mapping[str, tuple[float, ...]] = field(default_factory=dict)  # of a sound or a video
    loop_start: float | None = None
    loop_end: float | None = None
    soundfont: str = ""  # these are of a MIDI file
    recording: str = ""
    sync: tuple[SyncPoint, ...] = ()
    midi_volume: float = 1.0
    recording_volume: float = 1.0

    def files(self) -> dict[Keys, str]:
        """The paths in it, as written from the asset's folder, by the keys that lead to them."""
        remaps = self.materials.items()
        written = {
            ("materials", name, k): vars(each)[k] for name, each in remaps for k in FILE_KEYS
        }
        written |= {("level_files", str(n)): path for n, path in enumerate(self.level_files)}
        written |= {(key,): getattr(self, key) for key in MUSIC_FILE_KEYS}
        return {keys: path for keys, path in written.items() if path}


class SettingsFault(NamedTuple):
    """One thing that is wrong in a settings file."""

    line: int
    message: str
    severity: Literal["error", "warning"] = "error"


def settings_path(asset: Path) -> Path:
    """Where an asset's settings are, whether or not it has any."""
    return asset.with_name(asset.name + SUFFIX)


def read_settings(asset: Path) -> ImportSettings:
    """The defaults, if it has no file. Raises `AssetError` with all of the file's errors."""
    path = settings_path(asset)
    if not path.exists():
        return ImportSettings()
    try:
        file = SettingsFile(read_bytes(path, "the file"))
    except Fault as fault:
        raise AssetError(f"{path}: {fault}") from None
    if errors := [each for each in file.faults if each.severity == "error"]:
        raise AssetError("\n".join(f"{path}:{each.line}: {each.message}" for each in errors))
    return file.settings


class SettingsFile:
    """The content of one, which never raises.

    Attributes:
        data: As TOML has it, unknown keys and all.
        settings: Its sound values.
        faults: In the order of their lines.
    """

    def __init__(self, content: bytes) -> None:
        self.faults: list[SettingsFault] = []
        self._text, self._lines = "", None
        self.data = self._parsed(content)
        values = self._values(self.data, (), _KEYS)
        values.pop("format", None)
        for kind in _TABLES.keys() & values.keys():
            values[kind] = {name: self._table(kind, name, t) for name, t in values[kind].items()}
        self.settings = ImportSettings(**values)
        for keys, message in conflicts(self.settings.clips, self.settings.bones):
            self.faults.append(SettingsFault(self.line_of(keys), message))
        self.faults.sort()

    def line_of(self, keys: Keys) -> int:
        """The line of a value, or of the nearest thing round it that has one."""
        lines = self._lines = self._lines or key_lines(self._text)
        return next((lines[keys[:n]] for n in range(len(keys), 0, -1) if keys[:n] in lines), 1)

    def _parsed(self, content: bytes) -> dict[str, Any]:
        line = 1
        try:
            if len(content) <= MAX_BYTES:
                self._text = content.decode("utf-8-sig")
                return tomllib.loads(self._text)
            message = f"the file is over the limit of {MAX_BYTES >> 20} MiB."
        except UnicodeDecodeError as error:
            line += error.object.count(b"\n", 0, error.start)
            message = "the file is not UTF-8. Save it as UTF-8."
        except RecursionError:
            message = "values nest too deep. Check the brackets."
        except ValueError as error:
            lines = self._text.split("\n")
            cause, _, place = str(error).partition(" (at ")
            line = int(found[0]) if (found := re.search(r"\d+", place)) else len(lines)
            written = lines[line - 1].strip()
            advice = next((each for sign, each in _ADVICE if re.search(sign, lines[line - 1])), "")
            message = f"bad TOML in {written[:60]!r}: {cause}. {advice}".rstrip()
        self.faults.append(SettingsFault(line, message))
        return {}

    def _table(self, kind: str, name: str, table: object) -> Any:
        record, readers, example = _TABLES[kind]
        if isinstance(table, dict):
            return record(**self._values(table, (kind, name), readers))
        message = f"it must be a table, such as {{ {example} }}, and is {table!r:.60}."
        self.faults.append(
            SettingsFault(self.line_of((kind, name)), _subject((kind, name)) + message)
        )
        return record()

    def _values(
        self, table: dict[str, Any], at: Keys, readers: Mapping[str, Reader]
    ) -> dict[str, Any]:
        values, subject = {}, _subject(at)
        for key, value in table.items():
            if key not in readers:
                advice = _advice_on(key, value, at, readers)
                message = f"{subject}unknown key {key[:80]!r}. {advice}"
                self.faults.append(SettingsFault(self.line_of((*at, key)), message, "warning"))
                continue
            try:
                values[key] = readers[key](value)
            except Wrong as wrong:
                message = f"{subject}`{key}` is {value!r:.60}, and must be {wrong}."
                if isinstance(value, str) and re.fullmatch(r"[\d.]+|true|false", value):
                    message += " Leave out the quotes."
                self.faults.append(SettingsFault(self.line_of((*at, key)), message))
        return values


def _subject(at: Keys) -> str:
    return f"{str(at[0]).removesuffix('s')} {at[1]!r}: " if at else ""


def _advice_on(key: str, value: object, at: Keys, known: Iterable[str]) -> str:
    if at and key in _KEYS and key not in SOUND_KEYS:
        return "Move it above the first [table]."
    if meant := nearest(key, known):
        return f"Did you mean {meant!r}?"
    if at and isinstance(value, dict):
        return f'Put a name with a dot in quotes: [{at[0]}."{at[1]}.{key}"].'
    if at and at[0] == "clips" and type(value) in (int, float, list):
        return f"For a mark, write marks = {{ {key[:80]} = … }}."
    return "It is kept, and ignored."


def _path(value: Any) -> str:
    return cleaned(of_type(str, "a path in quotes")(value))


def _paths(value: Any) -> tuple[str, ...]:
    paths = [value] if isinstance(value, str) else value
    if not isinstance(paths, list) or not all(each and isinstance(each, str) for each in paths):
        raise Wrong('a list of paths in quotes, such as ["rock_far.glb"]')
    if len(paths) > MAX_LEVELS:
        raise Wrong(f"no more than {MAX_LEVELS} paths")
    return tuple(map(cleaned, paths))


def _levels(value: Any) -> int:
    if type(value) is not int or not 0 <= value <= MAX_LEVELS:
        raise Wrong(f"how many to generate, from 0 to {MAX_LEVELS}. Files go in `level_files`")
    return value


def _format(value: Any) -> int:
    if type(value) is not int or value < 1:
        raise Wrong(str(FORMAT))
    if value > FORMAT:
        raise Wrong(f"{FORMAT} for this Wirework. Run `pip install --upgrade wirework`")
    return value


_ADVICE = (
    (r"^(<{7}|={7}|>{7})", "Finish the git merge that left this mark."),
    (r"[^\S \t\r]|[\u200b-\u200f\ufeff]", "Replace the invisible character with a plain space."),
    (r"\\", "Write paths with / in place of \\."),
    (r"=\s*-?\d+,\d", "Write decimals with a point, as in 1.5."),
    (r"=\s*(True|False|TRUE|FALSE)", "Write true or false in lower case."),
    (r"=\s*([-+]?[A-Za-z#]|[\u2018\u201c\u201e])", 'Put text in straight double quotes: "…".'),
    (r"^\s*\[(clips|bones)", 'Give each one table, and its name in quotes: [clips."Take 001"].'),
    (r"^\s*\[", 'Give each material one table, and its name in quotes: [materials."Red paint"].'),
)
_SHARE = number(0, 1)
_KEYS: dict[str, Reader] = {
    "format": _format,
    "scale": number(1e-6, 1e6),
    "up": choice(*typing.get_args(Up)),
    "color_space": choice(*typing.get_args(ColorSpace)),
    "compress": choice(*typing.get_args(Compression)),
    "content": choice(*typing.get_args(Content)),
    "collider": choice(*typing.get_args(Collider)),
    "materials": of_type(dict, "a table for each material, as in [materials.Hull]"),
    "compression_error": number(0, 1e6),
    "clips": of_type(dict, "a table for each clip, as in [clips.Walk]"),
    "bones": of_type(dict, "a table for each bone, as in [bones.tail]"),
    "named_levels": SWITCH,
    "level_files": _paths,
    "levels": _levels,
    "level_share": number(0.05, 0.9),
    "continuous_detail": SWITCH,
    "marks": CLIP_KEYS["marks"],
    "loop_start": number(0, 1e6),
    "loop_end": number(0, 1e6),
    **MUSIC_KEYS,
}
_MATERIAL_KEYS: dict[str, Reader] = {
    "use": of_type(str, "a material's name in quotes"),
    "color": color,
    "opacity": _SHARE,
    "emissive": color,
    "roughness": _SHARE,
    "metallic": _SHARE,
    "alpha": choice("opaque", "mask", "blend"),
    "double_sided": SWITCH,
    "unlit": SWITCH,
    **dict.fromkeys((*FILE_KEYS, "graph"), _path),
}
# The record, the keys and an example of each kind of named table.
_TABLES: dict[str, tuple[Any, dict[str, Reader], str]] = {
    "materials": (Remap, _MATERIAL_KEYS, 'use = "Steel"'),
    "clips": (ClipSettings, CLIP_KEYS, "marks = { hit = 0.4 }"),
    "bones": (Bone, BONE_KEYS, 'parent = "hand"'),
}
