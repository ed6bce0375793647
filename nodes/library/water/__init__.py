"""Lakes, seas and rivers: placing them, asking about them and drawing them."""
