// `surface()` for a material graph, and what only its surface may read.
uniform float ww_opacity;

bool ww_front;
vec2 ww_screen_uv;
float ww_pixel_depth;

void ww_take_inputs();
void ww_shade(inout Surface s);

Surface surface() {
    ww_read_vertex(mat3x4(ww_vertex_row0, ww_vertex_row1, ww_vertex_row2), ww_present_time);
    ww_front = gl_FrontFacing;
    if (!ww_front) {
        ww_normal = -ww_normal;
        ww_tangent = -ww_tangent;
        ww_bitangent = -ww_bitangent;
    }
    ww_screen_uv = gl_FragCoord.xy / ww_target_size;
    ww_pixel_depth = ww_metres(ww_screen_uv, gl_FragCoord.z);
    ww_take_inputs();
    Surface s = ww_plain_surface();
    ww_shade(s);
#ifdef WW_BENDS
    s.normal /= max(length(s.normal), 1e-9);
#endif
    s.unlit = s.unlit || ww_vertex_normal == vec3(0.0);
    s.color *= ww_vertex_tint.rgb;
    s.alpha *= ww_vertex_tint.a;
    s.metallic = clamp(s.metallic, 0.0, 1.0);
    s.roughness = clamp(s.roughness, 0.0, 1.0);
    s = ww_finished(s);
#ifdef WW_FADED
    s.alpha *= ww_opacity;
#endif
    return s;
}
