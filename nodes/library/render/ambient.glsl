// What a surface gives back of the light from all round. A white one gives back all of it.
uniform float ww_environment_intensity;

#ifdef WW_PANORAMA
uniform sampler2D ww_environment_reflectance;

// The light that GGX loses has bounced again, and leaves scattered (Fdez-Aguera, 2019).
vec3 ww_rebounded(vec3 head_on, vec3 once, float lost) {
    vec3 average = mix(head_on, vec3(1.0), 1.0 / 21.0);
    return once * average * lost / (1.0 - average * lost);
}

vec3 ww_surroundings(Surface m, vec3 to_eye) {
    // A rough surface's lobe leans from the mirror's direction towards the normal.
    float a = m.roughness * m.roughness;
    vec3 direction = mix(reflect(-to_eye, m.normal), m.normal, a * a);
    vec3 mirrored = ww_panorama(direction, m.roughness);
    vec3 scattered = ww_panorama_level(ww_panorama_uv(m.normal), WW_LEVELS);
    scattered = ww_hooked_scattered(m, scattered * ww_environment_intensity);
    mirrored = ww_hooked_mirrored(m, direction, mirrored * ww_environment_intensity);
    vec2 size = vec2(textureSize(ww_environment_reflectance, 0));
    vec2 at = (0.5 + vec2(dot(m.normal, to_eye), m.roughness) * (size - 1.0)) / size;
    vec2 terms = textureLod(ww_environment_reflectance, at, 0.0).rg;
    float lost = 1.0 - terms.x - terms.y;
    vec3 coat = vec3(0.04 * terms.x + terms.y), shine = m.color * terms.x + terms.y;
    vec3 again = ww_rebounded(vec3(0.04), coat, lost);
    vec3 dielectric = coat * mirrored + (again + m.color * (1.0 - coat - again)) * scattered;
    vec3 metal = shine * mirrored + ww_rebounded(m.color, shine, lost) * scattered;
    return mix(dielectric, metal, m.metallic);
}
#else
// A sky of one colour over a ground of another. A rough surface blurs the horizon.
vec3 ww_surroundings(Surface m, vec3 to_eye) {
    float blur = max(m.roughness, 0.02);
    vec3 direction = mix(reflect(-to_eye, m.normal), m.normal, blur * blur);
    vec3 mirrored = mix(ambient_ground, ambient_sky, smoothstep(-blur, blur, direction.y));
    vec3 scattered = mix(ambient_ground, ambient_sky, 0.5 + 0.5 * m.normal.y);
    scattered = ww_hooked_scattered(m, scattered * ww_environment_intensity);
    mirrored = ww_hooked_mirrored(m, direction, mirrored * ww_environment_intensity);
    float edge = ww_grazing(dot(m.normal, to_eye)) * (1.0 - m.roughness);
    vec3 dielectric = mix(m.color * scattered, mirrored, mix(0.04, 1.0, edge));
    vec3 metal = mix(m.color, vec3(1.0), edge) * mirrored;
    return mix(dielectric, metal, m.metallic);
}
#endif
