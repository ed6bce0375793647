// Mixes the portraits that were taken from nearest the viewer, and gives each pixel its depth in
// the crown. So a flat tree shades itself, and meets the ground and its neighbours, as its mesh does.
uniform mat4 ww_view_projection;
uniform vec2 ww_figure;
flat in vec3 ww_plant_view;
in vec4 ww_plant_spot;
in vec3 ww_plant_ray;
vec3 ww_plant_shift;
#ifdef WW_MOTION
#define previous_position() (ww_vertex_previous + ww_plant_shift)
#endif

// Adds one portrait, as portraits.py lays them out. The depth becomes one along the viewer's ray.
void ww_add_portrait(float bearing, float ring, float weight, float level, inout mat2x4 sum) {
    if (weight <= 0.0) return;
    bearing = ring > 2.5 ? 0.0 : mod(bearing, 8.0);
    vec2 angles = radians(vec2(45.0 * bearing, 30.0 * ring)), sine = sin(angles), cosine = cos(angles);
    vec3 right = vec3(cosine.x, 0.0, -sine.x);
    vec3 toward = vec3(sine.x * cosine.y, sine.y, cosine.x * cosine.y);
    vec3 spot = ww_plant_spot.xyz;
    vec2 half_ = vec2(ww_figure.x, dot(ww_figure, vec2(sine.y, cosine.y)));
    vec2 at = vec2(dot(spot, right), dot(spot, cross(toward, right))) / half_;
    if (max(abs(at.x), abs(at.y)) > 1.0) return;
    int cell = int(ring * 8.0 + bearing);
    float edge = 1.0 - exp2(level) / 128.0;
    vec2 uv = (vec2(cell % 5, cell / 5) + 0.5 + 0.5 * clamp(at, -edge, edge)) / 5.0;
    vec4 color = textureLod(ww_sheet_color, uv, level);
    vec4 shape = textureLod(ww_sheet_shape, uv, level);
    shape.w -= 0.5 * color.a * dot(spot, toward) / length(ww_figure);
    sum += mat2x4(color, shape) * weight;
}

void ww_made_shape(inout Surface s) {
    vec2 texel = s.uv * 64.0;
    float level = ww_sheet_level(texel);
    vec2 view = ww_plant_view.xy, first = floor(view), next = smoothstep(0.3, 0.7, view - first);
    mat2x4 sum = mat2x4(0.0);
    ww_add_portrait(first.x, first.y, (1.0 - next.x) * (1.0 - next.y), level, sum);
    ww_add_portrait(first.x + 1.0, first.y, next.x * (1.0 - next.y), level, sum);
    ww_add_portrait(first.x, first.y + 1.0, (1.0 - next.x) * next.y, level, sum);
    ww_add_portrait(first.x + 1.0, first.y + 1.0, next.x * next.y, level, sum);
#ifndef WW_BILLBOARD  // a plane that turns away crumbles, once its neighbour is whole
    if (fract(dot(floor(texel), vec2(0.7548777, 0.5698403))) >= ww_plant_view.z) sum[0].a = 0.0;
#endif
    float depth = clamp(ww_show(s, sum[0], sum[1], level), -2.0, 2.0) * length(ww_figure);
    ww_plant_shift = ww_plant_ray * (depth + ww_plant_spot.w);
    s.position += ww_plant_shift;
    vec4 clip = ww_view_projection * vec4(s.position, 1.0);
    gl_FragDepth = clamp(0.5 + 0.5 * clip.z / max(clip.w, 1e-9), 0.0, 1.0);
}
