// The light that the ray of air.glsl gathers from spot and point lights, where they reach it.

// The part of a stretch of the ray that is in a spot's cone, so that no step is spent outside.
vec2 $in_cone(Light lamp, vec2 ends) {
    vec3 from = $origin + $way * ends.x - lamp.position;
    float along = dot($way, lamp.direction), ahead = dot(from, lamp.direction);
    float edge = lamp.cos_edge * lamp.cos_edge, a = along * along - edge;
    a = abs(a) < 1e-6 ? 1e-6 : a;
    float b = along * ahead - edge * dot($way, from), c = ahead * ahead - edge * dot(from, from);
    float square = b * b - a * c;
    if (square < 0.0 && a < 0.0) return vec2(0.0);
    vec2 roots = ends.x - b / a + vec2(-1.0, 1.0) * sqrt(max(square, 0.0)) / abs(a);
    // A ray that is steeper than the cone's side stays in it at one end.
    if (a > 0.0) roots = along > 0.0 ? vec2(roots.y, ends.y) : vec2(ends.x, roots.x);
    return vec2(max(ends.x, roots.x), min(ends.y, roots.y));
}

// The share of a lamp's light that a metre of the ray sends to the eye.
float $scattered_at(float t, float cosine) {
    float depth = 0.0, share = 0.0;
    for (int i = 0; i < $MEDIA; i++) {
        depth += $depth_of(i, 0.0, t);
        share += $depth_of(i, t - 0.03, t) / 0.03 * $optics[i].x * $phase(cosine, $optics[i].y);
    }
    return share * exp(-depth);
}

// Steps of equal angle, as the lamp sees them, cancel its fall with the square of the distance.
vec3 $beam(int number, float stagger) {
    Light lamp = $mapped_lamp(number);
    float closest = dot(lamp.position - $origin, $way);
    float gap = max(distance($origin + $way * closest, lamp.position), 0.05);
    float reach = sqrt(max(lamp.range * lamp.range - gap * gap, 0.0));
    vec2 ends = clamp(closest + vec2(-reach, reach), 0.0, $length);
    if (lamp.kind == SPOT) ends = $in_cone(lamp, ends);
    if (ends.y <= ends.x) return vec3(0.0);
    vec2 angles = atan((ends - closest) / gap);
    int steps = max($steps / 2, 1), taken = 0;
    float stride = (angles.y - angles.x) / float(steps);
    vec3 sum = vec3(0.0);
    do {
        float t = closest + gap * tan(angles.x + stride * (float(taken) + stagger));
        vec3 point = $origin + $way * t, ray = point - lamp.position;
        vec3 light = $lamplight_at(number, point) * dot(ray, ray);
        sum += light * $scattered_at(t, -dot(ray, $way) / max(length(ray), 1e-6));
    } while (++taken < steps);
    return sum * stride / gap;
}

vec3 $lamps(float stagger) {
    vec3 light = vec3(0.0);
    for (int i = 0; i < $mapped_lamp_count(); i++) light += $beam(i, stagger);
    return light;
}
