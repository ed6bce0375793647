"""The passes of a render graph. They use the same `Frame` that a user's pass gets."""
