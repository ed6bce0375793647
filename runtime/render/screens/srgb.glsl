// Between linear light and sRGB (IEC 61966-2-1), for colour that is multiplied by its alpha.
// The powers are fitted by polynomials, to a tenth of a step: `pow` is slow in software.
// A glow is brighter than its alpha, so the larger of the two is taken out first.
float share_of(vec4 color) {
    return clamp(max(max(color.r, color.g), max(color.b, color.a)), 1e-6, 1.0);
}

vec4 encoded(vec4 color) {
    float share = share_of(color);
    vec3 linear = clamp(color.rgb / share, 0.0, 1.0);
    vec3 q = sqrt(sqrt(linear));
    vec3 curved = -0.065227 + q * (0.200495 + q * (1.112072 + q * (-0.324850 + q * 0.077564)));
    vec3 shown = mix(curved, 12.92 * linear, lessThanEqual(linear, vec3(0.0031308)));
    return vec4(shown * share, clamp(color.a, 0.0, 1.0));
}

vec4 decoded(vec4 color) {
    float share = share_of(color);
    vec3 shown = color.rgb / share;
    vec3 t = (shown + 0.055) / 1.055, s = sqrt(t);
    vec3 curved = t * t * (0.044669 + s * (1.256891 + s * (-0.530757 + s * (0.313919 + s * -0.084771))));
    return vec4(mix(curved, shown / 12.92, lessThanEqual(shown, vec3(0.04045))) * share, color.a);
}
