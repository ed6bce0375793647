in vec4 ww_grass_lit;

// Both sides are lit as the ground is, since light passes through a blade.
void ww_made_shape(inout Surface s) {
    s.normal = s.mesh_normal = normalize(ww_vertex_normal);
}

void ww_made_surface(inout Surface s) {
    s.color *= clamp(ww_grass_lit.rgb, 0.0, 1.0);
    s.occlusion *= clamp(ww_grass_lit.a, 0.0, 1.0);
}
