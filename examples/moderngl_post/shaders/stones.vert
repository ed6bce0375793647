#version 330 core

uniform mat4 view_projection;

in vec3 corner, corner_normal;
in vec3 place, size, instance_glow;
in float turn;
out vec3 position, normal, glow;

void main() {
    mat3 spin = mat3(cos(turn), 0, -sin(turn), 0, 1, 0, sin(turn), 0, cos(turn));
    position = place + spin * (corner * size);
    normal = spin * corner_normal;
    glow = instance_glow;
    gl_Position = view_projection * vec4(position, 1.0);
}
