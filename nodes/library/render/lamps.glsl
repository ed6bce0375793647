// What one light gives a surface.

bool ww_is_toon(Surface m) {
#ifdef WW_TOON
    return m.toon_bands > 0.0;
#else
    return false;
#endif
}

vec3 ww_response(Surface m, vec3 to_eye, vec3 to_light) {
#ifdef WW_HORIZON
    float share = ww_horizon_share(to_light);
#else
    const float share = 1.0;
#endif
    if (ww_is_toon(m)) return share * ww_toon(m, to_eye, to_light);
    return share * ww_reflected(m, to_eye, to_light);
}

vec3 ww_lamplight(Surface m, vec3 to_eye, int i) {
    vec3 offset = lights[i].position - m.position, to_light = ww_towards(offset);
    float share = ww_falloff(offset, lights[i].range);
#ifdef WW_SPOTS
    share *= ww_cone(i, to_light);
#endif
    if (share <= 0.0) return vec3(0.0);
    return ww_hooked_direct(m, i, lights[i].color * share * ww_response(m, to_eye, to_light));
}
