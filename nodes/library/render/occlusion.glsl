// Ground-truth ambient occlusion (Jimenez and others, 2016), in the camera's space.
// It gives the share of the sky that a pixel sees, its depth, and a code for its normal.
uniform sampler2D depth;
uniform mat4 projection, unprojection;
uniform ivec2 size;
uniform float radius;
uniform int slices, steps;

const float PI = 3.14159265;
const int BAYER[16] = int[](0, 8, 2, 10, 12, 4, 14, 6, 3, 11, 1, 9, 15, 7, 13, 5);
ivec2 full;

vec3 point_at(ivec2 at, float far) {
    vec4 point = unprojection * vec4(2.0 * vec3((vec2(at) + 0.5) / vec2(full), far) - 1.0, 1.0);
    return point.xyz / point.w;
}

bool is_inside(ivec2 at) {
    return at == clamp(at, ivec2(0), full - 1);
}

// Beyond the picture it is a value that no surface leads up to.
float depth_at(ivec2 at) {
    return is_inside(at) ? texelFetch(depth, clamp(at, ivec2(0), full - 1), 0).r : 9.0;
}

// One pixel along the surface. Depth is linear on a plane, so the straighter side is the same one.
vec3 tangent(ivec2 at, float far, ivec2 way) {
    float on = depth_at(at + way), back = depth_at(at - way);
    float bend_on = abs(2.0 * on - depth_at(at + 2 * way) - far);
    float bend_back = abs(2.0 * back - depth_at(at - 2 * way) - far);
    float slope = bend_on < bend_back ? on - far : far - back;
    return point_at(at + way, abs(slope) > 1.0 ? far : far + slope) - point_at(at, far);
}

// The cosine-weighted light from between the way to the eye and a horizon, for a normal's angle.
float arc(float horizon, float normal) {
    return cos(normal) + 2.0 * horizon * sin(normal) - cos(2.0 * horizon - normal);
}

void main() {
    full = textureSize(depth, 0);
    ivec2 cell = ivec2(gl_FragCoord.xy), at = cell * full / size;
    float far = depth_at(at);
    pixel = vec4(1.0, far, 0.0, 0.0);
    if (far == 1.0) return;
    vec3 here = point_at(at, far);
    vec3 to_eye = projection[2].w == 0.0 ? vec3(0.0, 0.0, 1.0) : -normalize(here);
    vec3 normal = normalize(cross(tangent(at, far, ivec2(1, 0)), tangent(at, far, ivec2(0, 1))));
    normal *= dot(normal, to_eye) < 0.0 ? -1.0 : 1.0;  // a mirror's picture is flipped
    vec3 across = normalize(cross(vec3(0.0, 1.0, 0.0), to_eye)), up = cross(to_eye, across);
    vec4 clip = projection * vec4(here, 1.0);

    // Each pixel of a 4 by 4 block looks other ways, and the blur brings them together.
    int turn = BAYER[(cell.x & 3) + 4 * (cell.y & 3)];
    float seen = 0.0, whole = 0.0;
    for (int slice = 0; slice < slices; slice++) {
        float angle = PI * (float(slice) + (float(turn) + 0.5) / 16.0) / float(slices);
        vec3 way = across * cos(angle) + up * sin(angle);
        vec4 moved = projection * vec4(way * radius, 0.0);
        vec2 reach = 0.5 * vec2(full) * (moved.xy - clip.xy / clip.w * moved.w) / clip.w;
        float pixels = length(reach), most = min(pixels, 0.5 * float(max(full.x, full.y)));
        vec2 flat_normal = vec2(dot(normal, way), max(dot(normal, to_eye), 1e-4));
        float lean = atan(flat_normal.x, flat_normal.y);
        for (float side = -1.0; side < 2.0; side += 2.0) {
            float level = -side * sin(lean), horizon = level;  // cosines from the way to the eye
            float jitter = fract(0.618034 * float(turn + 16 * slice) + 0.25 * side);
            for (int i = 0; i < steps; i++) {
                float along = (float(i) + jitter) / float(steps);
                float out_by = 1.0 + max(most - 1.0, 0.0) * along * (0.5 + 0.5 * along);
                ivec2 there = at + ivec2(floor(reach * (side * out_by / pixels) + 0.5));
                float other = depth_at(there);
                vec3 offset = point_at(there, min(other, 1.0)) - here;
                float span = max(length(offset), 1e-9);
                // What is beyond the radius casts no halo, and a surface doesn't hide its own sky.
                float weight = (1.0 - smoothstep(0.6, 1.0, span / radius)) * float(other < 1.0);
                weight *= clamp(dot(offset, normal) / span * 10.0 - 0.8, 0.0, 1.0);
                horizon = max(horizon, mix(level, dot(offset, to_eye) / span, weight));
            }
            float open = length(flat_normal) * arc(0.5 * PI + side * lean, side * lean);
            float left = length(flat_normal) * arc(acos(min(horizon, 1.0)), side * lean);
            seen += horizon > level ? min(left, open) : open;
            whole += open;
        }
    }
    pixel = vec4(max(seen, 0.0) / whole, far, normal.xy / max(1.0 + normal.z, 0.01));
}
