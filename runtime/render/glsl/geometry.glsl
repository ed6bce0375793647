// Follows a pass's geometry stage, whose layout gives the array its size.
in vec3 ww_vertex_position[];
uniform mat4 ww_view_projection;

vec3 corner(int index) {
    return ww_vertex_position[index];
}

vec4 to_clip(vec4 world) {
    return ww_view_projection * world;
}
