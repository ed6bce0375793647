// The terrain at a vertex of the grass. Its names are those of terrain/surface.glsl.
uniform mat4 ww_land_from_world;
uniform vec4 ww_land_to_map;
uniform sampler2DArray ww_land_maps, ww_land_images;
uniform int ww_land_count;
uniform vec4 ww_land_tints[8], ww_land_uses[8], ww_land_looks[8];
uniform sampler2D ww_grass_heights;
uniform vec3 ww_grass_lift;    // a scale and a shift for those, and how many fins a tile has
uniform vec2 ww_grass_repeat;  // the strands' repeats in a metre, and a tile's side

struct GrassRoot {
    vec3 at, up, color;  // the mean colour of the ground there
    vec2 uv;
    float open, inside;
};

vec2 ww_grass_tile() {
    return ww_value(0).xy + ww_value(0).z * floor(eye.xz / ww_grass_repeat.y);
}

GrassRoot ww_grass_root(vec2 place) {
    GrassRoot root;
    vec3 local = (ww_land_from_world * vec4(place.x, 0.0, place.y, 1.0)).xyz;
    root.uv = local.xz * ww_land_to_map.xy + ww_land_to_map.zw;
    vec2 room = 0.5 - abs(root.uv - 0.5) - 0.5 / vec2(textureSize(ww_grass_heights, 0));
    root.inside = min(room.x, room.y);
    local.y = textureLod(ww_grass_heights, root.uv, 0.0).r;
    root.at = vec3(place.x, local.y * ww_grass_lift.x + ww_grass_lift.y, place.y);
    vec4 shape = textureLod(ww_land_maps, vec3(root.uv, 0.0), 0.0);
    root.up = normalize((shape.xyz * (255.0 / 127.0) - 1.0) * mat3(ww_land_from_world));
    root.open = shape.a;

    vec2 spot = local.xz + local.y * vec2(0.6, -0.5);
    vec4 noise = textureLod(ww_land_images, vec3(spot / 173.0, 0.0), 0.0) - 0.5;
    vec3 wander = noise.y * vec3(3.2) + noise.z * vec3(2.2, 1.0, 0.0);
    vec4 first = textureLod(ww_land_maps, vec3(root.uv, 1.0), 0.0);
    vec4 last = textureLod(ww_land_maps, vec3(root.uv, 2.0), 0.0);
    vec4 sum = vec4(0.0, 0.0, 0.0, 1e-9);
    for (int n = 0; n < ww_land_count; n++) {
        float share = (n < 4 ? first[n & 3] : last[n & 3]) - 0.06;
        if (share <= 0.0) continue;
        vec3 mean = textureLod(ww_land_images, vec3(0.5, 0.5, ww_land_uses[n].x), 12.0).rgb;
        if (ww_land_uses[n].x == 1.0) mean = mean.bbb;  // the plain slice
        vec3 color = mean * mean * ww_land_tints[n].rgb * exp2(wander * ww_land_looks[n].x);
        sum += vec4(color, 1.0) * share * share;
    }
    root.color = sum.rgb / sum.a;
    return root;
}
