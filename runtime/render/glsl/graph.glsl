// What a material graph may read, in both stages. The linker drops what it doesn't.
vec3 ww_position, ww_normal, ww_tangent, ww_bitangent;
vec3 ww_local_position, ww_local_normal, ww_object_position;
mat4 ww_object_to_world;
vec2 ww_uv0, ww_uv1;
vec4 ww_color;
float ww_time;

WW_PASSED vec3 ww_vertex_local_position;
WW_PASSED vec3 ww_vertex_local_normal;
flat WW_PASSED vec4 ww_vertex_row0;
flat WW_PASSED vec4 ww_vertex_row1;
flat WW_PASSED vec4 ww_vertex_row2;
flat WW_PASSED vec4 ww_vertex_tint;
flat WW_PASSED int ww_vertex_texel;

void ww_read_vertex(mat3x4 rows, float time) {
    ww_position = ww_vertex_position;
    ww_normal = ww_vertex_normal / max(length(ww_vertex_normal), 1e-9);
    ww_local_position = ww_vertex_local_position;
    ww_local_normal = ww_vertex_local_normal / max(length(ww_vertex_local_normal), 1e-9);
    ww_object_to_world = transpose(mat4(rows[0], rows[1], rows[2], vec4(0.0, 0.0, 0.0, 1.0)));
    ww_object_position = ww_object_to_world[3].xyz;
    ww_uv0 = ww_vertex_uv0;
    ww_uv1 = ww_vertex_uv1;
    ww_color = ww_vertex_color;
    ww_time = time;
#ifdef WW_IN_TANGENT
    vec4 along = ww_vertex_tangent;
#else  // a mesh with no UVs, on which any will do
    vec4 along = abs(ww_normal.x) < 0.9 ? vec4(1.0, 0.0, 0.0, 1.0) : vec4(0.0, 0.0, -1.0, 1.0);
#endif
    ww_tangent = along.xyz - ww_normal * dot(along.xyz, ww_normal);
    ww_tangent /= max(length(ww_tangent), 1e-9);
    ww_bitangent = cross(ww_normal, ww_tangent) * (along.w < 0.0 ? -1.0 : 1.0);
}
