// The hook by which surfaces take their light from grids of probes, the smallest grid first.
// light_probes.py lays out the image: seven blocks side by side, each with its layers stacked.
uniform sampler2D $image;
uniform int $count;
uniform vec4 $lows[4];  // a box's lowest corner, and how far outside the box it fades
uniform vec4 $cells[4];  // the size of a cell, and the intensity
uniform vec4 $counts[4];  // of cells, and the first row in the image

struct $Light {
    vec3 terms[9];  // times 1, y, z, x, xy, yz, 3zz - 1, xz and xx - yy: a white surface's light
    float open;  // the share of directions in which the sky shows
    float weight;
};
$Light $found;
vec3 $found_at = vec3(1e30);

void $find(Surface s) {
    if ($found_at == s.position) return;
    $found_at = s.position;
    vec4 sums[7] = vec4[7](vec4(0), vec4(0), vec4(0), vec4(0), vec4(0), vec4(0), vec4(0));
    vec2 size = vec2(textureSize($image, 0));
    float total = 0.0;
    for (int i = 0; i < $count; i++) {
        vec3 cell = $cells[i].xyz, counts = $counts[i].xyz, at = s.position - $lows[i].xyz;
        float outside = distance(at, clamp(at, vec3(0.0), cell * counts));
        float weight = (1.0 - smoothstep(0.0, $lows[i].w, outside)) * (1.0 - total);
        if (weight <= 0.0) continue;
        total += weight;
        // It looks a little in front of the surface, away from the probes behind a wall.
        at = clamp(at / cell + 0.5 * s.mesh_normal, vec3(0.5), counts - 0.5);
        float layer = floor(at.y - 0.5), up = at.y - 0.5 - layer;
        vec2 below = vec2(at.x, $counts[i].w + at.z + layer * counts.z) / size;
        vec2 above = below + vec2(0.0, min(1.0, counts.y - 1.0 - layer) * counts.z / size.y);
        for (int block = 0; block < 7; block++) {
            vec2 along = vec2(float(block) / 7.0, 0.0);
            vec4 low = textureLod($image, below + along, 0.0);
            vec4 both = mix(low, textureLod($image, above + along, 0.0), up) * weight;
            sums[block] += both * vec4(vec3($cells[i].w), block < 6 ? $cells[i].w : 1.0);
        }
    }
    for (int block = 0; block < 7; block++) $found.terms[block] = sums[block].rgb;
    $found.terms[7] = vec3(sums[0].a, sums[1].a, sums[2].a);
    $found.terms[8] = vec3(sums[3].a, sums[4].a, sums[5].a);
    $found.open = sums[6].a / max(total, 1e-9);
    $found.weight = total;
}

bool $has_own() {
#ifdef WW_BAKED_LIGHT
    return ww_baked.a != 0.0;
#else
    return false;
#endif
}

vec3 $towards(vec3 d) {
    vec3[9] t = $found.terms;
    vec3 light = t[0] + t[1] * d.y + t[2] * d.z + t[3] * d.x + t[4] * d.x * d.y + t[5] * d.y * d.z;
    light += t[6] * (3.0 * d.z * d.z - 1.0) + t[7] * d.x * d.z + t[8] * (d.x * d.x - d.y * d.y);
    return max(light, 0.0);
}

vec3 $scattered(Surface s, vec3 light) {
    if ($has_own()) return light;
    $find(s);
    return $towards(s.normal) + light * (1.0 - $found.weight);
}

// Indoors the sky must not show in what shines.
vec3 $mirrored(Surface s, vec3 direction, vec3 light) {
    if ($has_own()) return light;
    $find(s);
    vec3 blurred = $towards(normalize(direction)) + light * (1.0 - $found.weight);
    float sharp = smoothstep(0.1, 0.45, $found.open) * (1.0 - s.roughness * s.roughness);
    return mix(blurred, light, sharp);
}
