// A ribbon through a river's cross-sections.
uniform mat4 to_clip;
uniform ivec2 grid;
uniform sampler2D sections, patterns;
uniform float half_width, time;
out vec3 position, facing;
out vec2 flow;
out vec4 ribbon;  // across from -1 to 1, seconds from the source, metres from an end, and froth

void main() {
    int row = gl_VertexID / grid.x;
    ivec2 at = ivec2(row % IN_ROW * 3, row / IN_ROW);
    vec4 middle = texelFetch(sections, at, 0), running = texelFetch(sections, at + ivec2(1, 0), 0);
    float across = 2.0 * float(gl_VertexID % grid.x) / float(grid.x - 1) - 1.0, drop = middle.w;
    ribbon = vec4(across, texelFetch(sections, at + ivec2(2, 0), 0).xy, running.w);
    facing = vec3(running.x * drop, sqrt(max(1.0 - drop * drop, 0.0)), running.y * drop);
    flow = running.xy * running.z * (1.0 - 0.5 * across * across);
    position = middle.xyz + vec3(running.y, 0.0, -running.x) * across * half_width;
    float lump = textureLod(patterns, vec2(0.09 * across * half_width, 0.2 * (ribbon.y - time)), 2.0).a;
    position += facing * (lump - 0.5) * 0.45 * drop;
    gl_Position = to_clip * vec4(position, 1.0);
}
