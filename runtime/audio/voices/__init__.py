"""Turns soundscapes into blocks of buses. See docs/spatial-sound.md."""

# It imports nothing: a mixer's nodes use `feeds`, and a headless game must not load numba for that.
