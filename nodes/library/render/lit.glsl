// Sums the light on a surface. lighting.py defines macros for the lights and maps that there are.
// Loops test at their ends, or a software renderer would run the body once more, for no pixel.
uniform uvec4 ww_casting;  // a bit for each lamp that is in an atlas

#ifdef WW_SPOT_SHADOW
uniform sampler2DShadow ww_spot_atlas;
uniform float ww_spot_side;
uniform int ww_spot_count;
uniform ivec3 ww_spot_tiles[WW_MAX_LAMPS];
uniform mat4 ww_spot_matrices[WW_MAX_LAMPS];
#endif
#ifdef WW_POINT_SHADOW
uniform sampler2DShadow ww_point_atlas;
uniform float ww_point_side;
uniform int ww_point_count;
uniform ivec3 ww_point_tiles[WW_MAX_LAMPS];
uniform mat4 ww_point_matrices[WW_MAX_LAMPS];
#endif

// A toon surface takes it as a matt floor would, whichever way it faces, so that bands stay flat.
vec3 ww_ambient(Surface m, vec3 to_eye) {
    Surface seen = m;
    if (ww_is_toon(m)) {
        to_eye = seen.normal = vec3(0.0, 1.0, 0.0);
        seen.metallic = 0.0;
        seen.roughness = 1.0;
    }
    vec3 light = ww_surroundings(seen, to_eye) * m.occlusion;
    return ww_hooked_ambient(m, light);
}

vec3 ww_shadowed(
    Surface m, vec3 to_eye, sampler2DShadow atlas, float side, ivec3 tiles, mat4 matrix
) {
    vec3 light = ww_lamplight(m, to_eye, tiles.x);
    return light == vec3(0.0) ? light : light * ww_lamp_shadow(m, atlas, side, tiles, matrix);
}

vec3 ww_gathered(Surface m) {
    vec3 to_eye = direction_to_eye(m.position);
    if (ww_is_toon(m)) ww_set_toon(m, ww_toon_code(m));
    vec3 light = ww_ambient(m, to_eye);
    for (int i = 0; i < WW_SUNS; i++) {
        vec3 sunlight = lights[i].color * ww_response(m, to_eye, -lights[i].direction);
#ifdef WW_SUN_SHADOW
        if (i == 0) sunlight *= ww_sun_shadow(m);
#endif
        light += ww_hooked_direct(m, i, sunlight);
    }
#ifdef WW_SPOT_SHADOW
    int spot = 0;
    do {
        light += ww_shadowed(
            m, to_eye, ww_spot_atlas, ww_spot_side, ww_spot_tiles[spot], ww_spot_matrices[spot]
        );
    } while (++spot < ww_spot_count);
#endif
#ifdef WW_POINT_SHADOW
    int at = 0;
    do {
        light += ww_shadowed(
            m, to_eye, ww_point_atlas, ww_point_side, ww_point_tiles[at], ww_point_matrices[at]
        );
    } while (++at < ww_point_count);
#endif
#ifdef WW_CLUSTERS
    light += ww_clustered(m, to_eye);
#elif defined(WW_PLAIN_LAMPS)
    int lamp = WW_SUNS;
    do {
#if defined(WW_SPOT_SHADOW) || defined(WW_POINT_SHADOW)
        if ((ww_casting[lamp >> 5] >> (lamp & 31) & 1u) == 0u)
#endif
        light += ww_lamplight(m, to_eye, lamp);
    } while (++lamp < int(light_count));
#endif
    return light;
}

// All the light that leaves a surface for the camera. The limit is that of a 16-bit float.
vec3 lit(Surface s) {
    s = ww_hooked_surface(s);
    vec3 light = min((s.unlit ? s.color : ww_gathered(s)) + s.emissive, 65000.0);
    return ww_hooked_result(s, light);
}
