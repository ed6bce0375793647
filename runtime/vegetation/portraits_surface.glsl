// Mixes a tree's portraits, and gives each pixel its depth in the crown. So a flat tree shades
// itself, and meets the ground and its neighbours, as its mesh does.
uniform mat4 ww_view_projection;
flat in vec4 ww_plant_weights;
flat in ivec4 ww_plant_cells;
in vec3 ww_plant_reads[4];
in vec4 ww_plant_ray;
vec3 ww_plant_shift;
#ifdef WW_MOTION
#define previous_position() (ww_vertex_previous + ww_plant_shift)
#endif

// Its colour and its shape, with the depth counted from the plane.
void ww_add_portrait(vec3 read, int cell, float weight, float level, inout mat2x4 sum) {
    if (max(abs(read.x), abs(read.y)) > 1.0) return;
    float edge = 1.0 - exp2(level) / 128.0;
    vec2 uv = (vec2(cell & 7, cell >> 3) + 0.5 + 0.5 * clamp(read.xy, -edge, edge)) / 5.0;
    vec4 color = textureLod(ww_sheet_color, uv, level);
    if (color.a <= 0.0) return;
    vec4 shape = textureLod(ww_sheet_shape, uv, level);
    shape.w -= 0.5 * color.a * read.z;
    sum += mat2x4(color, shape) * weight;
}

void ww_made_shape(inout Surface s) {
    vec2 texel = s.uv * 64.0;
    float level = ww_sheet_level(texel);
    mat2x4 sum = mat2x4(0.0);
    float grain = fract(dot(floor(texel), vec2(0.7548777, 0.5698403)));
#ifdef WW_SHADOW  // each texel draws lots for one portrait, and the map's filter mixes them
    vec3 read = ww_plant_reads[0];
    int cell = ww_plant_cells.x;
    for (int n = 1; n < 4; n++) {
        grain -= ww_plant_weights[n - 1];
        read = grain > 0.0 ? ww_plant_reads[n] : read;
        cell = grain > 0.0 ? ww_plant_cells[n] : cell;
    }
    ww_add_portrait(read, cell, 1.0, level = round(level), sum);
#else
    // Most need one or two. A software renderer ends a loop early, but runs both sides of an `if`.
    mat4x3 reads = mat4x3(
        ww_plant_reads[0], ww_plant_reads[1], ww_plant_reads[2], ww_plant_reads[3]
    );
    ivec4 cells = ww_plant_cells;
    for (vec4 weights = ww_plant_weights; weights.x > 0.0; weights = vec4(weights.yzw, 0.0)) {
        ww_add_portrait(reads[0], cells.x, weights.x, level, sum);
        reads = mat4x3(reads[1], reads[2], reads[3], reads[3]);
        cells = cells.yzww;
    }
#endif
#ifndef WW_BILLBOARD  // a plane that turns away crumbles, once its neighbour is whole
    if (grain >= ww_plant_ray.w) sum[0].a = 0.0;
#endif
    ww_plant_shift = ww_plant_ray.xyz * clamp(ww_show(s, sum[0], sum[1], level), -8.0, 8.0);
    s.position += ww_plant_shift;
#if defined(WW_RELIEF) || defined(WW_GBUFFER)  // whose lights know a place by its depth alone
    vec4 clip = ww_view_projection * vec4(s.position, 1.0);
    gl_FragDepth = clamp(0.5 + 0.5 * clip.z / max(clip.w, 1e-9), 0.0, 1.0);
#endif
}
