"""How baked light gets from a part's own GLSL to the lit shaders."""

# A `PartShader` starts its surface with this, and sets `ww_baked` in `ww_made_shape`: the light
# that the surface scatters, and then 0 for none, its lightmap's number, or -1 for another source.
# Lit shaders read it while a fixture's data has `is_baked_light`.
BAKED = """
#ifndef WW_BAKED_LIGHT
#define WW_BAKED_LIGHT
vec4 ww_baked = vec4(0.0);
#endif
"""
