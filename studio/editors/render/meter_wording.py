"""How the studio words a reading of the meter, in its dock and on a node."""

from collections.abc import Collection

from ....runtime.render.meter import Reading
from ... import theme
from ...canvas.marks import Mark

COLUMNS = {
    "Loss": "How far the picture is from the plain one. The middle of the screen counts most",
    "Efficiency": "The plain time, over the node's own and the simplified time together",
    "Plain ms": "A frame without the node",
    "Own ms": "What the node takes itself",
    "Simplified ms": "The rest of a frame with the node",
    "Note": "",
}


def cells_of(reading: Reading, before: Reading | None) -> list[str]:
    """One for each of `COLUMNS`."""
    times = reading.plain_seconds, reading.own_seconds, reading.simplified_seconds
    notes = ["Under 1"] * reading.is_flagged + ["Nothing to do"] * reading.is_idle
    notes += [f"Under 1, but with {reading.noise:.0%} of noise"] * reading._is_doubtful
    if before and not (before.is_idle and reading.is_idle):
        notes.append(f"Was {_loss(before)}, {_efficiency(before)}")
    return [
        _loss(reading),
        _efficiency(reading),
        *(f"{1000 * each:,.2f}" for each in times),
        ". ".join(notes),
    ]


def explained(reading: Reading) -> list[str]:
    """The lines of a tooltip."""
    return [
        reading.node,
        "It takes more time than it saves in this view." * reading.is_flagged,
        f"{reading.triangles:,} triangles in all passes, of {reading.plain_triangles:,}.",
        f"The efficiency is good to about {reading.noise:.0%}.",
        f"Other nodes that were on: {', '.join(reading.others) or 'none'}.",
        f"{reading.unsteady:.1%} of the pixels change by themselves, and aren't compared."
        * bool(reading.unsteady),
    ]


def color_of(reading: Reading) -> str:
    """Green only if it gains something."""
    gains = reading.efficiency >= 1 and not reading.is_idle
    return theme.WARNING if reading.is_flagged else theme.ACTIVE if gains else theme.DIM


def mark_of(reading: Reading, readings: Collection[Reading], *, is_stale: bool) -> Mark:
    """A subgraph's node also says if one inside it is flagged."""
    inside = sum(e.is_flagged for e in readings if e.node.startswith(f"{reading.node}/"))
    badge = f"loss {_loss(reading)}, {_efficiency(reading)}"
    if reading.is_flagged or inside:
        badge += ": under 1" if reading.is_flagged else f": {inside} under 1"
    elif reading.is_idle:
        badge = "nothing to do"
    if is_stale:
        return Mark(theme.FAINT, badge, is_outlined=False)
    color = theme.WARNING if inside else color_of(reading)
    return Mark(color, badge, is_outlined=color == theme.WARNING)


def _loss(reading: Reading) -> str:
    return "<0.01%" if 0 < reading.loss < 5e-5 else f"{reading.loss:.2%}" if reading.loss else "0%"


def _efficiency(reading: Reading) -> str:
    return f"{reading.efficiency:.2f}\N{MULTIPLICATION SIGN}"
