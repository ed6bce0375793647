"""Light that is baked by direction: radiance transfer, grids of probes and reflection maps."""
