// What the surface and the view from below it share.
uniform sampler2D patterns, behind, depths;
uniform vec2 target_size;
uniform float time, ripples;

const mat2 TURN = mat2(0.8, 0.6, -0.6, 0.8);

// What ripples multiply the sunlight on a bed by. `blur` is the metres that a pixel spans.
float caustics(vec3 bed, float depth, float blur) {
    vec2 at = bed.xz - lights[0].direction.xz * 0.7 * depth;
    float lod = log2(max(blur * 50.0, 1.5 + 0.3 * depth));
    at += 0.05 * textureLod(patterns, 0.07 * at + 0.02 * time, 2.0).xy;
    float one = textureLod(patterns, 0.19 * at + time * vec2(0.021, 0.013), lod).b;
    float other = textureLod(patterns, 0.23 * (TURN * at) - time * vec2(0.017, 0.02), lod).b;
    float sunny = 1.0 - dot(ambient_sky, vec3(1.0)) / max(dot(daylight(), vec3(1.0)), 1e-6);
    float strength = sunny * min(ripples, 1.0) * smoothstep(0.0, 0.5, depth) * exp(-0.08 * depth);
    return 1.0 + strength * (2.2 * one * one * other * other - 0.2);
}
