"""The import settings of some assets, as rows of a form."""

import contextlib
import dataclasses
import functools
import itertools
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

from ...compiler.finding import source_name
from ...graphs import GraphError
from ...nodes import Asset, Color, Range, Unit
from ...nodes.port_types import Choice
from ...nodes.ports import Port, port_of
from ...runtime.assets.formats import MODEL_SUFFIXES
from ...runtime.assets.images import IMAGE_SUFFIXES
from ...runtime.assets.level_names import MAX_LEVELS
from ...runtime.assets.settings import (
    FILE_KEYS,
    Collider,
    ColorSpace,
    Compression,
    Content,
    ImportSettings,
    SettingsFile,
    Up,
    settings_path,
)
from ..inspector.rows import Action, Buttons, Entry, Heading, Note, Row
from .history import content_of

Keys = tuple[str, ...]
_UNNAMED = "(unnamed)"
_Share = Annotated[float, Range(0, 1)]
_Image = Annotated[str, Asset(*IMAGE_SUFFIXES), "In place of the material's own map."]
_GENERAL = {
    "scale": Annotated[float, Range(1e-6, 1e6), "Metres to one of the file's units."],
    "up": Annotated[Up, "The axis that points up in the file."],
    "color_space": Annotated[ColorSpace, "How the file's colours are encoded."],
    "compress": Annotated[Compression, "For the GPU, at its first load: to a quarter, or less."],
    "collider": Annotated[Collider, "The shape that makes it solid."],
}
_CONTENT = Annotated[Content, "What a compressed image holds, which its mip levels keep."]
_ERROR = Annotated[
    float | None,
    Range(0, 1e6),
    Unit("m"),
    "How far compressing its clips may move a vertex. Blank goes by its size. 0 keeps all keys.",
]
_DETAIL = {
    "levels": Annotated[int, Range(0, MAX_LEVELS), "How many levels of detail to generate."],
    "level_share": Annotated[
        float, Range(0.05, 0.9), "The share of its triangles that each keeps of the one before."
    ],
    "continuous_detail": Annotated[bool, "Whether to collapse a few edges at a time instead."],
    "named_levels": Annotated[bool, "Whether objects named like Rock_LOD1 are levels."],
}
_LEVEL_FILE = Annotated[str, Asset(*MODEL_SUFFIXES), "A model that is a level of this one."]
_REMAPS = {
    "graph": Annotated[str, Asset(".graph.toml"), "A material graph, to draw it with."],
    "use": Annotated[str, "The name of another material, to start from in its place."],
    "model": Annotated[str, Asset(*MODEL_SUFFIXES), "That has it, if this model doesn't."],
    "color": Color,
    "opacity": _Share,
    "emissive": Color,
    "roughness": _Share,
    "metallic": _Share,
    "alpha": Literal["opaque", "mask", "blend"],
    "double_sided": bool,
    "unlit": bool,
    **dict.fromkeys(FILE_KEYS[1:], _Image),
}
_PATHS = *FILE_KEYS, "graph"
_LABELS = {"up": "up axis", "color_space": "colour space", "color": "colour", "model": "from model"}
_LABELS |= {"metallic_roughness_texture": "metal, rough map", "double_sided": "double sided"}
_LABELS |= {"compression_error": "clip error", "levels": "generate", "level_share": "each keeps"}
_LABELS |= {"continuous_detail": "continuous", "named_levels": "by names"}


