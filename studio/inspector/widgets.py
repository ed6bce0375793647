"""Finds the widgets of node packs and of a project, and keeps a broken one from doing harm."""

import functools
import importlib
import os
import traceback
from collections.abc import Callable, Collection
from importlib import metadata
from pathlib import Path
from typing import TypeVar

from ...compiler.stamps import digest, digest_of
from ...runtime import packages
from .fields import Field, TomlField, built_in_field, is_computed, suits
from .rows import Entry, Key

ENTRY_POINT = "wirework.widgets"
FOLDER = "widgets"
T = TypeVar("T")


class Widgets:
    """A project's own come first, then those of packs, then the built-in ones."""

    def __init__(self) -> None:
        self.faults: list[str] = []
        self._classes: list[type[Field]] = []
        self._seen: object = None

    def refresh(self, root: Path, package: str | None) -> None:
        """Imports them, and again if the project's have changed."""
        files = {file: digest_of(file) for file in sorted((root / FOLDER).glob("*.py"))}
        if (root, files) == self._seen:
            return
        self._seen, self.faults, self._classes = (root, files), [], []
        name = f"_wirework_widgets_{digest(os.fsencode(root))}"
        if files:
            packages.mount(name, root / FOLDER, uses=package)
        modules = {f"{FOLDER}/{file.name}": f"{name}.{file.stem}" for file in files}
        modules |= {each.module: each.module for each in metadata.entry_points(group=ENTRY_POINT)}
        for shown, module in modules.items():
            self._classes += self._tried(shown, functools.partial(_fields_in, module)) or []

    def field_class(self, entry: Entry, as_toml: Collection[Key] = ()) -> type[Field]:
        """The first that suits."""
        if entry.key in as_toml:
            return TomlField
        if entry.widget is None and not any(map(is_computed, entry.values)):
            for each in list(self._classes):
                if self.guarded(each, functools.partial(suits, each, entry)):
                    return each
        return built_in_field(entry)

    def guarded(self, field_class: type[Field], call: Callable[[], T]) -> T | None:
        """Runs a widget's code. One of the user's that raises is reported, and used no more."""
        if field_class.__module__.startswith(f"{__package__}."):
            return call()
        if field_class not in self._classes:
            return None
        count = len(self.faults)
        result = self._tried(field_class.__name__, call)
        if len(self.faults) > count:
            self._classes.remove(field_class)
        return result

    def _tried(self, name: str, call: Callable[[], T]) -> T | None:
        try:
            return call()
        except (Exception, SystemExit) as error:  # noqa: BLE001
            last = traceback.extract_tb(error.__traceback__)[-1]
            is_located = isinstance(error, SyntaxError) or last.filename.startswith("<")
            place = "" if is_located else f" ({Path(last.filename).name}, line {last.lineno})"
            cause = f"{type(error).__name__}: {error}{place}"
            self.faults.append(f"The widget {name} is broken, and is left out. {cause}")
            return None


def _fields_in(module_name: str) -> list[type[Field]]:
    found = vars(importlib.import_module(module_name)).items()
    return [
        each
        for name, each in found
        if isinstance(each, type) and issubclass(each, Field) and not name.startswith("_")
        if each.__module__.partition(".")[0] == module_name.partition(".")[0]
    ]
