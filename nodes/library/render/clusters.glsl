// Sums the lamps of a point's cluster. clusters.py describes the table.
#ifdef WW_CLUSTERS
uniform sampler2D ww_lamps;
uniform vec4 ww_lamp_depth;

vec4 ww_lamp_texel(int across, int line) {
    return texelFetch(ww_lamps, ivec2(across, line), 0);
}

vec3 ww_listed_lamplight(Surface m, vec3 to_eye, int lamp, int line) {
    vec4 sphere = ww_lamp_texel(3 * lamp, line);
    vec3 offset = sphere.xyz - m.position;
    float share = ww_falloff(offset, sphere.w);
    if (share <= 0.0) return vec3(0.0);
    vec3 to_light = ww_towards(offset);
#ifdef WW_SPOTS
    float cone = clamp(dot(vec4(-to_light, 1.0), ww_lamp_texel(3 * lamp + 2, line)), 0.0, 1.0);
    share *= cone * cone;
#endif
    vec4 color = ww_lamp_texel(3 * lamp + 1, line);
    return ww_hooked_direct(m, int(color.a), color.rgb * share * ww_response(m, to_eye, to_light));
}

vec3 ww_clustered(Surface m, vec3 to_eye) {
    vec4 clip = ww_world_to_clip * vec4(m.position, 1.0);
    float depth = sqrt(max(dot(ww_lamp_depth, vec4(m.position, 1.0)), 0.0));
    vec3 place = vec3(0.5 + 0.5 * clip.xy / (clip.w * WW_MARGIN), depth);
    ivec3 counts = ivec3(WW_COLUMNS, WW_ROWS, WW_SLICES);
    ivec3 cell = clamp(ivec3(min(place, 1.0) * vec3(counts)), ivec3(0), counts - 1);
    cell += 3 * WW_GROUP + ivec3(0, WW_COLUMNS, WW_COLUMNS + WW_ROWS);
    ivec2 span = ivec2(ww_lamp_texel(cell.z + WW_SLICES, 0).xy);
    // A point that the camera can't see, as in a pass's own viewport, tries every lamp.
    bool is_outside = max(abs(clip.x), abs(clip.y)) > clip.w * WW_MARGIN;
    if (is_outside) span = ivec2(0, textureSize(ww_lamps, 0).y);

    vec3 light = vec3(0.0);
    for (int line = span.x; line < span.y; line++) {
        ivec4 bits = ivec4(ww_lamp_texel(cell.x, line)) & ivec4(ww_lamp_texel(cell.y, line));
        bits = is_outside ? ivec4(0xFFFFFF) : bits & ivec4(ww_lamp_texel(cell.z, line));
        if (bits != ivec4(0)) do {
            int word = bits.x != 0 ? 0 : bits.y != 0 ? 1 : bits.z != 0 ? 2 : 3;
            ivec4 lowest = bits & -bits & -ivec4(equal(ivec4(word), ivec4(0, 1, 2, 3)));
            bits ^= lowest;
            // GLSL 3.30 has no findLSB, but a power of two's exponent is the same.
            int bit = (floatBitsToInt(float(lowest.x | lowest.y | lowest.z | lowest.w)) >> 23) - 127;
            light += ww_listed_lamplight(m, to_eye, 24 * word + bit, line);
        } while (bits != ivec4(0));
    }
    return light;
}
#endif
