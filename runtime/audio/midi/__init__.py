"""MIDI files as sounds: read as events, timed, turned into notes, and synthesised.

Logic needs only `piece.py` and what that imports. See docs/music.md.
"""
