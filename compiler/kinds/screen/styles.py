"""Reads and checks a screen's theme, its `[colors]` and `[styles]`, and widgets' own keys."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from ....graphs import GraphFile
from ....graphs.diagnostics import Location, suggestion
from ....graphs.model import items_of
from ....graphs.toml_file import TomlFile
from ....nodes.port_types import ANY, BOOL, STR, type_of
from ....nodes.ports import Port
from ....runtime.assets.files import AssetError
from ....runtime.assets.media_suffixes import FONT_SUFFIXES
from ....runtime.ui.styles.checks import SUFFIX, check_style, check_tables
from ....runtime.ui.styles.files import read_theme
from ....runtime.ui.styles.style import PROPERTIES, STATES
from ....runtime.ui.styles.theme import Theme, default_theme
from ...dataflow import Dataflow
from ...dataflow.asset_ports import checked_asset
from ...dataflow.binding import Bound
from ...dataflow.values import is_computed
from ...expressions.conversions import convert
from ...expressions.form import Const, Expr
from ...report import Problem
from ...units import Job
from .ports import STYLE, style_of

FONT = "font"
_THEME = Port("theme", STR, asset=(SUFFIX,), asset_form="media")
_FONT = Port(FONT, STR, asset=tuple(FONT_SUFFIXES), asset_form="media")


@dataclass(frozen=True)
class Styles:
    """A screen's own tables, with fonts' paths from the project, and the theme that they make."""

    path: str
    colors: Mapping[str, Any]
    classes: Mapping[str, Any]
    theme: Theme | None  # None if its file has a fault, and so what it defines is unknown


def read_styles(job: Job) -> Styles:
    """Reports every fault."""
    settings, path, under = job.graph.settings, "", None
    with job.report.catching(("theme",), "`theme`: "):
        path, under = _read_theme(job, settings.get("theme", ""))
    colors, classes = (_tables(settings.get(name)) for name in ("colors", "styles"))
    if under is None:
        return Styles(path, colors, {}, None)
    faults = list(check_tables(settings, under.palette))
    for keys, message in faults:
        job.report.error(keys, message)
    faulty = {keys[:2] for keys, _ in faults}
    # What is faulty is still defined, so that its uses give no more messages.
    colors = {n: "black" if ("colors", n) in faulty else each for n, each in colors.items()}
    classes = {
        name: {} if ("styles", name) in faulty else _with_fonts(job, table, ("styles", name))
        for name, table in classes.items()
    }
    return Styles(path, colors, classes, under.over(classes, colors))


def _tables(written: Any) -> Mapping[str, Any]:
    return written if isinstance(written, Mapping) else {}


def _read_theme(job: Job, written: Any) -> tuple[str, Theme]:
    if not isinstance(written, str):
        raise Problem(f'it must be the path of a file, such as "ui/game{SUFFIX}".')
    if not written:
        return "", default_theme()
    file = job.files.find(written, job.graph.path)
    source = checked_asset(job, _THEME, written, ("theme",))
    job.files.content(file, job.graph.path)  # so that an edit of it is checked
    try:
        theme, faults = read_theme(file)
    except AssetError as error:
        raise Problem(f"{str(error).replace(str(file), source)}.") from None
    if faults:
        lines = TomlFile(file, file.read_text("utf-8-sig"))
        first, *more = (f"{source}:{lines.line_of(keys)}: {message}" for keys, message in faults)
        for message in more:
            job.report.error(("theme",), f"`theme`: {message}")
        raise Problem(first)
    for table in theme.classes.values():
        for _, font in _fonts(table, ()):
            if checked_asset(job, _FONT, font, ("theme",)) != font:
                raise Problem(f"{source}: write the font {font!r} as a path from the project.")
    return source, theme


def _variants(table: Any) -> Iterator[tuple[tuple[str, ...], Mapping[str, Any]]]:
    if isinstance(table, Mapping):
        yield (), table
        yield from (((k,), table[k]) for k in STATES if isinstance(table.get(k), Mapping))


def _fonts(table: Any, at: Location) -> Iterator[tuple[Location, Any]]:
    for keys, each in _variants(table):
        yield from items_of(each[FONT], (*at, *keys, FONT)) if each.get(FONT) else ()


def _with_fonts(job: Job, table: Mapping[str, Any], at: Location) -> dict[str, Any]:
    whole = {k: _with_fonts(job, v, (*at, k)) if k in STATES else v for k, v in table.items()}
    if FONT in whole:
        with job.report.catching((*at, FONT), f"`{FONT}`: "):
            listed = items_of(table[FONT], (*at, FONT))
            paths = [checked_asset(job, _FONT, each, place) for place, each in listed]
            whole[FONT] = paths if isinstance(table[FONT], list) else paths[0]
    return whole


def paths_in(graph: GraphFile) -> Iterator[Location]:
    """Where a screen names its theme and its fonts."""
    yield from [("theme",)] * ("theme" in graph.settings)
    tables: dict[Location, Any] = {
        ("styles", name): each for name, each in _tables(graph.settings.get("styles")).items()
    }
    tables |= {(*node.location, STYLE): node.keys.get(STYLE) for node in graph.nodes.values()}
    for at, table in tables.items():
        yield from (place for place, _ in _fonts(table, at))


def own_style(
    flow: Dataflow, bound: Bound, theme: Theme | None
) -> tuple[dict[str, Any], dict[str, Expr]]:
    """A widget's style keys: those that are typed, and those that are bound."""
    job, at, written = flow.job, (*bound.node.location, STYLE), style_of(bound)
    if not isinstance(written, Mapping) or is_computed(written):
        advice = "A class goes in `classes`." if isinstance(written, str) else "Bind each key."
        job.report.error(at, f"`style` is a table, such as {{ width = 200 }}. {advice}")
        return {}, {}
    wired = {key: each for key, each in written.items() if key in PROPERTIES and is_computed(each)}
    typed = {key: each for key, each in written.items() if key not in wired}
    faults = list(check_style(typed, theme.palette)) if theme else []
    for keys, message in faults:
        is_wired = keys[0] in STATES and is_computed(_tables(typed[keys[0]]).get(keys[-1]))
        message = f"a key inside {keys[0]} can't be bound. Bind `classes`." if is_wired else message
        job.report.error((*at, *keys), f"`style`: {message}")
    values = {}
    for key, each in wired.items():
        with job.report.catching((*at, key), f"style key {key!r}: "):
            values[key] = _bound_value(flow, key, each)
    return {} if faults or not theme else _with_fonts(job, typed, at), values


