// The hook by which lit surfaces see probes. probes.py lists them, the smallest first.
uniform sampler2D $atlas;
uniform int $count;
uniform mat4 $spaces[8];  // from the world to a probe's axes, in metres
uniform vec4 $extents[8];  // half of its size, and how far beyond that it fades
uniform vec4 $settings[8];  // is a box, corrects parallax, intensity, share of diffuse light

vec3 $level(int probe, int level, vec3 direction) {
    vec2 size = vec2(textureSize($atlas, 0));
    vec3 tile = ($tile(level) + vec3(0.0, probe, 0.0)) * size.x / 1.5;
    return textureLod($atlas, (tile.xy + $texel(direction, tile.z)) / size, 0.0).rgb;
}

// The nearest point of a probe's volume, in its axes, and the probe's weight.
vec4 $inside(int probe, vec3 position) {
    vec3 at = ($spaces[probe] * vec4(position, 1.0)).xyz, reach = $extents[probe].xyz;
    bool is_box = $settings[probe].x > 0.0;
    vec3 held = is_box ? clamp(at, -reach, reach) : at / max(length(at / reach), 1.0);
    return vec4(held, 1.0 - smoothstep(0.0, $extents[probe].w, distance(at, held)));
}

// The way from a probe to where a ray leaves its volume.
vec3 $corrected(int probe, vec3 at, vec3 direction) {
    mat3 turn = mat3($spaces[probe]);
    vec3 way = turn * direction, reach = $extents[probe].xyz, from = at / reach, step_ = way / reach;
    vec3 exits = (1.0 - from * sign(step_)) / max(abs(step_), 1e-9);
    float a = dot(step_, step_), b = dot(from, step_);
    float chord = (sqrt(max(b * b - a * (dot(from, from) - 1.0), 0.0)) - b) / a;
    return (at + way * ($settings[probe].x > 0.0 ? min(exits.x, min(exits.y, exits.z)) : chord)) * turn;
}

vec3 $mirrored(Surface s, vec3 direction, vec3 radiance) {
    int level = min(int(s.roughness * 5.0), 4);
    float share = s.roughness * 5.0 - float(level);
    share *= level == 0 ? share : 1.0;  // a lobe is as wide as the square of the roughness
    direction = normalize(direction);
    vec4 sum = vec4(0.0);
    for (int i = 0; i < $count; i++) {
        vec4 held = $inside(i, s.position);
        float weight = held.w * (1.0 - sum.a);
        if (weight <= 0.0) continue;
        // A wide lobe meets the walls in no one place.
        float exact = $settings[i].y * (1.0 - s.roughness * s.roughness);
        vec3 way = mix(direction, normalize($corrected(i, held.xyz, direction) + 1e-9), exact);
        vec3 light = mix($level(i, level, way), $level(i, level + 1, way), share);
        sum += vec4(light * $settings[i].z, 1.0) * weight;
    }
    return sum.rgb + radiance * (1.0 - sum.a);
}

vec3 $scattered(Surface s, vec3 radiance) {
    vec4 sum = vec4(0.0);
    for (int i = 0; i < $count; i++) {
        if ($settings[i].w <= 0.0) continue;
        float weight = $inside(i, s.position).w * $settings[i].w * (1.0 - sum.a);
        sum += vec4($level(i, 5, s.normal) * $settings[i].z, 1.0) * weight;
    }
    return sum.rgb + radiance * (1.0 - sum.a);
}