@dataclass(frozen=True)
class SettingsRows:
    """Several assets, all models or all images, share the rows that are not of a material."""

    root: Path
    assets: Sequence[Path]
    write: Callable[[Keys, Any], object]
    files_with: Callable[[tuple[str, ...]], Iterable[str]]  # by their suffixes
    edit_text: Callable[[Path], object]

    def general(self, *, has_clips: bool = False) -> Iterator[Row]:
        """With the faults of their files."""
        first = settings_path(self.assets[0])
        as_text = Action("Edit as text", lambda: self.edit_text(first), "settings")
        yield Heading("Import settings", (as_text,) * (len(self.assets) == 1 and first.exists()))
        if len(self.assets) == 1:
            warnings = (each for each in self._files[0].faults if each.severity == "warning")
            for fault in list(warnings)[:3]:
                yield Note(f"Line {fault.line}: {fault.message}", "warning")
        is_model = self.assets[0].suffix.lower() in MODEL_SUFFIXES
        rows = _GENERAL | ({"compression_error": _ERROR} if has_clips else {})
        rows |= {} if is_model else {"content": _CONTENT}
        for key in rows if is_model else ["color_space", "compress", "content"]:
            yield self._shared(key, rows[key])

    def detail(
        self, levels: int = 0, shown: int = 0, show: Callable[[int], object] | None = None
    ) -> Iterator[Row]:
        """One model has so many levels, of which the picture shows one."""
        yield Heading("Level of detail")
        if levels and show:
            titles = "Full model", *(f"Level {n + 1}" for n in range(levels))
            port = Port("shown", Choice(titles), doc="The one in the picture.")
            title = titles[shown if shown <= levels else 0]
            yield Entry(("shown",), "show", port, (title,), lambda new: show(titles.index(new)))
        yield from itertools.starmap(self._shared, _DETAIL.items())
        if len(self.assets) == 1:
            files = self._files[0].settings.level_files
            yield from (self._level_file(files, number) for number in range(len(files) + 1))

    def materials(
        self,
        known: Mapping[str, Mapping[str, Any]],
        chosen: str,
        choose: Callable[[str], object],
        as_graph: Callable[[str], object],
    ) -> Iterator[Row]:
        """One material's remapping. `known` has the values that the model gives each."""
        tables = self._files[0].data.get("materials")
        tables = tables if isinstance(tables, dict) else {}
        if not (names := list(dict.fromkeys([*known, *tables]))):
            return
        name = chosen if chosen in names else names[0]
        titles = {(each or _UNNAMED) + " •" * (each in tables): each for each in names}
        title = next(title for title, each in titles.items() if each == name)
        reset = Action(
            "Reset this material", lambda: self.write(("materials", name), None), "restart"
        )
        yield Heading("Materials", (reset,) * (name in tables))
        port = Port("material", Choice(tuple(titles)), doc="Those with a dot are remapped.")
        yield Entry(("material",), "material", port, (title,), lambda title: choose(titles[title]))
        if known and name not in known:
            yield Note("The model no longer has this material. Its settings are kept.", "warning")
        elif known:
            yield Buttons((Action("Open as Graph", lambda: as_graph(name)),))
        table = tables[name] if isinstance(tables.get(name), dict) else {}
        for key, annotation in _REMAPS.items():
            if key == "model" and not ("use" in table or key in table):
                continue
            value, port = table.get(key), port_of(key, annotation)
            if key in _PATHS and value and isinstance(value, str):
                value = self._from_project(value)
            entry = self._entry(
                ("materials", name, key), port, (value,), known.get(name, {}).get(key)
            )
            if key == "use":
                entry = dataclasses.replace(
                    entry, names=lambda: [n for n in known if n and n != name]
                )
            yield entry

    @functools.cached_property
    def _files(self) -> list[SettingsFile]:
        return [_read(settings_path(asset)) for asset in self.assets]

    def _shared(self, key: str, annotation: Any) -> Entry:
        values = (getattr(e.settings, key) if key in e.data else None for e in self._files)
        default = getattr(ImportSettings(), key)
        return self._entry((key,), port_of(key, annotation), tuple(values), default)

    def _level_file(self, files: tuple[str, ...], number: int) -> Entry:
        """The last row is blank, and adds one. Clearing a row takes its file out."""

        def write(typed: str | None) -> None:
            own = [self._from_asset(typed)] if typed else []
            self.write(("level_files",), [*files[:number], *own, *files[number + 1 :]] or None)

        port, is_written = port_of("level_files", _LEVEL_FILE), number < len(files)
        return Entry(
            ("level_files", str(number)),
            "file" if is_written else "add a file",
            port,
            (self._from_project(files[number]) if is_written else "",),
            write,
            is_written,
            (Action("Remove", lambda: write(None)),),
            names=functools.partial(self.files_with, MODEL_SUFFIXES),
        )

    def _from_project(self, written: str) -> str:
        return source_name(Path(os.path.normpath(self.assets[0].parent / written)), self.root)

    def _entry(self, keys: Keys, port: Port, values: tuple[Any, ...], default: Any) -> Entry:
        key, is_written = keys[-1], any(each is not None for each in values)

        def write(value: Any) -> None:
            is_path = key in _PATHS and value and isinstance(value, str)
            is_default = value == "" or (len(keys) == 1 and value == default)
            self.write(keys, None if is_default else self._from_asset(value) if is_path else value)

        return Entry(
            keys,
            _LABELS.get(key, key.replace("_texture", " map")),
            port,
            tuple(default if each is None else each for each in values),
            write,
            is_written,
            (Action("Reset", lambda: self.write(keys, None)),),
            names=functools.partial(self.files_with, port.asset) if port.asset else None,
        )

    def _from_asset(self, typed: str) -> str:
        """The form has paths from the project, as all others do, and the file from the asset."""
        path = self.root / typed
        return source_name(path, self.assets[0].parent) if os.path.isfile(path) else typed


def _read(path: Path) -> SettingsFile:
    with contextlib.suppress(GraphError):  # the asset's own fault says why
        return SettingsFile(content_of(path) or b"")
    return SettingsFile(b"")
