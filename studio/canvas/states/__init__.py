"""The items and gestures of a state diagram."""