def _bound_value(flow: Dataflow, key: str, written: Any) -> Expr:
    """Text does for a number or a colour too, as in "50%" or "accent"."""
    if key == FONT:
        raise Problem("a font can't be bound. Put it in a class, and bind `classes`.")
    if isinstance(written, list):
        raise Problem("it takes one wire, not a list of them.")
    value, wanted = flow.values.read(written, ANY), type_of(PROPERTIES[key].kind)
    return value if value.type == STR and wanted != BOOL else convert(value, wanted)


def check_classes(job: Job, bound: Bound, value: Expr, theme: Theme | None, owner: str) -> None:
    """Those that are typed, or that an expression chooses among."""
    for name in dict.fromkeys(_class_names(value)):
        if theme and name and name not in theme.classes:
            advice = suggestion(name, theme.classes, f"Add [styles.{name[:40]}]{owner}.")
            job.report.error(bound.at("classes"), f"there is no style class {name[:40]!r}.{advice}")


def _class_names(value: Expr) -> Iterator[str]:
    if isinstance(value, Const):
        yield from value.value if isinstance(value.value, list) else [value.value]
    elif (op := getattr(value, "op", "")) in ("list", "if"):
        operands = getattr(value, "operands", ())
        for each in operands[::2] if op == "if" else operands:
            yield from _class_names(each)
