// Runs a material graph's displacement, and hands on what its surface may read.
void ww_pass_inputs();
void ww_displace(inout vec3 position, inout vec3 normal);

void ww_graph_instance() {
    ww_vertex_local_position = ww_in_position;
    ww_vertex_local_normal = ww_in_normal;
    ww_vertex_row0 = ww_in_row0;
    ww_vertex_row1 = ww_in_row1;
    ww_vertex_row2 = ww_in_row2;
    ww_vertex_tint = ww_in_row3 + vec4(1.0, 1.0, 1.0, 0.0);
    ww_vertex_texel = ww_first_texel(gl_InstanceID);
    ww_pass_inputs();
}

void ww_graph_vertex(mat3x4 rows, float time) {
#ifdef WW_DISPLACES
    ww_read_vertex(rows, time);
    vec3 position = ww_position, normal = ww_normal;
    ww_displace(position, normal);
    ww_vertex_position = position;
    ww_vertex_normal = normal;
#endif
}
