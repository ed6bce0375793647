// A lighting hook that takes away each light where shadow_mask.py has marked it as blocked.
uniform sampler2D $mask;  // four bits of rgb for each light, and the depth in alpha
uniform mat4 $to_clip, $to_world;
uniform int $count;
uniform ivec4 $lights[MAX_LIGHTS];  // its bits, and its index

ivec3 $marks[9], $all_marks;
float $weights[9];

vec3 $point(vec2 texel, float depth) {
    vec4 point = $to_world * vec4(2.0 * vec3(texel / vec2(textureSize($mask, 0)), depth) - 1.0, 1.0);
    return point.xyz / point.w;
}

// Of the nearest texels, those count that lie on this surface. That smooths a shadow's edge, and
// where several surfaces share a pixel, each has its own shadow.
Surface $surface(Surface s) {
    ivec2 size = textureSize($mask, 0);
    vec4 clip = $to_clip * vec4(s.position, 1.0);
    vec3 here = (0.5 + 0.5 * clip.xyz / clip.w) * vec3(size, 1.0);
    float width = max(distance($point(here.xy + 0.7, here.z), s.position), 1e-9);
    float total = 1e-5;  // a surface that the mask lacks, such as glass, is lit
    $all_marks = ivec3(0);
    for (int i = 0; i < 9; i++) {
        ivec2 at = clamp(ivec2(here.xy) + ivec2(i % 3, i / 3) - 1, ivec2(0), size - 1);
        vec4 texel = texelFetch($mask, at, 0);
        vec2 middle = vec2(at) + 0.5, tent = max(1.5 - abs(middle - here.xy), 0.0);
        float gap = dot($point(middle, texel.a) - s.position, s.mesh_normal) / width;
        float likeness = texel.a < 1.0 ? 1.0 / (1.0 + gap * gap) : 0.0;
        total += $weights[i] = tent.x * tent.y * likeness * likeness;
        $all_marks |= $marks[i] = ivec3(texel.rgb);
    }
    for (int i = 0; i < 9; i++) $weights[i] /= total;
    return s;
}

vec3 $direct(Surface s, int index, vec3 light) {
    if ($all_marks == ivec3(0)) return light;
    ivec3 bits = ivec3(0);
    for (int i = 0; i < $count; i++) bits = $lights[i].w == index ? $lights[i].xyz : bits;
    float blocked = 0.0;
    for (int i = 0; i < 9; i++) blocked += ($marks[i] & bits) == ivec3(0) ? 0.0 : $weights[i];
    return light * max(1.0 - 1.001 * blocked, 0.0);
}
