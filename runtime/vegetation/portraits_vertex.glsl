// Gives each plane just the extent on which the tree shows, from where this draw looks.
// With WW_BILLBOARD the one plane turns to face that way. Otherwise each stays where it is.
uniform vec3 ww_figure_middle;
uniform vec2 ww_figure;  // its radius and half height
uniform vec4 ww_figure_outlines[4];
flat out mat3 ww_plant_turn;
flat out vec4 ww_plant_weights;  // of the four portraits that were taken from nearest the viewer
flat out ivec4 ww_plant_cells;
out vec3 ww_plant_reads[4];  // where each is read, from -1 to 1, and the depth of that point in it
out vec4 ww_plant_ray;  // the figure's depth towards the viewer, in the world; the plane's share

// `bearing` and `ring` count portraits, as portraits.py lays them out. Gives its column + 8 * row.
int ww_read_portrait(float bearing, float ring, vec3 spot, float nearer, out vec3 read) {
    bearing = ring > 2.5 ? 0.0 : mod(bearing, 8.0);
    vec2 angles = radians(vec2(45.0 * bearing, 30.0 * ring)), s = sin(angles), c = cos(angles);
    vec3 right = vec3(c.x, 0.0, -s.x), toward = vec3(s.x * c.y, s.y, c.x * c.y);
    read = vec3(dot(spot, right), dot(spot, cross(toward, right)), dot(spot, toward) - nearer);
    read /= vec3(ww_figure.x, dot(ww_figure, vec2(s.y, c.y)), length(ww_figure));
    int number = int(ring * 8.0 + bearing);
    return number % 5 + 8 * (number / 5);
}

void ww_made_world(inout vec3 position, inout vec3 normal, mat3x4 object, float time) {
    vec4 viewer = inverse(ww_view_projection) * vec4(0.0, 0.0, -1.0, 0.0);
    vec3 middle = vec4(ww_figure_middle, 1.0) * object;
    ww_plant_turn = inverse(mat3(object));
    vec3 toward = normalize((viewer.xyz - middle * viewer.w) * ww_plant_turn);
    float bearing = atan(toward.x, toward.z + 1e-9), rise = asin(min(abs(toward.y), 1.0));
    vec3 right = vec3(cos(bearing), 0.0, -sin(bearing)), up = cross(toward, right);
    vec3 level = cross(right, vec3(0.0, 1.0, 0.0)), plane = toward;
    float share = 1.0;
#ifndef WW_BILLBOARD
    plane = ww_in_normal;
    if (plane.y > 0.5) {
        share = smoothstep(0.92, 1.0, rise);
    } else {
        share = smoothstep(0.895, 0.923, dot(level, plane)) * (1.0 - smoothstep(1.0, 1.08, rise));
        bearing = atan(plane.x, plane.z);
        level = plane;
    }
#endif
    float tall = dot(ww_figure, vec2(sin(rise), cos(rise)));
    float ring = toward.y < 0.0 ? 0.0 : min(degrees(rise) / 30.0, 2.999);
    int below = int(ring);
    vec4 outline = mix(ww_figure_outlines[below], ww_figure_outlines[below + 1], fract(ring));
    vec2 edge = ww_in_uv0.y < 0.0 ? outline.zx : outline.wy;
    ww_vertex_uv0 = vec2(ww_in_uv0.x * edge.x, edge.y);
    vec3 spot = right * (ww_vertex_uv0.x * ww_figure.x) + up * (ww_vertex_uv0.y * tall);
    // Portraits are mixed on the plane that the tree's mass lies nearest, as seen from here. That
    // faces the viewer for a round tree, and stands upright for a slender one.
    float squat = min(0.7 * pow(ww_figure.x / ww_figure.y, 2.0), 1.0);
    vec3 mass = level * cos(rise) + vec3(0.0, toward.y * mix(squat, 1.0, pow(sin(rise), 8.0)), 0.0);
    vec3 read = spot - toward * (dot(spot, mass) / dot(toward, mass));
    spot = share > 0.0 ? spot - toward * (dot(spot, plane) / dot(toward, plane)) : vec3(0.0);
    vec2 steps = vec2(degrees(bearing) / 45.0, ring);
    vec2 first = floor(steps), next = smoothstep(0.3, 0.7, steps - first);
    float nearer = dot(read - spot, toward);
    // The nearest comes first, then the next on each axis that has a share. The rest have none.
    vec2 nearest = first + step(0.5, next), other = 2.0 * first + 1.0 - nearest;
    vec2 rest = min(next, 1.0 - next);
    for (int n = 0; n < 4; n++) {
        vec2 corner = rest.x > 0.0 ? vec2(n & 1, n >> 1) : vec2(n >> 1, n & 1);
        vec2 at = mix(nearest, other, corner), own = mix(1.0 - rest, rest, corner);
        ww_plant_weights[n] = own.x * own.y;
        ww_plant_cells[n] = ww_read_portrait(at.x, at.y, read, nearer, ww_plant_reads[n]);
    }
    position = ww_swayed(vec4(ww_figure_middle + spot, 1.0) * object, time, 0.0);
    vec3 ray = normalize(viewer.xyz - position * viewer.w);
    ww_plant_ray = vec4(ray * length(toward * mat3(object)) * length(ww_figure), share);
    normal = ray;
}
