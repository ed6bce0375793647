// What one light gives a surface.

bool ww_is_toon(Surface m) {
#ifdef WW_TOON
    return m.toon_bands > 0.0;
#else
    return false;
#endif
}

vec3 ww_response(Surface m, vec3 to_eye, vec3 to_light) {
    if (ww_is_toon(m)) return ww_toon(m, to_eye, to_light);
    return ww_reflected(m, to_eye, to_light);
}

// Point and spot lights fade with distance and with angle by KHR_lights_punctual.
float ww_falloff(vec3 offset, float range) {
    float square = max(dot(offset, offset), 1e-4), reach = square / max(range * range, 1e-8);
    return max(1.0 - reach * reach, 0.0) / square;
}

vec3 ww_towards(vec3 offset) {
    return offset * inversesqrt(max(dot(offset, offset), 1e-4));
}

vec3 ww_lamplight(Surface m, vec3 to_eye, int i) {
    vec3 offset = lights[i].position - m.position, to_light = ww_towards(offset);
    float share = ww_falloff(offset, lights[i].range);
#ifdef WW_SPOTS
    float inside = dot(-to_light, lights[i].direction) - lights[i].cos_edge;
    float cone = clamp(inside / max(lights[i].cos_core - lights[i].cos_edge, 1e-3), 0.0, 1.0);
    share *= lights[i].kind == SPOT ? cone * cone : 1.0;
#endif
    if (share <= 0.0) return vec3(0.0);
    return ww_hooked_direct(m, i, lights[i].color * share * ww_response(m, to_eye, to_light));
}
