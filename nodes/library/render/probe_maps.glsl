// A sphere unfolded onto a square, as an octahedron. The outermost texels lie on the square's
// edges, so a map is filtered with no wrapping.
vec2 $folded(vec2 at) {
    return (1.0 - abs(at.yx)) * (2.0 * step(0.0, at) - 1.0);
}

vec3 $direction(vec2 texel, float side) {
    vec2 at = 2.0 * (texel - 0.5) / (side - 1.0) - 1.0;
    float up = 1.0 - abs(at.x) - abs(at.y);
    at = up < 0.0 ? $folded(at) : at;
    return normalize(vec3(at.x, up, at.y));
}

vec2 $texel(vec3 direction, float side) {
    vec2 at = direction.xz / max(dot(abs(direction), vec3(1.0)), 1e-20);
    return 0.5 + (0.5 + 0.5 * (direction.y < 0.0 ? $folded(at) : at)) * (side - 1.0);
}

vec3 $along(sampler2D map, vec3 direction) {
    float side = float(textureSize(map, 0).x);
    return textureLod(map, $texel(direction, side) / side, 0.0).rgb;
}

// The corner and side of a level in a row of the atlas, as shares of that row's height.
vec3 $tile(int level) {
    if (level < 2) return level == 0 ? vec3(0.0, 0.0, 1.0) : vec3(1.0, 0.5, 0.5);
    return vec3(1.0, 0.0, 0.25) + 0.25 * vec3(level & 1, (level - 2) >> 1, 0.0);
}
