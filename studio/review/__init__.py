"""Shows how a graph differs from a git revision, and what a merge could not decide."""
