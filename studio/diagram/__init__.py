"""A graph as boxes and links, and the edits that gestures on them stand for. It has no Qt."""
