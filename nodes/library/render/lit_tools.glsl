// What hooks, and shaders that are given to `lighting`, may call.
uniform mat4 ww_world_to_clip;

// Where a point is in the camera's picture, as `world_at` takes it: its uv, then its depth.
vec3 screen_at(vec3 position) {
    vec4 clip = ww_world_to_clip * vec4(position, 1.0);
    return 0.5 + 0.5 * clip.xyz / max(clip.w, 1e-9);
}

// A white, matt and lit surface, for a shader that has no `surface()`.
Surface plain_surface(vec3 position, vec3 normal) {
    Surface s;
    s.position = position;
    s.normal = s.mesh_normal = normal;
    s.uv = vec2(0.0);
    s.color = vec3(1.0);
    s.emissive = vec3(0.0);
    s.alpha = s.roughness = s.occlusion = 1.0;
    s.metallic = s.toon_bands = s.toon_softness = s.toon_highlight = s.toon_rim = 0.0;
    s.unlit = false;
    return s;
}
