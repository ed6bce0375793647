// Gives each plane just the extent on which the tree shows, from where this draw looks.
// With WW_BILLBOARD the one plane turns to face that way. Otherwise each stays where it is.
uniform vec3 ww_figure_middle;
uniform vec2 ww_figure;  // its radius and half height
flat out mat3 ww_plant_turn;
flat out vec3 ww_plant_view;  // the bearing and the rise, counted in portraits; the plane's share
out vec4 ww_plant_spot;  // where portraits are read, from the middle, and how much nearer that is
out vec3 ww_plant_ray;  // a unit of the model towards the viewer, in the world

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
        share = smoothstep(0.84, 1.0, rise);
    } else {
        share = smoothstep(0.87, 0.923, dot(level, plane)) * (1.0 - smoothstep(1.0, 1.16, rise));
        bearing = atan(plane.x, plane.z);
        level = plane;
    }
#endif
    float tall = dot(ww_figure, vec2(sin(rise), cos(rise)));
    vec3 spot = right * (ww_in_uv0.x * ww_figure.x) + up * (ww_in_uv0.y * tall);
    // Portraits are mixed on the plane that the tree's mass lies nearest, as seen from here. That
    // faces the viewer for a round tree, and stands upright for a slender one.
    float squat = min(0.7 * pow(ww_figure.x / ww_figure.y, 2.0), 1.0);
    vec3 mass = level * cos(rise) + vec3(0.0, toward.y * mix(squat, 1.0, pow(sin(rise), 8.0)), 0.0);
    vec3 read = spot - toward * (dot(spot, mass) / dot(toward, mass));
    spot = share > 0.0 ? spot - toward * (dot(spot, plane) / dot(toward, plane)) : vec3(0.0);
    vec2 steps = degrees(vec2(bearing, toward.y < 0.0 ? 0.0 : rise)) / vec2(45.0, 30.0);
    ww_plant_view = vec3(steps, share);
    ww_plant_spot = vec4(read, dot(read - spot, toward));
    position = ww_swayed(vec4(ww_figure_middle + spot, 1.0) * object, time, 0.0);
    vec3 ray = normalize(viewer.xyz - position * viewer.w);
    ww_plant_ray = ray * length(toward * mat3(object));
    normal = ray;
}
