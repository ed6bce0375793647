// A grid that is finest round `focus`, and is pressed against the lake's sides.
uniform mat4 to_clip;
uniform ivec2 grid;
uniform vec3 middle;
uniform vec2 axis, halves, focus;
uniform float finest;
out vec3 position;
out vec2 rest;

void main() {
    float last = float(grid.x / 2), growth = 4.0 / last;
    vec2 steps = vec2(gl_VertexID % grid.x, gl_VertexID / grid.x) - last;
    vec2 stretch = exp2(1.5 * max(abs(steps) - last + 8.0, 0.0));  // the outermost run to the horizon
    vec2 local = clamp(focus + finest * sinh(growth * steps) / growth * stretch, -halves, halves);
    vec2 cells = finest * cosh(growth * steps) * stretch * stretch;
    rest = middle.xz + axis * local.x + vec2(-axis.y, axis.x) * local.y;
    vec3 offset = swell_at(rest, max(cells.x, cells.y)).offset;
    vec2 room = halves - abs(local);
    offset.xz *= min(min(room.x, room.y), 1.0);  // so that it keeps to a pool's walls
    position = vec3(rest.x, middle.y, rest.y) + offset;
    gl_Position = to_clip * vec4(position, 1.0);
}
