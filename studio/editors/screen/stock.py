"""What the palette offers: widgets, some ready-made with classes, and components."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from ....compiler.finding import stem_of
from ....compiler.kinds.screen.ports import component_of
from ....runtime.assets import MODEL_SUFFIXES
from ....runtime.assets.images import IMAGE_SUFFIXES
from ....runtime.assets.media_suffixes import VIDEO_SUFFIXES
from ...diagram.offers import Offer
from ...inspector.slots import zero_of

PANEL = "ui.panel"


class Piece(NamedTuple):
    """A new widget."""

    name: str
    type: str
    keys: Mapping[str, Any]
    doc: str = ""

    @property
    def title(self) -> str:
        """What the palette calls it."""
        return self.name.replace("_", " ").capitalize()


_READY = (
    Piece("row", PANEL, {"classes": ["row"]}, "Holds widgets side by side."),
    Piece("column", PANEL, {"classes": ["column"]}, "Holds widgets one under another."),
    Piece("card", PANEL, {"classes": ["card"]}, "A menu's box."),
    Piece("heading", "ui.label", {"classes": ["heading"], "text": "Heading"}, "Large text."),
    Piece("spacer", PANEL, {"classes": ["spacer"]}, "Takes the spare room."),
    Piece("divider", PANEL, {"classes": ["divider"]}, "A thin line."),
)
# So that a new one can be seen.
_FIRST_KEYS: dict[str, dict[str, Any]] = {
    "ui.label": {"text": "Label"},
    "ui.button": {"text": "Button"},
    "ui.checkbox": {"text": "Checkbox"},
    "ui.slider": {"value": 0.5},
    "ui.choice": {"options": ["One", "Two", "Three"], "value": "One"},
    "ui.text_field": {"placeholder": "Text"},
    "ui.bar": {"value": 0.6, "style": {"min_width": 160}},
    "ui.list": {"items": ["One", "Two", "Three"], "rows": 3},
    "ui.dialog": {"visible": False},
}
_ORDER = (
    *("row", "column", "card", "heading", "label", "button", "checkbox", "slider", "choice"),
    *("text_field", "list", "bar", "image", "panel", "scroll", "dialog", "spacer", "divider"),
)
_SHOWN_BY = (
    (IMAGE_SUFFIXES, "ui.image", "file"),
    (VIDEO_SUFFIXES, "ui.video", "file"),
    (MODEL_SUFFIXES, "ui.viewport", "model"),
)


def pieces_of(offers: Iterable[Offer]) -> dict[str, Piece]:
    """By what a drag carries. The project's own come last, so that the rest stay put."""
    pieces = {f"{each.type} {each.name}": each for each in _READY}
    for offer in offers:
        if (kind := offer.node_type) and (kind.declaration.is_widget or component_of(kind)):
            keys: dict[str, Any] = {"version": offer.version} if offer.version > 1 else {}
            for name, port in kind.inputs.items():
                if port.required and (zero := zero_of(port.type)) is not None:
                    keys[name] = name.capitalize() if zero == "" else zero
            keys |= _FIRST_KEYS.get(offer.type, {})
            pieces[offer.type] = Piece(offer.name, offer.type, keys, offer.doc)

    def rank(key: str) -> tuple[int, str]:
        name, ranks = pieces[key].name, {name: at for at, name in enumerate(_ORDER)}
        return ranks.get(name, len(ranks)) if key.startswith("ui.") else len(ranks) + 1, name

    return {key: pieces[key] for key in sorted(pieces, key=rank)}


def piece_showing(source: str) -> Piece | None:
    """The widget for an image, a video or a model."""
    for suffixes, type_name, port in _SHOWN_BY:
        if source.lower().endswith(tuple(suffixes)):
            return Piece(stem_of(Path(source)).replace(".", "_"), type_name, {port: source})
    return None
