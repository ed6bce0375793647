"""The help on a type of node, or on a graph that is used as one, as HTML."""

import math
from collections.abc import Iterable
from html import escape

from ..compiler.places import path_of
from ..compiler.workspace import Workspace
from ..graphs.model import SUFFIXES
from ..nodes.ports import Port
from . import theme
from .diagram.offers import Offer
from .diagram.values import default_of, short_text


def help_on(offer: Offer, workspace: Workspace) -> str:
    """Its text, and its ports with their types, defaults and ranges."""
    traits, inputs, outputs, exits = "", {}, {}, ()
    if node_type := workspace.catalog.types.get(offer.type):
        inputs, outputs, exits = node_type.inputs, node_type.outputs, node_type.exits
        notes = {
            "Runs from a control wire.": node_type.declaration.is_action,
            "Has memory.": node_type.has_state,
            "Its settings give it more ports.": node_type.declaration.ports,
        }
        traits = " ".join(note for note, holds in notes.items() if holds)
    elif offer.type.lower().endswith(SUFFIXES):
        unit = workspace.compile(path_of(offer.type, workspace.root))
        inputs, outputs = unit.interface.inputs, unit.interface.outputs
    paragraphs = [escape(each) for each in offer.doc.split("\n\n") if each]
    return "".join(
        [
            _line(f"<b>{escape(offer.type)}</b>"),
            *(_line(each, 4) for each in paragraphs),
            _line(_tinted(traits, theme.DIM), 4) if traits else "",
            _section("Inputs", map(_port, inputs.values())),
            _section("Outputs", (_port(port, has_default=False) for port in outputs.values())),
            _section("Exits", (_line(f"→ {escape(each)}", 2) for each in exits)),
        ]
    )


def _section(title: str, lines: Iterable[str]) -> str:
    body = "".join(lines)
    return body and _line(f"<b>{_tinted(title, theme.DIM)}</b>", 8) + body


def _port(port: Port, *, has_default: bool = True) -> str:
    color = theme.type_color(port.type).name()
    spelled = str(port.type).replace(" or ", "|")
    text = f"{_tinted('●', color)} {escape(port.name)} {_tinted(spelled, color)}"
    if has_default and (default := short_text(default_of(port), port.unit)):
        text += _tinted(f" = {default}", theme.DIM)
    elif port.unit:
        text += _tinted(f" in {port.unit}", theme.DIM)
    if bounds := port.range:
        upper = "or more" if bounds.high == math.inf else f"to {bounds.high:g}"
        text += _tinted(f" ({bounds.low:g} {upper})", theme.DIM)
    return _line(text, 2) + (_line(_tinted(port.doc, theme.DIM), 0, 14) if port.doc else "")


def _tinted(text: str, color: str) -> str:
    return f'<span style="color: {color}">{escape(text)}</span>'


def _line(html: str, above: int = 0, indent: int = 0) -> str:
    return f'<p style="margin: {above}px 0 0 {indent}px">{html}</p>'
