"""Chooses among the widgets of packs and of a project, and keeps a broken one from doing harm."""

import functools
import traceback
from collections.abc import Callable, Collection
from pathlib import Path
from types import ModuleType
from typing import TypeVar

from ..watching.widget_modules import Modules
from .fields import Field, TomlField, built_in_field, is_computed, suits
from .rows import Entry, Key

T = "wirework.widgets"
FOLDER = "widgets"
T = TypeVar("T")
_OURS = __name__.partition("inspector")[0]  # the studio's package


class Widgets:
    """A project's own come first, then those of packs, then the built-in ones."""

    def __init__(self) -> None:
        self.faults: list[str] = []
        self._classes: list[type[Field]] = []
        self._modules: Modules = {}

    def refresh(self, modules: Modules) -> None:
        """Starts afresh if the modules have been imported again."""
        if modules is self._modules:
            return
        self._modules, self.faults, self._classes = modules, [], []
        for name, module in modules.items():
            if isinstance(module, BaseException):
                self._report(name, module)
            else:
                self._classes += _fields_in(module)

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
        if field_class.__module__.startswith(_OURS):
            return call()
        if field_class not in self._classes:
            return None
        try:
            return call()
        except (Exception, SystemExit) as error:  # noqa: BLE001
            self._report(field_class.__name__, error)
            self._classes.remove(field_class)
            return None

    def _report(self, name: str, error: BaseException) -> None:
        last = traceback.extract_tb(error.__traceback__)[-1]
        is_located = isinstance(error, SyntaxError) or last.filename.startswith("<")
        place = "" if is_located else f" ({Path(last.filename).name}, line {last.lineno})"
        cause = f"{type(error).__name__}: {error}{place}"
        self.faults.append(f"The widget {name} is broken, and is left out. {cause}")


def _fields_in(module: ModuleType) -> list[type[Field]]:
    return [
        each
        for name, each in vars(module).items()
        if isinstance(each, type) and issubclass(each, Field) and not name.startswith("_")
        if each.__module__.partition(".")[0] == module.__name__.partition(".")[0]
    ]
