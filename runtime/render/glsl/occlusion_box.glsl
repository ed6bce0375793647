// A box as a strip of 14 corners, with no buffer. Each number has a bit for each corner.
uniform mat4 view_projection;
uniform vec3 low, high;

void main() {
    bvec3 is_high = notEqual(ivec3(0x287A, 0x02AF, 0x31E3) >> gl_VertexID & 1, ivec3(0));
    gl_Position = view_projection * vec4(mix(low, high, is_high), 1.0);
    gl_Position.z -= 2e-6 * gl_Position.w;  // or what is in it might round to a nearer depth
}
