// Between linear light and sRGB (IEC 61966-2-1), for colour that is multiplied by its alpha.
// A glow is brighter than its alpha, so the larger of the two is taken out first.
float share_of(vec4 color) {
    return clamp(max(max(color.r, color.g), max(color.b, color.a)), 1e-6, 1.0);
}

vec4 encoded(vec4 color) {
    float share = share_of(color);
    vec3 linear = clamp(color.rgb / share, 0.0, 1.0);
    vec3 curved = 1.055 * pow(linear, vec3(1.0 / 2.4)) - 0.055;
    vec3 shown = mix(curved, 12.92 * linear, lessThanEqual(linear, vec3(0.0031308)));
    return vec4(shown * share, clamp(color.a, 0.0, 1.0));
}

vec4 decoded(vec4 color) {
    float share = share_of(color);
    vec3 shown = color.rgb / share;
    vec3 curved = pow((shown + 0.055) / 1.055, vec3(2.4));
    return vec4(mix(curved, shown / 12.92, lessThanEqual(shown, vec3(0.04045))) * share, color.a);
}
