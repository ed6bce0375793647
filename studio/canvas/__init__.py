"""Shows a diagram with NodeGraphQt, and reports gestures. Only this package imports that library.

It uses the library's viewer and items, and not its model, undo stack or file format.
"""
