// Darkens and smooths what the rain reaches, and gathers puddles where that is level.
uniform sampler2DShadow $roofs;
uniform mat4 $to_roofs;
uniform float $roof_texel, $wet, $rain, $time;

// The slope of the ring that spreads in a point's cell.
vec2 $ring(vec2 at) {
    vec3 chance = fract(floor(at).xyx * vec3(0.1031, 0.1173, 0.0971));
    chance += dot(chance, chance.yzx + 31.7);
    chance = fract((chance.xxy + chance.yzz) * chance.zyx);
    vec2 off = fract(at) - 0.3 - 0.4 * chance.xy;
    float age = fract(1.6 * $time + chance.z), radius = length(off) + 1e-4;
    float wave = clamp((radius - 0.26 * age) / 0.07, -1.0, 1.0);
    return off / radius * wave * (1.0 - abs(wave)) * (1.0 - age);
}

Surface $surface(Surface s) {
    if (s.unlit) return s;
    float patches = textureLod($shapes, s.position.xz / 23.0, 0.0).a;
    vec3 at = ($to_roofs * vec4(s.position + s.mesh_normal * 1.5 * $roof_texel, 1.0)).xyz;
    float open = textureLod($roofs, vec3(at.xy, min(at.z, 1.0)), 0.0);
    vec2 off = abs(at.xy - 0.5);
    open = max(open, smoothstep(0.45, 0.5, max(off.x, off.y)));
    float wet = $wet * open * clamp(0.7 + 0.6 * s.mesh_normal.y, 0.0, 1.0);
    // Far away, a shine would only glitter.
    float square = dot(s.position - eye, s.position - eye), near = 1.0 / (1.0 + square / 2500.0);
    float level = smoothstep(0.993, 0.999, s.mesh_normal.y) * smoothstep(0.3, 0.7, near);
    float puddle = level * smoothstep(0.0, 0.07, 0.56 * wet - 0.08 - max(patches, 0.05));
    // Water fills the pores of what is rough, and light that gets in there is mostly lost.
    s.color *= 1.0 - (0.6 * wet * sqrt(s.roughness) + 0.12 * puddle) * (1.0 - s.metallic);
    s.roughness = min(s.roughness, mix(s.roughness * (1.0 - 0.5 * wet * near), 0.05, puddle));
    if (puddle > 0.0) {
        vec2 slope = $ring(3.0 * s.position.xz) + $ring(3.7 * s.position.xz + 17.4);
        slope *= 1.3 * sqrt($rain) / (1.0 + 0.02 * square);
        s.normal = normalize(mix(s.normal, vec3(slope.x, 1.0, slope.y), puddle));
    }
    return s;
}
