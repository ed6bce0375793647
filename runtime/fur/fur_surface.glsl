// Shells and fins cut the same hairs, which lie by the mesh's own space, and so need no UVs.
uniform sampler2D ww_fur_strands, ww_fur_mask;
uniform vec4 ww_fur_shape;  // the strands' repeats in a metre, the length, the tufts, and the bend
uniform vec3 ww_fur_color;
uniform vec4 ww_fur_tips;   // with the strands' mean height
in vec3 ww_fur_root, ww_fur_side;
in vec4 ww_fur_slice;

vec3 ww_fur_shade;
bool ww_fur_is_gap;

vec3 ww_fur_ramp(float height) {
    return mix(vec3(0.06), ww_fur_tips.rgb, height);
}

void ww_made_shape(inout Surface s) {
    s.normal = s.mesh_normal = normalize(ww_vertex_normal);
    vec3 side = abs(ww_fur_side), root = ww_fur_root * ww_fur_shape.x;
    vec2 spot = side.x > max(side.y, side.z) ? root.yz : side.y > side.z ? root.zx : root.xy;
    float up = ww_fur_slice.x, standing = ww_fur_slice.w;

    // Hairs that are finer than a pixel would sparkle, so they join into others, twice as wide.
    float pixel = max(min(length(dFdx(root)), length(dFdy(root))), 1e-9);
    vec3 across = dFdx(s.position), down = dFdy(s.position);
    float facing = abs(dot(normalize(cross(across, down)), normalize(eye - s.position)));
#ifdef WW_FUR_FINS
    pixel = max(length(dFdx(root)) + length(dFdy(root)), 1e-9) * 0.5;
    bool is_sliver = !(facing > 0.1);  // seen edge on, where interpolation goes wild
#else
    bool is_sliver = up > 0.0 && !(facing > 0.02);
#endif
    float level = max(log2(pixel * 32.0 * 2.5), 0.0), wide = exp2(-floor(level));
    float locks = 0.075 / max(ww_fur_shape.x * ww_fur_shape.y, 1e-6);  // under half a length apart
    float blur = log2(pixel * locks * 384.0), tufts = ww_fur_shape.z;
    vec2 cloud = textureLod(ww_fur_strands, spot * locks, blur).ba - 0.5;
    spot += cloud * (tufts * up * 0.045 / locks);
    vec2 lock = textureLod(ww_fur_strands, spot * locks, blur).rg;
    vec2 hair = mix(
        textureLod(ww_fur_strands, spot * wide, 0.0).rg,
        textureLod(ww_fur_strands, spot * wide * 0.5, 0.0).rg,
        smoothstep(0.0, 1.0, fract(level))
    );

    float grown = 1.0;
#ifdef WW_FUR_MASK
    grown = texture(ww_fur_mask, ww_vertex_uv0).g;
#endif
    float tall = hair.x * mix(1.1, 0.2 + 1.5 * lock.x, tufts) * grown;
    ww_fur_is_gap = is_sliver || grown < 0.02 || up > tall || hair.y > ww_fur_slice.y * 1.01;

    // Roots are dark. Aslant the eye meets more tips, and dividing by that keeps the mean colour.
    float aslant = 1.0 - abs(dot(s.normal, normalize(eye - s.position)));
    float seen = min(tall, up + ww_fur_slice.z) / max(grown, 0.02);
    float mean = ww_fur_tips.w * mix(1.1, 0.2 + 1.5 * ww_fur_tips.w, tufts);
    mean += standing * (1.0 - mean) * (0.04 + 0.2 * aslant);
    vec3 shade = ww_fur_ramp(seen) / ww_fur_ramp(mean) * (0.75 + 0.5 * hair.y);
    shade = mix(vec3(1.0), shade, max(standing, 0.3) / (1.0 + 0.15 * level * level));
    shade *= ww_fur_color * mix(vec3(1.0), ww_fur_tips.rgb, 0.5) * (1.0 + 0.7 * tufts * (lock.y - 0.5));
    ww_fur_shade = mix(vec3(1.0), shade, min(grown * 4.0, 1.0));
#ifdef WW_GRAPH  // which may have no mask of its own
    if (ww_fur_is_gap) discard;
#endif
}

void ww_made_surface(inout Surface s) {
    s.color = min(s.color * ww_fur_shade, 1.0);
    s.roughness = max(s.roughness, 0.85);
    s.metallic = 0.0;
    if (ww_fur_is_gap) s.alpha = -1.0;
}
