"""What the process that measures and the widgets that draw agree on."""

FLOOR = -120.0  # decibels, which stand for silence
LOWEST, HIGHEST = 20.0, 20_000.0  # hertz, at the ends of the spectrum
BANDS = 361  # from one to the other, in equal intervals

# What can be looked at is named `out:`, `bus:NAME`, or `wire:` and a wire of the graph in front.
OUTPUT, BUS, WIRE = "out:", "bus:", "wire:"
INPUT = "inputs."  # before the name of a signal input, which an audition feeds as it does a bus

SILENCE, SINE, PULSES, SWEEP = "silence", "sine", "pulses", "sweep"
PINK, WHITE = "pink noise", "white noise"
SIGNALS = SILENCE, SINE, PULSES, SWEEP, PINK, WHITE
