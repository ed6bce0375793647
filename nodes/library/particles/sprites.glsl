// One sprite's pixel. Its batch defines TEXTURED, LIT, and a macro for each shape that it has.
in vec3 sprite_position;
in vec2 sprite_place;  // from -1 to 1
flat in vec4 sprite_color;
flat in vec4 sprite_state;  // its frame, its variation, its progress and its shape
flat in vec4 sprite_style;  // its softness, how additive it is, whether it is lit, and its size
flat in vec3 sprite_across, sprite_along;

uniform sampler2D behind;
uniform sampler2DArray frames;
uniform bool is_soft;
uniform vec2 target_size;

float scrambled(vec2 cell) {
    vec3 p = fract(cell.xyx * vec3(0.1377, 0.1931, 0.1153));
    p += dot(p, p.zxy + 19.19);
    return fract((p.x + p.y) * p.z);
}

float noise_at(vec2 point) {
    vec2 cell = floor(point), t = smoothstep(0.0, 1.0, point - cell);
    vec2 low = vec2(scrambled(cell), scrambled(cell + vec2(1.0, 0.0)));
    vec2 high = vec2(scrambled(cell + vec2(0.0, 1.0)), scrambled(cell + 1.0));
    vec2 both = mix(low, high, t.y);
    return mix(both.x, both.y, t.x);
}

float billows(vec2 point) {
    return 0.57 * noise_at(point) + 0.29 * noise_at(2.1 * point + 7.0)
        + 0.14 * noise_at(4.3 * point + 3.0);
}

vec4 puff(vec2 p, vec2 own, float progress) {
    float lumps = billows(1.9 * p + 0.7 * progress + own), core = max(1.0 - dot(p, p), 0.0);
    float thick = smoothstep(0.0, 1.0, core * (0.25 + 1.5 * lumps) - 0.2 - 0.25 * progress);
    return vec4(vec3(0.7 + 0.5 * lumps), thick);
}

// A tongue that tears apart as it ages. Its edges are cooler, and so redder.
vec4 flame(vec2 p, vec2 own, float progress) {
    float lumps = billows(vec2(2.6, 1.7) * p - vec2(0.0, 3.0 * progress) + own);
    float height = 0.5 + 0.5 * p.y;
    p.x = (p.x + 1.5 * height * (lumps - 0.5)) * (1.0 + 1.6 * height * height);
    float heat = max(max(1.0 - dot(p, p), 0.0) * (2.1 * lumps - 0.05) - 0.15 - 0.4 * progress, 0.0);
    return vec4(0.8 + 0.3 * heat, 0.55 + 0.9 * heat, 0.3 + heat, smoothstep(0.0, 0.6, heat));
}

// The shapes are numbered as `Shape` lists them.
vec4 shaped(vec2 p) {
    float square = dot(p, p), core = max(1.0 - square, 0.0), cover = core * core;
    vec2 own = vec2(97.0, 61.0) * sprite_state.y;
    int shape = int(sprite_state.w);
#ifdef PUFF
    if (shape == 1) return puff(p, own, sprite_state.z);
#endif
#ifdef FLAME
    if (shape == 2) return flame(p, own, sprite_state.z);
#endif
    if (shape == 3) cover /= 1.0 + 14.0 * square;
    if (shape == 4) cover = 1.0 - smoothstep(0.0, 0.2, abs(sqrt(square) - 0.8));
    return vec4(vec3(1.0), shape == 5 ? 1.0 : cover);
}

vec4 pictured(vec2 p) {
    vec2 uv = 0.5 + vec2(0.5, -0.5) * p;
    float first = floor(sprite_state.x), count = float(textureSize(frames, 0).z);
    vec4 next = texture(frames, vec3(uv, mod(first + 1.0, count)));
    vec4 mixed = mix(texture(frames, vec3(uv, mod(first, count))), next, sprite_state.x - first);
    return vec4(mixed.rgb / max(mixed.a, 1e-6), mixed.a);
}

void main() {
#ifdef TEXTURED
    vec4 color = sprite_color * pictured(sprite_place);
#else
    vec4 color = sprite_color * shaped(sprite_place);
#endif
    vec2 uv = gl_FragCoord.xy / target_size;
    if (is_soft && sprite_style.x > 0.0) {
        float depth = texelFetch(behind, ivec2(gl_FragCoord.xy), 0).r;
        float metres = metres_at(uv, gl_FragCoord.z);
        float gap = depth < 1.0 ? metres_at(uv, depth) - metres : 1e9;
        // It also thins as it nears the camera, and so doesn't pop there.
        float near = ww_viewer.w > 0.0 ? smoothstep(0.0, 2.0 * sprite_style.x, metres) : 1.0;
        color.a *= smoothstep(0.0, sprite_style.x, gap) * near;
    }
    color.a = min(color.a, 1.0);
    if (color.a <= 0.0) discard;
    vec3 to_eye = direction_to_eye(sprite_position);
    Surface s = plain_surface(sprite_position, to_eye);
    s.color = vec3(0.0);
    s.unlit = true;
    vec3 haze = lit(s);  // which what is behind it has already, unless this hides that
    s.color = max(color.rgb, 0.0);
    vec3 light;
#ifdef LIT
    if (sprite_style.z > 0.5) {
        // It is shaded as a ball that leans to the sky, and light gets through it from behind.
        vec3 bulge = sprite_across * sprite_place.x + sprite_along * sprite_place.y;
        s.normal = s.mesh_normal = normalize(0.7 * bulge + 0.5 * to_eye + vec3(0.0, 0.6, 0.0));
        s.unlit = false;
        light = lit(s);
        s.normal = -s.normal;
        light = mix(light, lit(s), 0.35);
    } else
#endif
    light = lit(s);
    pixel = vec4(light - haze * sprite_style.y, 1.0 - sprite_style.y) * color.a;
}
