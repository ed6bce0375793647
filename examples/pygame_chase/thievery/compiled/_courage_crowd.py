"""The crowd form of Courage.

Generated from graphs/courage.graph.toml.
Edit the graph, not this file.
"""

import math
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from wirework.runtime.crowds import kernel
from wirework.runtime.fuzzy.crowd import FuzzyCrowd

# isort: split
import numpy
from numpy.typing import NDArray


def one_agent(comrades: float, health: float) -> tuple[bool, float]:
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
    return (fails, speed)


@kernel
def all_agents(
    size: int,
    all_comrades: NDArray[numpy.float64],
    all_health: NDArray[numpy.float64],
) -> tuple[NDArray[Any], ...]:
    new_fails = numpy.empty(size, numpy.bool_)
    new_speed = numpy.empty(size, numpy.float64)
    # With no call in it, the loop takes several agents at once.
    for agent in range(size):
        comrades = all_comrades[agent]
        health = all_health[agent]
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
        new_fails[agent] = fails
        new_speed[agent] = speed
    return (new_fails, new_speed)


class CourageCrowd(FuzzyCrowd):
    SOURCES: ClassVar = {".courage": "3ceeef91"}

    def _run(self, inputs: Mapping[str, NDArray[Any]]) -> Sequence[NDArray[Any]]:
        return all_agents(
            len(self),
            numpy.array(inputs["comrades"]),
            numpy.array(inputs["health"]),
        )
