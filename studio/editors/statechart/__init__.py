"""The state diagram. Only `view`, `editing`, `gestures` and the `*_item` modules use Qt."""
