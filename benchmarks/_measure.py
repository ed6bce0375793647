"""Times rivals side by side, and prints ratios beside their goals."""

import platform
import time
from collections.abc import Callable, Mapping
from typing import Literal


def best_times(
    work: Mapping[str, tuple[Callable[[], object], int]], rounds: int
) -> dict[str, float]:
    """The least CPU seconds a call, for each rival and its calls a round. They take turns."""
    best = dict.fromkeys(work, float("inf"))
    for _ in range(rounds):
        for name, (run, calls) in work.items():
            began = time.process_time()
            for _ in range(calls):
                run()
            best[name] = min(best[name], (time.process_time() - began) / calls)
    return best


class Scorecard:
    """The goals of one benchmark."""

    def __init__(self, name: str) -> None:
        self.missed = 0
        print(
            f"{name}: Python {platform.python_version()}, {platform.system()} {platform.machine()}"
        )

    def add(
        self, what: str, value: float, bound: Literal[">=", "<="], goal: float, detail: str
    ) -> None:
        """Prints one figure beside its goal."""
        met = value >= goal if bound == ">=" else value <= goal
        self.missed += not met
        verdict = "ok  " if met else "MISS"
        print(f"  {verdict} {what:<50} {value:7.2f}  goal {bound} {goal:<4g} {detail}")
