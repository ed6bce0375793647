"""Bodies, point masses, the fields that act on both, and probes. Each loads on first use."""
