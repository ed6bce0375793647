"""Physics graphs in the studio: their gizmos, and what the Plot dock shows of their probes."""
