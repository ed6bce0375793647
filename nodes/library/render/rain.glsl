// The corners of drops, or with SPLASHES of where they land. Each has a place in a box that
// repeats through the world, and the copy nearest the eye is drawn.
uniform sampler2DShadow roofs;
uniform mat4 to_clip, to_roofs, from_roofs;
uniform vec3 velocity, fallen;
uniform float time, pixel_angle, strength;
out vec2 corner;
out vec3 in_roofs;
flat out vec4 light;
flat out vec2 age_and_chance;

const float WIDEST = 36.0;  // of the boxes, and a multiple of each

vec3 hashed(int number, int turn) {
    uvec3 bits = uvec3(number, turn, number + 77) * 1664525u + 1013904223u;
    bits += bits.yzx * bits.zxy;
    bits ^= bits >> 16u;
    bits.x += bits.y * bits.z;
    bits.y += bits.z * bits.x;
    bits.z += bits.x * bits.y;
    return vec3(bits >> 8u) / 16777216.0;
}

// A drop is a lens, which shows the whole sky, and any lamp near it.
vec3 light_at(vec3 point) {
    vec3 sum = 1.25 * ambient_sky;
    for (int i = 0; i < min(int(light_count), 6); i++) {
        vec3 ray = point - lights[i].position;
        float square = dot(ray, ray) + 0.3, share = 0.12;
        if (lights[i].kind != SUN) share = max(1.0 - sqrt(square) / lights[i].range, 0.0) / square;
        if (lights[i].kind == SPOT) {
            float cosine = dot(normalize(ray), lights[i].direction);
            share *= smoothstep(lights[i].cos_edge, lights[i].cos_core + 1e-4, cosine);
        }
        sum += lights[i].color * share;
    }
    return sum;
}

void main() {
    int number = gl_VertexID / 6, which = gl_VertexID % 6;
    corner = vec2(ivec2(0x16, 0x34) >> which & 1) * 2.0 - 1.0;
#ifdef SPLASHES
    float life = 4.0 * time + hashed(number, -1).x, box = number % 2 == 0 ? 9.0 : 24.0;
    vec3 chance = hashed(number, int(life));
    vec3 off = (fract(chance - eye / box) - 0.5) * box * vec3(1.0, 0.0, 1.0);
    vec3 at = vec3((to_roofs * vec4(eye + off, 1.0)).xy, 0.5);
    for (float stride = 0.25; stride > 1e-5; stride *= 0.5) {
        at.z += textureLod(roofs, at, 0.0) > 0.5 ? stride : -stride;
    }
    vec3 middle = (from_roofs * vec4(at, 1.0)).xyz, to_eye = direction_to_eye(middle);
    float size = 0.035 + 0.035 * chance.y, shown = float(at.z > 0.001 && at.z < 0.999);
    vec3 across = normalize(cross(vec3(0.0, 1.0, 0.0), to_eye + 1e-5));
    vec3 up = vec3(0.0, 0.6 + 0.6 * corner.y, 0.0);
    vec3 point = middle + (across * corner.x + up + to_eye) * size;
    age_and_chance = vec2(fract(life), chance.z);
    float alpha = 0.7 * shown;
#else
    float box = number % 4 == 0 ? 6.0 : number % 4 == 1 ? 18.0 : WIDEST;
    vec3 chance = hashed(number, 1);
    vec3 off = (fract(hashed(number, 0) + (fallen - eye) / box) - 0.5) * box;
    vec3 middle = eye + off, along = (velocity + 0.5 * (chance - 0.5)) * (0.012 + 0.016 * chance.y);
    float far = length(off), width = max(0.0022, 0.8 * pixel_angle * far);
    vec3 across = normalize(cross(along, direction_to_eye(middle)) + 1e-9);
    vec3 point = middle + along * corner.y * (1.0 + 0.04 * far) + across * width * corner.x;
    float alpha = (0.25 + 0.3 * chance.x) * (0.6 + 0.4 * strength) * sqrt(0.0022 / width);
    alpha *= smoothstep(0.4, 1.2, far);
    age_and_chance = vec2(0.0);
#endif
    alpha *= 1.0 - smoothstep(0.4, 0.5, length(off) / box);
    light = vec4(light_at(middle), 1.0) * alpha;
    in_roofs = (to_roofs * vec4(point, 1.0)).xyz;
    gl_Position = alpha > 0.0 ? to_clip * vec4(point, 1.0) : vec4(2.0, 2.0, 2.0, 1.0);
}
