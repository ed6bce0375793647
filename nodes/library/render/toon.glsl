// Light in flat bands, with a hard highlight and a rim, for a surface whose `toon_bands` is set.

// A G-buffer has one byte for the bands and their softness, so all passes round them alike.
// 0 is unlit there, and 255 is lit in the usual way.
float ww_toon_code(Surface m) {
    float steps = clamp(floor(m.toon_bands + 0.5), 2.0, 8.0) - 1.0;
    return 33.0 * steps - 32.0 + floor(clamp(m.toon_softness, 0.0, 1.0) * 32.0 + 0.5);
}

// Gives a surface the bands and the softness that a code stands for.
void ww_set_toon(inout Surface m, float code) {
    float row = floor((code - 0.5) / 33.0);
    m.toon_bands = row + 2.0;
    m.toon_softness = (code - 1.0 - 33.0 * row) / 32.0;
}

float ww_toon_edge(float beyond, float width) {
    return clamp(beyond / max(width, 1e-4), 0.0, 1.0);
}

vec3 ww_toon(Surface m, vec3 to_eye, vec3 to_light) {
    float steps = m.toon_bands - 1.0, height = max(dot(m.normal, to_light), 0.0) * steps;
    float level = (floor(height) + ww_toon_edge(fract(height), m.toon_softness)) / steps;
    vec3 halfway = to_eye + to_light;
    float off = 1.0 - dot(m.normal, halfway) * inversesqrt(max(dot(halfway, halfway), 1e-12));
    float size = 0.25 * m.toon_highlight * m.toon_highlight;
    float highlight = size > 0.0 ? ww_toon_edge(size - off, size * m.toon_softness) : 0.0;
    float facing = max(dot(m.normal, to_eye), 0.0);
    float rim = ww_toon_edge(m.toon_rim - facing, m.toon_rim * m.toon_softness);
    vec3 gleam = max(vec3(highlight), rim * mix(m.color, vec3(1.0), 0.5));
    return m.color * level + gleam * ww_toon_edge(height, m.toon_softness);
}
