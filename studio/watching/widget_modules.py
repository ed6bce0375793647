"""Imports the modules of a project's and of packs' inspector widgets."""

import importlib
import os
from pathlib import Path
from types import ModuleType

from ...compiler.stamps import digest, installed_packs
from ...runtime import packages

ENTRY_POINT = "wirework.widgets"
FOLDER = "widgets"

# By the name that a message gives each. One that failed to import is its error.
Modules = dict[str, ModuleType | BaseException]


def widget_files(root: Path) -> list[Path]:
    """The project's own."""
    return sorted((root / FOLDER).glob("[!.]*.py"))


def widget_packs() -> list[str]:
    """The modules that installed packages name."""
    return installed_packs(ENTRY_POINT)


def import_widgets(root: Path, package: str | None) -> Modules:
    """The project's come first, and are imported again if they have changed."""
    own = f"_wirework_widgets_{digest(os.fsencode(root))}"
    if files := widget_files(root):
        packages.mount(own, root / FOLDER, uses=package)
    names = {f"{FOLDER}/{file.name}": f"{own}.{file.stem}" for file in files}
    modules: Modules = {}
    for shown, name in (names | {pack: pack for pack in widget_packs()}).items():
        try:
            modules[shown] = importlib.import_module(name)
        except (Exception, SystemExit) as error:  # noqa: BLE001
            modules[shown] = error
    return modules
