// The fog along one ray. air.py declares $LAYERS, $MEDIA and $SUN_SHADOWED. Layers come first.
uniform vec4 $colors[$MEDIA];  // and density
uniform vec4 $optics[$MEDIA];  // glow, anisotropy, and a volume's softness and whether it is round
uniform vec4 $layers[$MEDIA];  // height, 1 / falloff, start, end
uniform mat4 $volumes[$MEDIA];  // from the world to a shape that spans -1 to 1
uniform vec3 $sunlight, $to_sun;
uniform vec4 $threshold;  // a plane, behind which the air is left out

vec3 $origin, $way;  // set by `$aim`, as are the spans
float $length;
vec3 $spans[$MEDIA];  // where the ray enters and leaves each medium, and the density there

// The mean of exp(-max(h, 0)) between two heights. No term can overflow or lose its digits.
float $thinned(float a, float b) {
    float low = min(a, b), high = max(a, b), rise = max(high, 0.0) - max(low, 0.0);
    float below = high <= 0.0 ? 1.0 : max(-low, 0.0) / max(high - low, 1e-20);
    float mean = rise < 0.02 ? 1.0 - rise * (0.5 - rise / 6.0) : (1.0 - exp(-rise)) / rise;
    return below + (1.0 - below) * exp(-max(low, 0.0)) * mean;
}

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

vec3 $volume_span(mat4 inward, float density, float softness, bool is_round) {
    vec3 from = (inward * vec4($origin, 1.0)).xyz, way = mat3(inward) * $way;
    vec2 whole = clamp($chord(from, way, 1.0, is_round), 0.0, $length);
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
    return vec3(whole, density * metres / (whole.y - whole.x));
}

// Takes the ray from the camera to a point, or through it and on for ever.
void $aim(vec3 point, bool is_endless) {
    $way = -direction_to_eye(point);
    float metres = max(dot(point - eye, $way), 0.0);
    float behind = -dot($threshold, vec4(point - $way * metres, 1.0));
    metres -= max(behind, 0.0) / max(dot($threshold.xyz, $way), 1e-9);
    $origin = point - $way * metres;
    $length = is_endless ? 1e6 : max(metres, 0.0);
    for (int i = 0; i < $LAYERS; i++) $spans[i] = vec3(min($layers[i].zw, $length), $colors[i].a);
    for (int i = $LAYERS; i < $MEDIA; i++) {
        $spans[i] = $volume_span($volumes[i], $colors[i].a, $optics[i].z, $optics[i].w > 0.0);
    }
}

// Henyey and Greenstein's phase function, times pi, since a white surface gives back 1 / pi.
float $phase(float cosine, float g) {
    float square = 1.0 + g * g - 2.0 * g * cosine;
    return 0.25 * (1.0 - g * g) * inversesqrt(square) / square;
}

// The optical depth of one medium between two distances along the ray.
float $depth_of(int i, float start, float end) {
    vec2 ends = clamp(vec2(start, end), $spans[i].x, $spans[i].y);
    float depth = $spans[i].z * (ends.y - ends.x);
    if (i >= $LAYERS) return depth;
    vec2 heights = ($origin.y - $layers[i].x + $way.y * ends) * $layers[i].y;
    return depth * $thinned(heights.x, heights.y);
}

// What a stretch of the ray, or several, do to the light.
struct $Haze {
    vec3 color;  // that they add of their own
    float sunlit;  // the share of the sun's light that they would add, with no shadow
    float clear;  // the share of what is behind that gets through
};

// Adds the next stretch, behind those so far, and gives its part of `sunlit`.
float $extend(inout $Haze haze, float start, float end) {
    vec4 sum = vec4(0.0);
    float depth = 0.0, cosine = dot($way, $to_sun);
    for (int i = 0; i < $MEDIA; i++) {
        float own = $depth_of(i, start, end);
        sum += own * vec4($colors[i].rgb, $optics[i].x * $phase(cosine, $optics[i].y));
        depth += own;
    }
    float left = exp(-depth);
    sum *= haze.clear * (depth < 1e-3 ? 1.0 - 0.5 * depth : (1.0 - left) / depth);
    haze = $Haze(haze.color + sum.rgb, haze.sunlit + sum.a, haze.clear * left);
    return sum.a;
}

// The whole ray, cut wherever it enters or leaves a medium, so that near ones hide far ones.
$Haze $haze() {
    $Haze haze = $Haze(vec3(0.0), 0.0, 1.0);
    if ($MEDIA == 1) {
        $extend(haze, 0.0, $length);
        return haze;
    }
    float start = 0.0;
    for (int cut = 0; cut <= 2 * $MEDIA && start < $length; cut++) {
        float end = $length;
        for (int i = 0; i < $MEDIA; i++) {
            float next = $spans[i].x > start ? $spans[i].x : $spans[i].y;
            end = next > start ? min(end, next) : end;
        }
        $extend(haze, start, end);
        start = end;
    }
    return haze;
}
