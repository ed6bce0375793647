// How much of a fog volume lies along a ray.
uniform mat4 $volumes[$MEDIA];  // from the world to a shape that spans -1 to 1
uniform vec2 $edges[$MEDIA];  // its softness, and whether it is round

// Where a line enters and leaves a shape. If it misses, the second is no later than the first.
vec2 $chord(vec3 from, vec3 way, float radius, bool is_round) {
    if (is_round) {
        float square = dot(way, way), middle = -dot(from, way) / square;
        vec3 nearest = from + middle * way;
        float reach = sqrt(max(radius * radius - dot(nearest, nearest), 0.0) / square);
        return vec2(middle - reach, middle + reach);
    }
    vec3 pace = 1.0 / mix(way, vec3(1e-12), lessThan(abs(way), vec3(1e-12)));
    vec3 enters = -from * pace - radius * abs(pace), leaves = -from * pace + radius * abs(pace);
    return vec2(max(enters.x, max(enters.y, enters.z)), min(leaves.x, min(leaves.y, leaves.z)));
}

// The integral of a volume's fading edge along a stretch, by Gauss and Legendre's four points.
float $faded(vec3 from, vec3 way, float start, float end, float softness, bool is_round) {
    vec4 t = mix(vec4(start), vec4(end), vec4(0.0694318, 0.3300095, 0.6699905, 0.9305682));
    vec4 x = abs(from.x + way.x * t), y = abs(from.y + way.y * t), z = abs(from.z + way.z * t);
    x = is_round ? sqrt(x * x + y * y + z * z) : x;
    vec4 shares = smoothstep(0.0, softness, 1.0 - x);
    vec4 others = smoothstep(0.0, softness, 1.0 - y) * smoothstep(0.0, softness, 1.0 - z);
    shares *= is_round ? vec4(1.0) : others;
    return (end - start) * dot(shares, vec4(0.1739274, 0.3260726, 0.3260726, 0.1739274));
}

// Where a ray enters and leaves a volume, and the mean share of its density between.
vec3 $volume_span(int i, vec3 origin, vec3 heading, float most) {
    vec3 from = ($volumes[i] * vec4(origin, 1.0)).xyz, way = mat3($volumes[i]) * heading;
    float softness = $edges[i].x;
    bool is_round = $edges[i].y > 0.0;
    vec2 whole = clamp($chord(from, way, 1.0, is_round), 0.0, most);
    if (whole.y <= whole.x) return vec3(0.0);
    vec2 core = $chord(from, way, 1.0 - softness, is_round);
    if (core.y < core.x) {
        // It passes the core by. The two edges meet where it is deepest, or as near as will do.
        float deepest = -dot(from, way) / dot(way, way);
        core = vec2(clamp(deepest, core.y, core.x));
    }
    core = clamp(core, whole.x, whole.y);
    float metres = core.y - core.x + $faded(from, way, whole.x, core.x, softness, is_round)
        + $faded(from, way, core.y, whole.y, softness, is_round);
    return vec3(whole, metres / (whole.y - whole.x));
}
