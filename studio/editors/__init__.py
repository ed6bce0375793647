"""What the studio has for one kind of graph alone."""
