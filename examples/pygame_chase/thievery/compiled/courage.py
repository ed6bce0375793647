"""How boldly a guard hunts. Company makes up for wounds.

Generated from graphs/courage.graph.toml.
Edit the graph, not this file.
"""

import math
from typing import NamedTuple

from wirework.runtime import Graph


class Outputs(NamedTuple):
    fails: bool
    speed: float


class Courage(Graph):
    SOURCE = "graphs/courage.graph.toml"

    def __call__(self, *, comrades: float = 0.0, health: float = 100.0) -> Outputs:
        """comrades: How many others hunt with him."""
        # body is hurt: ramp 95, 25
        if health <= 25.0:
            hurt = 1.0
        elif 25.0 < health < 95.0:
            hurt = (95.0 - health) / 70.0
        else:
            hurt = 0.0

        company = comrades
        if company < 0.0:
            company = 0.0
        elif company > 3.0:
            company = 3.0
        # company is alone: ramp 1.5, 0
        if company <= 0.0:
            alone = 1.0
        elif 0.0 < company < 1.5:
            alone = (1.5 - company) / 1.5
        else:
            alone = 0.0

        # if body is not hurt then courage is bold
        rule_1 = 1.0 - hurt
        # if body is hurt and company is not alone then courage is wary
        rule_2 = min(hurt, 1.0 - alone)
        # if body is hurt and company is alone then courage is scared
        rule_3 = min(hurt, alone)

        scared = rule_3
        wary = rule_2
        bold = rule_1

        # courage: the centroid, from each term's area and moment at its strength.
        area = moment = 0.0
        if scared > 0.0:
            area += scared * (1.0 - 0.5 * scared)
        if wary > 0.0:
            area += wary * (0.5 - 0.25 * wary)
            moment += wary * (0.25 - 0.125 * wary)
        if bold > 0.0:
            area += bold * (1.0 - 0.5 * bold)
            moment += bold * (1.0 - 0.5 * bold)
        # Where scared and wary overlap, counted twice.
        if scared > 0.0 and wary > 0.0:
            level = min(scared, wary, 0.3333333333333333)
            area -= level * (0.25 - 0.375 * level)
            moment -= level * (0.09375 - level * (0.15625 - 0.03125 * level))
        # Where wary and bold overlap, counted twice.
        if wary > 0.0 and bold > 0.0:
            level = min(wary, bold, 0.3333333333333333)
            area -= level * (0.25 - 0.375 * level)
            moment -= level * (0.15625 - level * (0.21875 + 0.03125 * level))
        courage = moment / area if area > 0.0 else math.nan

        fails = courage < 0.3
        speed = 70 + 65 * courage
        return Outputs(fails=fails, speed=speed)
