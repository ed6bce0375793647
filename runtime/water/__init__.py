"""Lakes, seas and rivers: where their surfaces are, for logic and for drawing alike."""
