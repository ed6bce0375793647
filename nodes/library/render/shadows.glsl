// Reads the atlases that shadows.py lays out. Each function gives the share of light that arrives.

// An atlas's tiles are square, and run in rows from the bottom left.
float ww_filtered(sampler2DShadow atlas, float side, int tile, vec3 clip) {
    vec2 size = vec2(textureSize(atlas, 0));
    float row = floor((float(tile) + 0.5) * side / size.x);
    vec2 corner = vec2(float(tile) * side - row * size.x, row * side);
    vec3 at = clip * 0.5 + 0.5;
    vec2 texel = corner + clamp(at.xy * side, 1.0, side - 1.0);
    float sum = 0.0;
    for (int i = 0; i < 4; i++) {
        vec2 tap = texel + vec2(i & 1, i >> 1) - 0.5;
        sum += textureLod(atlas, vec3(tap / size, min(at.z, 1.0)), 0.0);
    }
    return sum / 4.0;
}

// Stepping off a surface by the filter's reach keeps it from shadowing itself. This is in texels.
vec3 ww_lift(Surface m, vec3 to_light) {
    return m.mesh_normal * (0.5 + 2.2 * length(cross(m.mesh_normal, to_light)));
}

#ifdef WW_SUN_SHADOW
uniform sampler2DShadow ww_sun_atlas;
uniform float ww_sun_side;
uniform int ww_sun_count;
uniform mat4 ww_sun_matrices[WW_CASCADES];

// The finest cascade that holds the point, which hands over to the next near its edge.
float ww_sun_shadow(Surface m) {
    vec3 off = ww_lift(m, lights[0].direction);
    vec4 fine = vec4(0.0), coarse = fine;  // the point in a cascade, and that cascade's weight
    ivec2 tiles = ivec2(0);
    for (int i = WW_CASCADES - 1; i >= 0; i--) {
        float texel = 2.0 / (ww_sun_side * length(transpose(ww_sun_matrices[i])[0].xyz));
        vec3 clip = (ww_sun_matrices[i] * vec4(m.position + off * texel, 1.0)).xyz;
        float weight = min((1.0 - max(abs(clip.x), abs(clip.y))) / WW_HANDOVER, 1.0);
        if (i < ww_sun_count && weight > 0.0) {
            coarse = fine;
            fine = vec4(clip, weight);
            tiles = ivec2(i, tiles.x);
        }
    }
#if WW_CASCADES > 1
    // A loop, since a software renderer would run an `if` for every pixel.
    float light = 1.0;
    int turn = int(fine.w < 1.0);
    do {
        vec4 at = turn == 1 ? coarse : fine;
        int tile = turn == 1 ? tiles.y : tiles.x;
        light = mix(light, ww_filtered(ww_sun_atlas, ww_sun_side, tile, at.xyz), at.w);
    } while (--turn >= 0);
    return light;
#else
    return mix(1.0, ww_filtered(ww_sun_atlas, ww_sun_side, tiles.x, fine.xyz), fine.w);
#endif
}
#endif

// `tiles` is the light's index, its first tile, and how many it has. `matrix` is that tile's.
float ww_lamp_shadow(Surface m, sampler2DShadow atlas, float side, ivec3 tiles, mat4 matrix) {
    vec3 lamp = lights[tiles.x].position, ray = m.position - lamp;
    float texel = 2.0 * length(ray) / (side * length(transpose(matrix)[0].xyz));
    ray += ww_lift(m, normalize(ray)) * texel;
    int face = 0;
    if (tiles.z == 6) {  // turn the face that the ray meets onto the first, which looks along -Z
        vec3 size = abs(ray);
        int axis = size.z >= max(size.x, size.y) ? 0 : size.x >= size.y ? 1 : 2;
        ray = axis == 0 ? ray : axis == 1 ? ray.yzx : ray.zxy;
        face = 2 * axis + int(ray.z > 0.0);
        ray.xz *= ray.z > 0.0 ? -1.0 : 1.0;
    }
    vec4 clip = matrix * vec4(lamp + ray, 1.0);
    return ww_filtered(atlas, side, tiles.y + face, clip.xyz / clip.w);
}
