// A terrain's normal and layers. Both go by the position alone, so any triangles shade alike.
uniform mat4 ww_land_from_world;
uniform vec4 ww_land_to_map;             // a scale and a shift, from X and Z
uniform sampler2DArray ww_land_maps;     // the normal and openness; then four layers' shares in each
uniform sampler2DArray ww_land_images;   // noise; the plain slice; colours, as square roots, and normal maps
uniform int ww_land_count;
uniform vec4 ww_land_tints[8];           // with the roughness
uniform vec4 ww_land_uses[8];            // the slices of its two images, tiles a metre, and its bump
uniform vec4 ww_land_looks[8];           // its variation, and its image's mean brightness

vec3 ww_land_at, ww_land_dx, ww_land_dy, ww_land_up;
float ww_land_open, ww_land_patch;

vec3 ww_land_in_world(vec3 normal) {
    return normalize(normal * mat3(ww_land_from_world));
}

vec4 ww_land_map(float slice) {
    return texture(ww_land_maps, vec3(ww_land_at.xz * ww_land_to_map.xy + ww_land_to_map.zw, slice));
}

void ww_made_shape(inout Surface s) {
    ww_land_at = (ww_land_from_world * vec4(s.position, 1.0)).xyz;
    vec4 shape = ww_land_map(0.0);
    ww_land_up = normalize(shape.xyz * (255.0 / 127.0) - 1.0);
    ww_land_open = shape.a;
    s.normal = s.mesh_normal = ww_land_in_world(ww_land_up);
    s.uv = ww_land_at.xz * ww_land_to_map.xy + ww_land_to_map.zw;
}

// One layer, seen along one axis. Noise parts the ground into patches, and each shifts and turns
// the images in its own way, so that no repeat shows.
void ww_land_project(vec4 use, vec3 right, vec3 down, float weight, inout vec3 color, inout vec3 bend) {
    float second = smoothstep(0.35, 0.65, fract(ww_land_patch));
    for (int n = second < 1.0 ? 0 : 1; n < (second > 0.0 ? 2 : 1); n++) {
        float number = floor(ww_land_patch) + float(n), share = weight * (n == 0 ? 1.0 - second : second);
        float turn = down.y == 0.0 ? number * 2.4 : 0.0;  // a cliff's strata stay level, and join
        vec3 u = right * cos(turn) + down * sin(turn), v = down * cos(turn) - right * sin(turn);
        mat2x3 axes = mat2x3(u, v) * use.z;
        vec2 uv = ww_land_at * axes + vec2(number * 0.618, turn);
        vec2 dx = ww_land_dx * axes, dy = ww_land_dy * axes;
        vec3 root = textureGrad(ww_land_images, vec3(uv, use.x), dx, dy).rgb;
        vec2 tilt = root.xy;
        if (use.x == 1.0) root = root.bbb;  // the plain slice, which has its own normals
#ifdef WW_LAND_IMAGES
        if (use.x != use.y) tilt = textureGrad(ww_land_images, vec3(uv, use.y), dx, dy).xy;
#endif
        color += root * root * share;
        bend += (u * (tilt.x - 0.5) - v * (tilt.y - 0.5)) * (2.0 * share * use.w);
    }
}

// A loop over set bits has no idle turns, which neighbouring pixels would have to wait for.
int ww_land_lowest(int bits) {
    return (floatBitsToInt(float(bits & -bits)) >> 23) - 127;
}

vec4 ww_land_weighed(vec4 each[8], vec4 first, vec4 last) {
    return mat4(each[0], each[1], each[2], each[3]) * first + mat4(each[4], each[5], each[6], each[7]) * last;
}

void ww_made_surface(inout Surface s) {
    // Less than the true step, since a filter with no anisotropy blurs ground that is seen aslant.
    ww_land_dx = dFdx(ww_land_at) * 0.6;
    ww_land_dy = dFdy(ww_land_at) * 0.6;
    vec2 spot = ww_land_at.xz + ww_land_at.y * vec2(0.6, -0.5);
    vec4 noise = texture(ww_land_images, vec3(spot / 173.0, 0.0)) - 0.5;
    vec3 wander = noise.y * vec3(3.2) + noise.z * vec3(2.2, 1.0, 0.0);
    vec4 first = ww_land_map(1.0), last = ww_land_count > 4 ? ww_land_map(2.0) : vec4(0.0);

#ifdef WW_LAND_SMOOTH
    // Plain colours: one more look-up in all, for the borders, where images take several a layer.
    vec4 rags = 9.0 * texture(ww_land_images, vec3(spot / 192.0, 0.0)).w * vec4(1, -1, 0.5, -0.5);
    rags = exp2(rags - 4.5 * vec4(1, -1, 0.5, -0.5));
    first = max(first - 0.06, 0.0);
    last = max(last - 0.06, 0.0);
    first *= first * rags;
    last *= last * rags;
    float sum = dot(first + last, vec4(1.0)) + 1e-12;
    vec4 tint = ww_land_weighed(ww_land_tints, first, last) / sum;
    vec4 look = ww_land_weighed(ww_land_looks, first, last) / sum;
    s.color *= min(tint.rgb * look.y * exp2(wander * look.x), 1.0);
    s.roughness *= tint.a;
#else
    vec3 sides = abs(ww_land_up) * vec3(1.0, 1.15, 1.0);
    sides = max(sides - 0.8 * max(sides.x, max(sides.y, sides.z)), 0.0);
    sides /= sides.x + sides.y + sides.z;

    vec3 colors = vec3(0.0), bends = vec3(0.0);
    float roughness = 0.0, total = 1e-12;
    int facing = int(dot(sign(sides), vec3(1, 2, 4)));
    vec4 shown = step(0.0601, first) + 16.0 * step(0.0601, last);
    for (int layers = int(dot(shown, vec4(1, 2, 4, 8))); layers > 0; layers &= layers - 1) {
        int n = ww_land_lowest(layers);
        float share = (n < 4 ? first[n & 3] : last[n & 3]) - 0.06;
        float scale = ww_land_uses[n].z / 48.0;  // which makes a patch about a tile wide
        vec3 own = vec3(spot * scale + float(n) * 0.31, 0.0);
        vec2 chance = textureGrad(ww_land_images, own, ww_land_dx.xz * scale, ww_land_dy.xz * scale).xw;
        ww_land_patch = chance.x * 7.0;
        vec3 color = vec3(0.0), bend = vec3(0.0);
        for (int axes = facing; axes > 0; axes &= axes - 1) {
            int axis = ww_land_lowest(axes);
            vec3 right = axis == 0 ? vec3(0, 0, 1) : vec3(1, 0, 0);
            vec3 down = axis == 1 ? vec3(0, 0, 1) : vec3(0, -1, 0);
            ww_land_project(ww_land_uses[n], right, down, sides[axis], color, bend);
        }
        // Where layers meet, the bright parts of each win, as stones stand out of sand.
        share *= clamp(dot(color, vec3(1.0 / 3.0)) / ww_land_looks[n].y, 0.3, 2.0);
        share *= share * exp2(9.0 * chance.y - 4.5);  // and noise makes the border ragged
        colors += color * ww_land_tints[n].rgb * exp2(wander * ww_land_looks[n].x) * share;
        bends += bend * share;
        roughness += ww_land_tints[n].a * share;
        total += share;
    }
    bends /= total;
    s.color *= min(colors / total, 1.0);
    s.normal = ww_land_in_world(ww_land_up + bends - ww_land_up * dot(bends, ww_land_up));
    s.roughness *= roughness / total;
#endif
    s.occlusion *= ww_land_open;
}
