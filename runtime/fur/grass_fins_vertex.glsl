// A fin stands across the line of sight, and is cut to a blade's outline, so it wastes no pixel.
uniform vec4 ww_grass_petals;  // with the share of blades that flower
out vec4 ww_grass_lit;         // the colour, and how open it is to the sky

vec4 ww_grass_chances(vec2 tile, float rank) {
    uvec4 bits = uvec4(ivec4(tile, rank, 1)) * 1664525u + 1013904223u;
    for (int n = 0; n < 2; n++) {
        bits += bits.yzxy * bits.wxyz;
        bits.x += bits.z * bits.w;
        bits ^= bits >> 16u;
    }
    return vec4(bits >> 8u) / 16777216.0;
}

void ww_made_world(inout vec3 position, inout vec3 normal, mat3x4 object, float time) {
    vec2 tile = ww_grass_tile();
    float up = ww_in_position.y, rank = ww_in_uv0.y;
    vec2 place = (tile + fract(ww_in_position.xz + ww_grass_chances(tile, -1.0).xy)) * ww_grass_repeat.y;
    GrassRoot root = ww_grass_root(place);
    vec4 chance = ww_grass_chances(tile, rank), more = fract(chance * 97.0);
    float cover = textureLod(ww_grass_cover, root.uv, 0.0).r * step(0.0, root.inside);
    float lushness = ww_grass_lushness(
        textureLod(ww_land_images, vec3(place / 131.0, 0.0), 0.0).w,
        textureLod(ww_land_images, vec3(place.yx / 23.0, 0.0), 0.0).w
    );

    // A blade that is thinned out sinks as the eye draws away, so none pops.
    float far = distance(eye, root.at), kept = ww_grass_kept(far);
    float grown = clamp((1.25 - rank / (ww_grass_lift.z * kept)) * 2.5, 0.0, 1.0);
    grown *= ww_grass_standing(far) * smoothstep(0.0, 0.1, cover * 1.1 - more.x);
    bool flowers = more.y < ww_grass_petals.w;
    float tall = flowers ? 1.15 + 0.3 * chance.x : 0.6 + 0.75 * chance.x * chance.x;
    float height = ww_grass_size.x * tall * (1.0 + 0.7 * lushness) * (0.5 + 0.5 * cover) * grown;

    vec3 wind = ww_wind_at(root.at * 2.5, time * 2.0) * ww_grass_color.w;
#ifndef ww_wind_at
    wind *= 0.075 + 0.025 * sin(time * (4.0 + 3.0 * more.z) + 6.28 * chance.w);
#endif
    vec2 way = vec2(cos(6.283 * chance.y), sin(6.283 * chance.y));
    vec2 lean = way * (flowers ? 0.2 : 0.15 + 0.9 * chance.z * chance.z) + wind.xz;
    float along = up;
    if (flowers) {  // a head, on a stalk that is drawn up into it before the fin loses its joints
        along = up > 0.0 ? 1.0 - (1.0 - up) * 0.12 : 0.9 * (1.0 - smoothstep(0.4, 0.9, kept));
    }
    vec3 spine = normalize(vec3(lean.x * along, 1.0, lean.y * along)) * along * height;

    vec3 view = normalize(eye - root.at), across = cross(vec3(lean.x, 1.2, lean.y), view);
    across = normalize(normalize(across + 1e-5) + 0.45 * vec3(way.y, 0.0, -way.x));
    float outline = flowers ? (up > 0.5 ? 2.6 : 0.3) : 1.0 - 0.9 * up * up;
    float width = ww_grass_size.y * inversesqrt(kept) * min(grown * 3.0, 1.0);
    if (flowers) width = min(width, 1.6 * ww_grass_size.y);
    position = root.at + spine + across * (0.5 * width * outline * ww_in_uv0.x);
    position.y -= along == 0.0 ? 0.1 * height : 0.0;

    float near = sqrt(kept) * ww_grass_standing(far);
    normal = normalize(root.up + vec3(way.x, 0.0, way.y) * (0.3 * near));
    vec3 slope, shade = ww_grass_shade(root.at, root.up, cover, time, slope);
    vec3 own = 1.0 + (more.w - 0.5) * (0.08 + 0.75 * near) * vec3(1.3, 0.8, 0.7);
    vec3 color = root.color * (shade + slope * along * min(tall, 1.1)) * own * ww_grass_mottle(lushness);
    if (flowers && along > 0.85 && abs(up - 0.4) > 0.1) {
        color = mix(color, ww_grass_petals.rgb * (0.6 + 0.3 * up), ww_grass_standing(far * 1.5));
    }
    ww_grass_lit = vec4(color, root.open);
}
