"""The noise of `noise.py` in GLSL, with the same pattern for each seed."""

from .. import GlslBody

STRIDES = 0xD1B54A33, 0xABC98389, 0x8CB92BA7  # what a step along each axis adds to a cell's key

_HASH = (
    f"""
const uvec3 ww_noise_strides = uvec3({", ".join(f"0x{each:X}u" for each in STRIDES)});
"""
    + """
uvec4 ww_noise_mix(uvec4 keys) {
    keys = (keys ^ keys >> 16) * 0x85EBCA6Bu;
    keys = (keys ^ keys >> 13) * 0xC2B2AE35u;
    return keys ^ keys >> 16;
}

uint ww_noise_mix(uint key) { return ww_noise_mix(uvec4(key)).x; }
vec4 ww_noise_shares(uvec4 keys) { return vec4(ivec4(keys >> 8)) / 16777216.0; }
vec4 ww_noise_spots(uvec4 keys) { return (vec4(ivec4(keys & 1023u)) + 0.5) / 1024.0; }

uint ww_noise_key(uint root, ivec3 cell) {
    uvec3 steps = uvec3(cell) * ww_noise_strides;
    return root + steps.x + steps.y + steps.z;
}

// A point, with its number of dimensions in w.
vec4 ww_noise_point(float p) { return vec4(p, 0.0, 0.0, 1.0); }
vec4 ww_noise_point(vec2 p) { return vec4(p, 0.0, 2.0); }
vec4 ww_noise_point(vec3 p) { return vec4(p, 3.0); }
"""
)
_LATTICE = """
// What the four corners of one face of a cell give at `t`: by their slopes, or else values.
vec4 ww_noise_face(uint key, vec3 t, float dimensions, bool is_sloped) {
    uvec2 along = ww_noise_strides.xy;
    uvec4 keys = ww_noise_mix(key + uvec4(0u, along, along.x + along.y));
    if (!is_sloped) return 2.0 * ww_noise_shares(keys) - 1.0;
    vec4 x = ww_noise_spots(keys) - 0.5;
    vec4 y = dimensions > 1.0 ? ww_noise_spots(keys >> 10) - 0.5 : vec4(0.0);
    vec4 z = dimensions > 2.0 ? ww_noise_spots(keys >> 20) - 0.5 : vec4(0.0);
    vec4 rise = x * (t.x - vec4(0, 1, 0, 1)) + y * (t.y - vec4(0, 0, 1, 1)) + z * t.z;
    if (dimensions == 1.0) return 4.0 * rise;
    return 2.0 * rise * inversesqrt((x * x + y * y + z * z) * dimensions);
}

float ww_noise_lattice(vec4 point, uint root, bool is_sloped) {
    uint key = ww_noise_key(root, ivec3(floor(point.xyz)));
    vec3 t = point.xyz - floor(point.xyz);
    vec3 fade = t * t * t * (t * (t * 6.0 - 15.0) + 10.0);
    vec4 face = ww_noise_face(key, t, point.w, is_sloped);
    if (point.w > 2.0) {
        vec4 behind = ww_noise_face(key + ww_noise_strides.z, t - vec3(0, 0, 1), 3.0, is_sloped);
        face = mix(face, behind, fade.z);
    }
    vec2 edge = mix(face.xy, face.zw, fade.y);
    return mix(edge.x, edge.y, fade.x);
}
"""
_ONE_LAYER = """
vec4 point = ww_noise_point(position * frequency);
return ww_noise_lattice(point, ww_noise_mix(uint(seed)), IS_SLOPED);
"""
_FRACTAL = """
float total = 0.0, strengths = 0.0, strength = 1.0;
uint root = ww_noise_mix(uint(seed));
for (int octave = 0; octave < clamp(octaves, 1, 16); octave++) {
    vec4 point = ww_noise_point(position * frequency + float(octave) * 0.382);
    total += strength * ww_noise_lattice(point, ww_noise_mix(root + uint(octave)), true);
    strengths += abs(strength);
    strength *= roughness;
    frequency *= lacunarity;
}
return total / strengths;
"""
_CELLULAR = """
vec4 point = ww_noise_point(position * frequency);
uint home = ww_noise_key(ww_noise_mix(uint(seed)), ivec3(floor(point.xyz))), found = 0u;
vec3 t = point.xyz - floor(point.xyz), axes = vec3(1.0, point.w > 1.0, point.w > 2.0);
float nearest = 9.0;
// Each axis is searched in the order 0, -1, 1, -2, 2, and a cell that is too far is not hashed.
for (int i = 0; i < 5; i++) {
    int x = i >> 1 ^ -(i & 1);
    float gap_x = max(max(x - t.x, t.x - x - 1.0), 0.0);
    if (gap_x * gap_x >= nearest) continue;
    for (int j = 0; j < (point.w > 1.0 ? 5 : 1); j++) {
        int y = j >> 1 ^ -(j & 1);
        vec2 gap_y = vec2(gap_x, max(max(y - t.y, t.y - y - 1.0), 0.0));
        if (dot(gap_y, gap_y) >= nearest) continue;
        for (int k = 0; k < (point.w > 2.0 ? 5 : 1); k++) {
            int z = k >> 1 ^ -(k & 1);
            vec3 gap = vec3(gap_y, max(max(z - t.z, t.z - z - 1.0), 0.0));
            if (dot(gap, gap) >= nearest) continue;
            uint key = ww_noise_mix(ww_noise_key(home, ivec3(x, y, z)));
            vec3 spot = ww_noise_spots(uvec4(key) >> uvec4(0, 10, 20, 0)).xyz;
            vec3 way = (vec3(x, y, z) - t + spot) * axes;
            if (dot(way, way) < nearest) {
                nearest = dot(way, way);
                found = key;
            }
        }
    }
}
distance = sqrt(nearest);
shade = ww_noise_shares(uvec4(ww_noise_mix(found))).x;
"""

PERLIN = GlslBody(_ONE_LAYER.replace("IS_SLOPED", "true"), uses=[_HASH, _LATTICE])
VALUE = GlslBody(_ONE_LAYER.replace("IS_SLOPED", "false"), uses=[_HASH, _LATTICE])
FRACTAL = GlslBody(_FRACTAL, uses=[_HASH, _LATTICE])
CELLULAR = GlslBody(_CELLULAR, uses=[_HASH])
