"""The noise of `noise.py` in GLSL, with the same pattern for each seed."""

from .. import GlslBody

_HASH = """
// The noise nodes' hash. A 64-bit integer is two words, the low one first.
uvec2 ww_noise_add(uvec2 a, uvec2 b) {
    uint low = a.x + b.x;
    return uvec2(low, a.y + b.y + uint(low < a.x));
}

uvec2 ww_noise_times(uvec2 a, uvec2 b) {
    uint a0 = a.x & 0xFFFFu, a1 = a.x >> 16, b0 = b.x & 0xFFFFu, b1 = b.x >> 16;
    uint middle = a1 * b0 + (a0 * b0 >> 16);
    uint carry = (middle >> 16) + (a0 * b1 + (middle & 0xFFFFu) >> 16);
    return uvec2(a.x * b.x, a1 * b1 + carry + a.x * b.y + a.y * b.x);
}

uvec2 ww_noise_fold(uvec2 key, int bits) {
    return key ^ uvec2(key.x >> bits | key.y << 32 - bits, key.y >> bits);
}

uvec2 ww_noise_mix(uvec2 key, int number) {
    key = ww_noise_add(key, uvec2(number, number >> 31));
    key = ww_noise_add(key, uvec2(0x7F4A7C15u, 0x9E3779B9u));
    key = ww_noise_times(ww_noise_fold(key, 30), uvec2(0x1CE4E5B9u, 0xBF58476Du));
    key = ww_noise_times(ww_noise_fold(key, 27), uvec2(0x133111EBu, 0x94D049BBu));
    return ww_noise_fold(key, 31);
}

vec4 ww_noise_shares(uvec2 key) {
    return vec4(key.xxyy >> uvec4(0, 16, 0, 16) & 0xFFFFu) / 65536.0;
}

// A point, with its number of dimensions in w.
vec4 ww_noise_point(float p) { return vec4(p, 0.0, 0.0, 1.0); }
vec4 ww_noise_point(vec2 p) { return vec4(p, 0.0, 2.0); }
vec4 ww_noise_point(vec3 p) { return vec4(p, 3.0); }
"""
_LATTICE = """
vec3 ww_noise_slope(uvec2 key, float dimensions) {
    // 2 to the power 32 leaves 0 over 16, 16 over 24, and 4 over 124.
    if (dimensions == 1.0) {
        int index = int(key.x % 16u);
        return vec3(float(index - 8 + int(index >= 8)) / 4.0, 0.0, 0.0);
    }
    uint index = dimensions == 2.0
        ? (key.y % 24u * 16u + key.x % 24u) % 24u
        : (key.y % 124u * 4u + key.x % 124u) % 124u;
    index += uint(index >= (dimensions == 2.0 ? 12u : 62u));  // no slope is zero
    vec3 steps = vec3(index / 25u, index / 5u % 5u, index % 5u) - 2.0;
    return normalize(dimensions == 2.0 ? vec3(steps.yz, 0.0) : steps) * 2.0 / sqrt(dimensions);
}

// Blends what the corners of the grid cell round a point give: slopes, or else values.
float ww_noise_lattice(vec4 point, uvec2 root, bool is_sloped) {
    ivec3 cell = ivec3(floor(point.xyz));
    vec3 t = point.xyz - floor(point.xyz);
    vec3 fade = t * t * t * (t * (t * 6.0 - 15.0) + 10.0);
    float total = 0.0;
    for (int x = 0; x < 2; x++) {
        uvec2 row = ww_noise_mix(root, cell.x + x);
        for (int y = 0; y < (point.w > 1.0 ? 2 : 1); y++) {
            uvec2 column = point.w > 1.0 ? ww_noise_mix(row, cell.y + y) : row;
            for (int z = 0; z < (point.w > 2.0 ? 2 : 1); z++) {
                uvec2 key = point.w > 2.0 ? ww_noise_mix(column, cell.z + z) : column;
                vec3 side = vec3(x, y, z), weight = mix(1.0 - fade, fade, side);
                total += weight.x * weight.y * weight.z * (is_sloped
                    ? dot(ww_noise_slope(key, point.w), t - side)
                    : 2.0 * ww_noise_shares(key).x - 1.0);
            }
        }
    }
    return total;
}
"""
_ONE_LAYER = """
vec4 point = ww_noise_point(position * frequency);
return ww_noise_lattice(point, ww_noise_mix(uvec2(0), seed), IS_SLOPED);
"""
_FRACTAL = """
float total = 0.0, strengths = 0.0, strength = 1.0;
for (int octave = 0; octave < clamp(octaves, 1, 16); octave++) {
    vec4 point = ww_noise_point(position * frequency + float(octave) * 0.382);
    total += strength * ww_noise_lattice(point, ww_noise_mix(uvec2(0, octave), seed), true);
    strengths += abs(strength);
    strength *= roughness;
    frequency *= lacunarity;
}
return total / strengths;
"""
_CELLULAR = """
vec4 point = ww_noise_point(position * frequency);
ivec3 cell = ivec3(floor(point.xyz));
vec3 t = point.xyz - floor(point.xyz), axes = vec3(1.0, point.w > 1.0, point.w > 2.0);
uvec2 root = ww_noise_mix(uvec2(0), seed);
float nearest = 9.0;
// Each axis is searched in the order 0, -1, 1, -2, 2, and a cell that is too far is not hashed.
for (int i = 0; i < 5; i++) {
    int x = i >> 1 ^ -(i & 1);
    float gap_x = max(max(x - t.x, t.x - x - 1.0), 0.0);
    if (gap_x * gap_x >= nearest) continue;
    uvec2 row = ww_noise_mix(root, cell.x + x);
    for (int j = 0; j < (point.w > 1.0 ? 5 : 1); j++) {
        int y = j >> 1 ^ -(j & 1);
        vec2 gap_y = vec2(gap_x, max(max(y - t.y, t.y - y - 1.0), 0.0));
        if (dot(gap_y, gap_y) >= nearest) continue;
        uvec2 column = point.w > 1.0 ? ww_noise_mix(row, cell.y + y) : row;
        for (int k = 0; k < (point.w > 2.0 ? 5 : 1); k++) {
            int z = k >> 1 ^ -(k & 1);
            vec3 gap = vec3(gap_y, max(max(z - t.z, t.z - z - 1.0), 0.0));
            if (dot(gap, gap) >= nearest) continue;
            uvec2 key = point.w > 2.0 ? ww_noise_mix(column, cell.z + z) : column;
            vec4 shares = ww_noise_shares(key);
            vec3 way = (vec3(x, y, z) - t + shares.yzw) * axes;
            if (dot(way, way) < nearest) {
                nearest = dot(way, way);
                shade = shares.x;
            }
        }
    }
}
distance_ = sqrt(nearest);
"""

PERLIN = GlslBody(_ONE_LAYER.replace("IS_SLOPED", "true"), uses=[_HASH, _LATTICE])
VALUE = GlslBody(_ONE_LAYER.replace("IS_SLOPED", "false"), uses=[_HASH, _LATTICE])
FRACTAL = GlslBody(_FRACTAL, uses=[_HASH, _LATTICE])
CELLULAR = GlslBody(_CELLULAR, uses=[_HASH])
