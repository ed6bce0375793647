"""Videos. A playhead is one of the `sounds` system's playbacks, and a renderer has the pictures."""
