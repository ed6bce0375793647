// The fog along one ray. air.py declares $LAYERS and $MEDIA. The layers come first, then volumes.
uniform vec4 $colors[$MEDIA];  // and density
uniform vec2 $optics[$MEDIA];  // glow and anisotropy
uniform bool $is_mixed;  // whether the layers differ in more than density
uniform vec3 $sunlight, $to_sun;
uniform vec4 $threshold;  // a plane, behind which the air is left out

vec3 $origin, $way;  // set by `$aim`, as are the spans
float $length;
vec3 $spans[$MEDIA];  // where the ray enters and leaves each medium, and the density there

// Takes the ray from the camera to a point, or through it and on for ever.
void $aim(vec3 point, bool is_endless) {
    $way = -direction_to_eye(point);
    float metres = max(dot(point - eye, $way), 0.0);
    float behind = -dot($threshold, vec4(point - $way * metres, 1.0));
    metres -= max(behind, 0.0) / max(dot($threshold.xyz, $way), 1e-9);
    $origin = point - $way * metres;
    $length = is_endless ? 1e6 : max(metres, 0.0);
    for (int i = 0; i < $LAYERS; i++) $spans[i] = vec3($layer_span(i, $length), $colors[i].a);
    for (int i = $LAYERS; i < $MEDIA; i++) {
        $spans[i] = $volume_span(i, $origin, $way, $length) * vec3(1.0, 1.0, $colors[i].a);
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
    return i < $LAYERS ? depth * $thinned(i, $origin.y + $way.y * ends) : depth;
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

// How far the mix of unlike layers can count as even. The less that shows, the less it matters.
float $even_stretch(float start, float clear) {
    float metres = 1e9, density = 1e-9;
    for (int i = 0; i < $LAYERS; i++) {
        metres = min(metres, $to_next_level(i, $origin.y + $way.y * start, $way.y));
        density += 2.0 * $depth_of(i, start, start + 0.5);
    }
    return min(metres, 0.5 * inversesqrt(clear) / density);
}

// Adds the rest of the ray, cut where it enters or leaves a medium, so near ones hide far ones.
void $finish(inout $Haze haze, float start) {
    if ($MEDIA == 1) {
        $extend(haze, start, $length);
        return;
    }
    const int spare = $LAYERS > 1 ? 8 * $LAYERS + 8 : 0;
    for (int cut = 0; cut <= 2 * $MEDIA + spare && start < $length; cut++) {
        float end = $length;
        if (cut < spare && $is_mixed && haze.clear > 4e-3) {
            end = min(end, start + $even_stretch(start, haze.clear));
        }
        for (int i = 0; i < $MEDIA; i++) {
            float next = $spans[i].x > start ? $spans[i].x : $spans[i].y;
            end = next > start ? min(end, next) : end;
        }
        $extend(haze, start, end);
        start = end;
    }
}

$Haze $haze() {
    $Haze haze = $Haze(vec3(0.0), 0.0, 1.0);
    $finish(haze, 0.0);
    return haze;
}
