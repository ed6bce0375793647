// What water does to light. It is also a hook, so its names start with a dollar.
uniform vec3 $absorption, $deep;
uniform float $level;

// The light that falls on level water in the open.
vec3 $daylight() {
    bool has_sun = light_count > 0.0 && lights[0].kind == SUN;
    return ambient_sky + (has_sun ? lights[0].color * max(-lights[0].direction.y, 0.0) : vec3(0.0));
}

// What an eye under the surface sees of some light. The water is brightest towards the sky.
vec3 $veiled(vec3 light, vec3 position) {
    vec3 ray = position - eye;
    float up = ray.y / max(length(ray), 1e-6);
    vec3 glow = $deep * $daylight() * exp(0.9 + 1.2 * up - 0.3 * $absorption * ($level - eye.y));
    vec3 lit = light * exp(-0.5 * $absorption * max($level - position.y, 0.0));
    return mix(glow, lit, exp(-0.7 * $absorption * length(ray)));
}
