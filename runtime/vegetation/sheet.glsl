// Reads a `Sheet`, whose texels are multiplied by their cover.
uniform sampler2D ww_sheet_color, ww_sheet_shape;
uniform float ww_sheet_cutoffs[6];  // for each mipmap. Smaller ones would mix the pictures
flat in mat3 ww_plant_turn;  // from the model's normals to the world's
vec4 ww_sheet_shown;

float ww_sheet_level(vec2 texel) {
    vec2 across = dFdx(texel), up = dFdy(texel);
    // By the pixel's area, so that a slanting card isn't blurred along its length.
    float area = abs(across.x * up.y - across.y * up.x);
    float longest = max(dot(across, across), dot(up, up));
    return clamp(0.5 * log2(max(max(area, 0.25 * longest), 1e-9)) - 0.25, 0.0, 4.0);
}

// Sets the normal, and gives the depth.
float ww_show(inout Surface s, vec4 color, vec4 shape, float level) {
    int finer = int(level);
    float cutoff = mix(ww_sheet_cutoffs[finer], ww_sheet_cutoffs[finer + 1], level - finer);
    float cover = max(color.a, 1e-3);
    ww_sheet_shown = vec4(color.rgb / cover, color.a >= cutoff);
#ifdef WW_GRAPH  // which may never read the model's alpha
    if (color.a < cutoff) discard;
#endif
    shape = 2.0 * shape / cover - 1.0;
    s.normal = s.mesh_normal = normalize(ww_plant_turn * shape.xyz + vec3(0.0, 1e-6, 0.0));
    return shape.w;
}

void ww_made_surface(inout Surface s) {
    s.color *= ww_sheet_shown.rgb;
    s.alpha = ww_sheet_shown.a;
}

