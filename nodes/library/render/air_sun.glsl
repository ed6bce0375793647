// Marches the ray of air.glsl through the sun's cascades, as shadows.py lays them out.
uniform sampler2DShadow $atlas;
uniform mat4 $cascades[$CASCADES];
uniform vec4 $tiles[$CASCADES];  // each one's middle and half its size, in the atlas
uniform int $cascade_count, $steps;
uniform float $distance;

// Each 4 by 4 pixels have every sixteenth once, so a blur of that size leaves no pattern.
float $stagger(ivec2 at) {
    int mixed = at.x ^ at.y;
    int rank = (mixed & 1) << 3 | (at.y & 1) << 2 | (mixed & 2) | (at.y & 2) >> 1;
    return (float(rank) + 0.5) / 16.0;
}

float $sun_reaches(vec3 point) {
    vec3 at = vec3(-1.0);
    for (int i = $CASCADES - 1; i >= 0; i--) {
        vec3 clip = ($cascades[i] * vec4(point, 1.0)).xyz;
        if (i < $cascade_count && max(abs(clip.x), abs(clip.y)) < 0.98) {
            at = vec3($tiles[i].xy + clip.xy * $tiles[i].zw, min(0.5 + 0.5 * clip.z, 1.0));
        }
    }
    return at.x < 0.0 ? 1.0 : textureLod($atlas, at, 0.0);
}

// The share of the ray's `sunlit` that shadows leave. Only the shadow is sampled, and the fog is
// still integrated, so air that is all lit or all dark has no noise, however few the steps.
float $sunny_share(float stagger, int steps) {
    if (!$SUN_SHADOWED) return 1.0;
    float first = $length, last = 0.0;
    for (int i = 0; i < $MEDIA; i++) {
        if ($spans[i].y > $spans[i].x && $spans[i].z * $optics[i].x > 0.0) {
            first = min(first, $spans[i].x);
            last = max(last, $spans[i].y);
        }
    }
    last = min(last, $distance);
    if (last <= first) return 1.0;
    $Haze haze = $Haze(vec3(0.0), 0.0, 1.0);
    $extend(haze, 0.0, first);
    // Steps grow with distance, as the shadows' texels do.
    float near = sqrt(first + 1.0), stride = (sqrt(last + 1.0) - near) / float(steps), dark = 0.0;
    int taken = 0;
    do {
        vec3 t = near + stride * (float(taken) + vec3(0.0, stagger, 1.0));
        t = t * t - 1.0;
        dark += $extend(haze, t.x, t.z) * (1.0 - $sun_reaches($origin + $way * t.y));
    } while (++taken < steps);
    $extend(haze, last, $length);
    return clamp(1.0 - dark / max(haze.sunlit, 1e-20), 0.0, 1.0);
}
