// The hook by which surfaces take their light from grids of probes, the smallest grid first.
// light_probes.py lays out the image: seven blocks side by side, each with its layers stacked.
uniform sampler2D $image;
uniform int $count;
uniform mat4 $spaces[4];  // from the world to a grid's axes, with its lowest corner at zero
uniform float $fades[4];  // how far outside its box it dies away
uniform vec4 $cells[4];  // the size of a cell, and the intensity
uniform vec4 $counts[4];  // of cells, and the first row in the image

struct $Light {
    // A white surface's light is a polynomial of its normal: in this form it is easy to turn.
    vec3 level;
    mat3 slopes;  // a column for each colour
    mat3 bends[3];
    float open;  // the share of directions in which the sky shows
    float weight;
};
$Light $found;
vec3 $found_at = vec3(1e30);

void $find(Surface s) {
    if ($found_at == s.position) return;
    $found_at = s.position;
    $found = $Light(vec3(0), mat3(0), mat3[3](mat3(0), mat3(0), mat3(0)), 0.0, 0.0);
    vec2 size = vec2(textureSize($image, 0));
    float total = 0.0;
    for (int i = 0; i < $count; i++) {
        vec3 cell = $cells[i].xyz, counts = $counts[i].xyz;
        vec3 at = ($spaces[i] * vec4(s.position, 1.0)).xyz;
        float outside = distance(at, clamp(at, vec3(0.0), cell * counts));
        float weight = (1.0 - smoothstep(0.0, $fades[i], outside)) * (1.0 - total);
        if (weight <= 0.0) continue;
        total += weight;
        mat3 rows = transpose(mat3($spaces[i]));
        mat3 back = mat3(normalize(rows[0]), normalize(rows[1]), normalize(rows[2]));
        // It looks a little in front of the surface, away from the probes behind a wall.
        at = clamp(at / cell + 0.5 * s.mesh_normal * back, vec3(0.5), counts - 0.5);
        float layer = floor(at.y - 0.5), up = at.y - 0.5 - layer;
        vec2 below = vec2(at.x, $counts[i].w + at.z + layer * counts.z) / size;
        vec2 above = below + vec2(0.0, min(1.0, counts.y - 1.0 - layer) * counts.z / size.y);
        vec4 t[7];
        for (int block = 0; block < 7; block++) {
            vec2 along = vec2(float(block) / 7.0, 0.0);
            vec4 low = textureLod($image, below + along, 0.0);
            t[block] = mix(low, textureLod($image, above + along, 0.0), up);
        }
        // The terms are times 1, y, z, x, xy, yz, 3zz - 1, xz and xx - yy.
        float share = weight * $cells[i].w;
        $found.level += share * t[0].rgb;
        for (int c = 0; c < 3; c++) {
            float zz = t[6][c], xx = t[3 + c].a;
            mat3 bend = mat3(xx - zz, t[4][c], t[c].a, 0.0, -xx - zz, t[5][c], 0.0, 0.0, 2.0 * zz);
            $found.slopes[c] += share * (back * vec3(t[3][c], t[1][c], t[2][c]));
            $found.bends[c] += share * (back * bend * transpose(back));
        }
        $found.open += weight * t[6].a;
    }
    $found.open /= max(total, 1e-9);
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
    vec3 light = $found.level + d * $found.slopes;
    for (int c = 0; c < 3; c++) light[c] += dot(d, $found.bends[c] * d);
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
