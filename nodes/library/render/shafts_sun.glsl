// Marches the ray of air.glsl through the sun's shadows. air.py declares $SUN_SHADOWED.
uniform int $steps;
uniform float $distance;

// Each 4 by 4 pixels have every sixteenth once, so a blur of that size leaves no pattern.
float $stagger(ivec2 at) {
    int mixed = at.x ^ at.y;
    int rank = (mixed & 1) << 3 | (at.y & 1) << 2 | (mixed & 2) | (at.y & 2) >> 1;
    return (float(rank) + 0.5) / 16.0;
}

// The share of the ray's `sunlit` that shadows leave. Only the shadow is sampled, and the fog is
// still integrated, so air that is all lit or all dark has no noise, however few the steps.
float $sunny_share(float stagger) {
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
    float near = sqrt(first + 1.0), stride = (sqrt(last + 1.0) - near) / float($steps), dark = 0.0;
    int taken = 0;
    do {
        vec2 t = near + stride * vec2(taken, taken + 1);
        t = t * t - 1.0;
        float share = 1.0 - $sun_between($origin + $way * t.x, $origin + $way * t.y, stagger);
        dark += share * $extend(haze, t.x, t.y);
    } while (++taken < $steps);
    $finish(haze, last);
    return clamp(1.0 - dark / max(haze.sunlit, 1e-20), 0.0, 1.0);
}
