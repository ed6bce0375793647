// A scene as a simple host would draw it: matt, with no shadows, in linear light.
void main() {
#ifdef SKY
    float height = normalize(world_at(uv, 1.0) - world_at(uv, 0.0)).y;
    pixel = vec4(mix(ambient_ground, ambient_sky, smoothstep(-0.2, 0.3, height)), 1.0);
#else
    Surface s = surface();
    vec3 light = mix(ambient_ground, ambient_sky, 0.5 + 0.5 * s.normal.y) * s.occlusion;
    for (int i = 0; i < int(light_count); i++) {
        Light lamp = lights[i];
        vec3 way = lamp.kind == SUN ? -lamp.direction : lamp.position - s.position;
        float share = max(dot(s.normal, normalize(way)), 0.0) / max(dot(way, way), 0.01);
        if (lamp.kind == SPOT) share *= step(lamp.cos_edge, dot(-lamp.direction, normalize(way)));
        light += lamp.color * share;
    }
    pixel = vec4(s.color * (s.unlit ? vec3(1.0) : light) + s.emissive, 1.0) * s.alpha;
#endif
}
