// Places one instance of a mesh. A `WW_IN_` macro is defined for each attribute that it has.
uniform mat4 ww_view_projection;
#ifdef WW_LAID_FLAT
uniform vec4 ww_laid_flat;  // the scale and the offset from those UVs to the target
#endif

in vec3 ww_in_position;
in vec3 ww_in_normal;
in vec4 ww_in_row0;
in vec4 ww_in_row1;
in vec4 ww_in_row2;
in vec4 ww_in_row3;  // its tint, less (1, 1, 1, 0)
#if defined(WW_POSED) || defined(WW_DISSOLVES) || defined(WW_FRAMES)
in vec4 ww_in_row4;  // the blocks of its pose and of its last one, its dissolve, and its frame
#else
const vec4 ww_in_row4 = vec4(0.0);
#endif
#ifdef WW_IN_COLOR
in vec4 ww_in_color;
#else
const vec4 ww_in_color = vec4(1.0);
#endif
#ifdef WW_IN_TANGENT
in vec4 ww_in_tangent;
out vec4 ww_vertex_tangent;
#else
const vec4 ww_in_tangent = vec4(0.0);
#endif
#ifdef WW_IN_UV0
in vec2 ww_in_uv0;
#else
const vec2 ww_in_uv0 = vec2(0.0);
#endif
#ifdef WW_IN_UV1
in vec2 ww_in_uv1;
#else
const vec2 ww_in_uv1 = vec2(0.0);
#endif

invariant gl_Position;  // so that a depth pre-pass and the lit pass agree to the bit
out vec3 ww_vertex_position;
out vec3 ww_vertex_normal;
out vec4 ww_vertex_color;
out vec2 ww_vertex_uv0;
out vec2 ww_vertex_uv1;
#ifdef WW_MOTION
out vec3 ww_vertex_previous;
#endif
#ifdef WW_DISSOLVES
flat out float ww_vertex_share;
#endif
#ifdef WW_FRAMES
flat out float ww_vertex_frame;
#endif
#ifdef WW_GRAPH
void ww_graph_instance();
void ww_graph_vertex(mat3x4 rows, float time);
#endif

#ifdef WW_MADE
void ww_made_local(inout vec3 position, inout vec3 normal);
void ww_made_world(inout vec3 position, inout vec3 normal, mat3x4 object, float time);

vec4 ww_value(int index) {
#ifdef WW_VALUES
    int end = ww_first_texel(gl_InstanceID) + ww_texels;
#ifdef WW_MOTION
    end -= 3;
#endif
    return ww_texel(end - WW_VALUES + index);
#else
    return vec4(0.0);
#endif
}
#endif

// Sets the outputs that depend on the instance's matrix and pose.
void ww_place(mat3x4 object, int block, float time) {
    vec3 position = ww_in_position, normal = ww_in_normal, tangent = ww_in_tangent.xyz;
    mat3x4 rows = object;
#ifdef WW_MADE_LOCAL
    ww_made_local(position, normal);
#endif
#ifdef WW_MORPH_TEXELS
    ww_morph(block, position, normal, tangent);
#endif
#ifdef WW_IN_JOINTS
    rows = ww_skin(block) * object;
#endif
    ww_vertex_position = vec4(position, 1.0) * rows;
    // The cofactors are the inverse transpose, but for a factor of the determinant.
    vec3 x = rows[0].xyz, y = rows[1].xyz, z = rows[2].xyz;
    normal = normal * mat3(cross(y, z), cross(z, x), cross(x, y));
    float side = dot(x, cross(y, z)) < 0.0 ? -1.0 : 1.0;
    ww_vertex_normal = normal * side / max(length(normal), 1e-30);
#ifdef WW_IN_TANGENT
    tangent = tangent * mat3(x, y, z);
    ww_vertex_tangent = vec4(tangent / max(length(tangent), 1e-30), ww_in_tangent.w * side);
#endif
#ifdef WW_MADE_WORLD
    position = ww_vertex_position;
    normal = ww_vertex_normal;
    ww_made_world(position, normal, object, time);
    ww_vertex_position = position;
    ww_vertex_normal = normal;
#endif
#ifdef WW_GRAPH
    ww_graph_vertex(object, time);
#endif
}

void main() {
    ww_vertex_uv0 = ww_in_uv0;
    ww_vertex_uv1 = ww_in_uv1;
#ifdef WW_GRAPH
    ww_vertex_color = ww_in_color;
    ww_graph_instance();
#else
    ww_vertex_color = ww_in_color * (ww_in_row3 + vec4(1.0, 1.0, 1.0, 0.0));
#endif
#ifdef WW_DISSOLVES
    ww_vertex_share = ww_in_row4.z;
#endif
#ifdef WW_FRAMES
    ww_vertex_frame = ww_in_row4.w;
#endif
#ifdef WW_MOTION
    int last = ww_first_texel(gl_InstanceID) + ww_texels - 3;
    mat3x4 before = mat3x4(ww_texel(last), ww_texel(last + 1), ww_texel(last + 2));
    ww_place(before, int(ww_in_row4.y), ww_previous_time);
    ww_vertex_previous = ww_vertex_position;
#endif
    ww_place(mat3x4(ww_in_row0, ww_in_row1, ww_in_row2), int(ww_in_row4.x), ww_present_time);
#ifdef WW_LAID_FLAT
    gl_Position = vec4(WW_LAID_FLAT * ww_laid_flat.xy + ww_laid_flat.zw, 0.0, 1.0);
#else
    gl_Position = ww_view_projection * vec4(ww_vertex_position, 1.0);
#endif
}
