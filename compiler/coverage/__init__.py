"""Graph coverage: what a project's graphs can reach, and what its tests did reach."""
