"""A picture in two passes: photons from the lights, and then rays from the eye."""
