"""`simulate`, for an animation graph: its steps are motions, inputs and times."""

import json
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..graphs.diagnostics import listing, suggestion
from .faults import WrongCall, running

if TYPE_CHECKING:
    from ..compiler.units import Unit
    from ..nodes.ports import Port


def simulate_animation(
    graph: Path,
    unit: "Unit",
    steps: Sequence[str],
    times: Mapping[str, float],
    read_value: Callable[[str, "Port"], Any],
    seed: int,
    details: bool,
) -> None:
    """Prints the motions that are playing, and the marks and ends of each step."""
    from ..compiler import load
    from ..compiler.kinds.animation.facts import facts_of
    from ..nodes.animation import POSE
    from ..runtime import Context

    facts, values = facts_of(unit), dict[str, tuple[str, Any]]()
    ports = {name: port for name, port in unit.interface.inputs.items() if port.type != POSE}
    ports |= {name: each.port for name, each in facts.variables.items()}
    for step in (each for each in steps if each not in times and each not in facts.motions):
        name, sign, text = (part.strip() for part in step.partition("="))
        known, sort = (ports, "input") if sign else (facts.motions, "motion")
        if name not in known:
            advice = suggestion(name, known, f"It has {listing(known) if known else 'none'}.")
            raise WrongCall(f"the graph has no {sort} {name!r}.{advice}")
        if sign:
            values[step] = name, read_value(text, ports[name])
    with running(graph):
        character = load(graph)(Context(seed=seed))
        for step in ("", *steps):
            sent = character.advance(times[step]) if step in times else []
            if step in values:
                character.cast.set(0, **dict([values[step]]))
            elif step and step not in times:
                character.play(step.strip())
            line = {"states": character.playing, "sent": sent}
            print(json.dumps(line | (_details(character) if details else {}), ensure_ascii=False))


def _details(character: Any) -> dict[str, Any]:
    clips = {
        name: {"weight": round(each.weight, 4), "seconds": round(each.seconds, 4)}
        for name, each in character.activity.items()
        if each.weight and each.seconds is not None
    }
    return {"clips": clips, "position": character.cast.ground.position[0].round(4).tolist()}
