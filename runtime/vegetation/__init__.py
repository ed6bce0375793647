"""Plants: where they grow, how the wind moves them, and the forms that they take far away."""
