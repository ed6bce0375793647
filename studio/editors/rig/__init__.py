"""Posing in the 3D view: bones, keying, anchors and macros. See docs/posing.md."""
