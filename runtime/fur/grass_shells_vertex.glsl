// Shells are the undergrowth: sheets over the ground, each a slice through the same strands.
out vec4 ww_grass_low;    // the colour at the ground, and how open that is to the sky
out vec4 ww_grass_rise;   // what it gains up to the top, and the gap to the next shell
out vec4 ww_grass_slice;  // the place among the strands, the height, and how much of it shows
out float ww_grass_inside;

const float UNDERGROWTH = 0.6;  // of the grass's height

void ww_made_world(inout vec3 position, inout vec3 normal, mat3x4 object, float time) {
    vec2 place = (ww_grass_tile() + ww_in_position.xz) * ww_grass_repeat.y;
    GrassRoot root = ww_grass_root(place);
    float up = ww_in_position.y, cover = textureLod(ww_grass_cover, root.uv, 0.0).r;
    float far = distance(eye, root.at), shells = ww_grass_shells(far, dot(eye - root.at, root.up) / far);
    float lushness = ww_grass_lushness(textureLod(ww_land_images, vec3(place / 131.0, 0.0), 0.0).w, 0.5);
    float height = ww_grass_size.x * UNDERGROWTH * (1.0 + 0.7 * lushness);
    vec3 wind = ww_wind_at(root.at * 2.5, time * 2.0) * ww_grass_color.w * 0.075;
    position = root.at + normalize(vec3(0.0, 1.0, 0.0) + wind * up) * (up * height);
    normal = root.up;

    vec3 slope, shade = ww_grass_shade(root.at, root.up, cover, time, slope);
    root.color *= ww_grass_mottle(lushness);
    ww_grass_low = vec4(root.color * shade, root.open);
    ww_grass_rise = vec4(root.color * slope * UNDERGROWTH, 1.0 / max(shells, 1.0));
    ww_grass_slice = vec4(place * ww_grass_repeat.x, up, shells - ww_in_uv0.y);
    ww_grass_inside = root.inside;
    ww_vertex_uv0 = root.uv;
}
