"""`[packs]` in `wirework.toml`: the node packs that a project needs, against those installed."""

import re
from collections.abc import Iterable, Iterator
from importlib import metadata
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..graphs import Diagnostic
from ..graphs.toml_file import TomlFile
from ..nodes.catalog import Catalog
from ..runtime.file_names import cleaned
from ..runtime.node_packs import ENTRY_POINT, install_line, node_packs, prefix_of, split_source
from .report import Problem

if TYPE_CHECKING:
    from .units import Unit

_NAME = re.compile(r"[A-Za-z0-9]([A-Za-z0-9._-]*[A-Za-z0-9])?")
# Nothing that a shell reads inside double quotes, though `===` would take any text.
_VERSIONS = re.compile(r"([A-Za-z0-9.*+,<>=~_-]|!=)*")
_NOT_INSTALLED = re.compile(r"is in the node pack '(\w+)', which isn't installed")


class PackNeeds:
    """The table's faults, and how they bear on those of the graphs."""

    def __init__(self, file: TomlFile | None, catalog: Catalog) -> None:
        self._file, self._catalog = file, catalog
        self._named: dict[Path, set[str]] = {}  # the prefixes of the paths in each file
        table = file.data.get("packs") if file else None
        self._table: dict[str, Any] = table if isinstance(table, dict) else {}
        self.diagnostics: list[Diagnostic] = []
        self._lacking: set[str] = set()
        for name, written in self._table.items() if file else ():
            try:
                if fault := _lack_of(name, _versions_of(name, written)):
                    self._lacking.add(prefix_of(name))
            except Problem as problem:
                fault = str(problem)
                self._lacking |= {prefix_of(name)} - node_packs().keys()
            if fault and file:
                dotted = list(written)[:1] if isinstance(written, dict) else []
                self.diagnostics.append(file.diagnostic(("packs", name, *dotted), fault))

    def note(self, written: str, user: Path) -> None:
        """Takes note of a path that a file has, whether or not it leads anywhere."""
        self._named.setdefault(user, set()).add(split_source(cleaned(written))[0])

    def faults_of(self, units: Iterable["Unit"]) -> Iterator[Diagnostic]:
        """Those of some graphs, less the ones that only say again that a pack is lacking."""
        told, waits = set[str](), dict["Unit", bool]()
        for unit in units:
            for fault in () if self._waits(unit, waits) else unit.diagnostics:
                absent = _NOT_INSTALLED.search(fault.message)
                if not (absent and absent[1] in told):
                    told.update(absent.groups() if absent else ())
                    yield fault

    def unlisted(self, units: Iterable["Unit"]) -> Iterator[Diagnostic]:
        """A warning for each pack that the project's own graphs use, and the table leaves out."""
        if not self._file or not (others := node_packs().keys() - map(prefix_of, self._table)):
            return
        # What a pack's graphs use is among that pack's own dependencies.
        own = sorted((u for u in units if not split_source(u.source)[0]), key=lambda u: u.source)
        users = {prefix: unit for unit in reversed(own) for prefix in _packs_of(unit) & others}
        for prefix, user in sorted(users.items()):
            pack = node_packs()[prefix]
            key = f'"{pack.name}"' if "." in pack.name else pack.name
            message = (
                f"{user.source} uses the node pack {pack.name!r}, which isn't listed. "
                f'Add `{key} = ">={pack.version.partition("+")[0]}"` under [packs].'
            )
            yield self._file.diagnostic(("packs",), message, "warning")

    def _waits(self, unit: "Unit", known: dict["Unit", bool]) -> bool:
        """Whether a lacking pack may be why it fails. It can be judged once that is there."""
        if unit.code or not self._lacking:
            return False
        if unit not in known:
            known[unit] = (
                any(map(self._may_lack, unit.unknown_types))
                or not self._lacking.isdisjoint(_packs_of(unit) | self._named.get(unit.path, set()))
                or any(self._waits(each, known) for each in unit.subgraphs.values())
            )
        return known[unit]

    def _may_lack(self, unknown_type: str) -> bool:
        """Whether a lacking pack may have it. `math.multply` and `multiply` are just mistakes."""
        family = unknown_type.partition(".")[0]
        if prefix_of(family) in self._lacking:
            return True
        kin = [each for name, each in self._catalog.types.items() if name.startswith(f"{family}.")]
        owners = {prefix for each in kin for prefix in _owners_of(each.definition)}
        return not self._lacking.isdisjoint(owners) if kin else family != unknown_type


def _packs_of(unit: "Unit") -> set[str]:
    """The prefixes of the packs that it is in, or takes a type or a file from."""
    sources = [unit.source, *(each.source for each in unit.subgraphs.values())]
    sources += [source for source, _ in unit.assets]
    found = {split_source(source)[0] for source in sources}
    found |= _owners_of(*(each.definition for each in unit.nodes.values()))
    above = {folder for level in unit.levels for folder in level.parents}
    return found | {prefix for prefix, pack in node_packs().items() if pack.folder in above}


def _owners_of(*definitions: object) -> set[str]:
    """The prefixes of the packs that define some node types."""
    modules = {f"{getattr(each, '__module__', '')}." for each in definitions}
    return {
        prefix
        for prefix, pack in node_packs().items()
        if any(module.startswith(f"{pack.package}.") for module in modules)
    }


def _versions_of(name: str, written: Any) -> str:
    """An entry's specifiers, with no spaces. Raises `Problem`."""
    from packaging.specifiers import InvalidSpecifier, SpecifierSet

    if not _NAME.fullmatch(name):
        raise Problem(f'{name[:80]!r} is no name that pip knows. Write `my-pack = ">=1.2"`.')
    if isinstance(written, dict):
        raise Problem(f'{name!r} must be text, as in ">=1.2". Put a name with a dot in quotes.')
    text = "".join(str(written).split())[:200]
    if bare := re.fullmatch(r"[v^~=]?(\d+(\.\d+)*)", text):
        raise Problem(
            f'{name!r} needs a comparison: ">={bare[1]}" for that version or later, '
            f'or "=={bare[1]}" for it alone.'
        )
    try:
        if isinstance(written, str) and _VERSIONS.fullmatch(text):
            SpecifierSet(text := "" if text == "*" else text)
            return text
    except InvalidSpecifier:
        pass
    raise Problem(f'{name!r} must have versions as pip takes them: ">=1.2,<2", or "*" for any.')


def _lack_of(name: str, versions: str) -> str:
    """What is wrong with the installed pack, if anything."""
    from packaging.specifiers import SpecifierSet

    line = install_line(name + versions)
    if pack := node_packs().get(prefix_of(name)):
        if SpecifierSet(versions).contains(pack.version, prereleases=True):
            return ""
        return (
            f"the node pack {name!r} is at {pack.version}, and {versions} is needed. Run `{line}`."
        )
    try:
        version = metadata.version(name)
    except metadata.PackageNotFoundError:
        return f"the node pack {name!r} isn't installed. Run `{line}`."
    if not SpecifierSet(versions).contains(version, prereleases=True):
        return f"{name!r} is at {version}, and {versions} is needed. Run `{line}`."
    return f"{name!r} is installed, but is no node pack: it has no `{ENTRY_POINT}` entry point."
