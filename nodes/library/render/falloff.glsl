// Point and spot lights fade with distance and with angle by KHR_lights_punctual.
float ww_falloff(vec3 offset, float range) {
    float square = max(dot(offset, offset), 1e-4), reach = square / max(range * range, 1e-8);
    return max(1.0 - reach * reach, 0.0) / square;
}

vec3 ww_towards(vec3 offset) {
    return offset * inversesqrt(max(dot(offset, offset), 1e-4));
}

float ww_cone(int i, vec3 to_light) {
    float inside = dot(-to_light, lights[i].direction) - lights[i].cos_edge;
    float cone = clamp(inside / max(lights[i].cos_core - lights[i].cos_edge, 1e-3), 0.0, 1.0);
    return lights[i].kind == SPOT ? cone * cone : 1.0;
}
