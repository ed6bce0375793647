"""A game's input: from devices, through one door as plain data, to actions and picking.

    window or studio ──► devices ──┐
    test ──► hands (`game.input`) ─┴─► signals ──► door ──► gate ──► actions, pointer ──► events
                                                                  └─► screens

The compiler reads `controls` and `bindings`, so this file imports nothing heavier.
"""

from .controls import BUTTONS, CHARACTERS, KEYS, NAMES

__all__ = ["BUTTONS", "CHARACTERS", "KEYS", "NAMES"]
