// What a mesh's material is at one pixel. A `_UV` macro is defined for each map that it has.
in vec3 ww_vertex_position;
in vec3 ww_vertex_normal;
in vec4 ww_vertex_color;
in vec2 ww_vertex_uv0;
in vec2 ww_vertex_uv1;
layout(location = 0) out vec4 pixel;

uniform vec4 ww_material_base_color;
uniform vec3 ww_material_emissive;
uniform float ww_material_metallic, ww_material_roughness;
uniform float ww_material_normal_scale, ww_material_occlusion, ww_material_cutoff;
uniform sampler2D ww_emissive_map, ww_metallic_roughness_map;
uniform sampler2D ww_normal_map, ww_occlusion_map;
uniform mat3 ww_base_color_transform, ww_emissive_transform, ww_metallic_roughness_transform;
uniform mat3 ww_normal_transform, ww_occlusion_transform;

vec2 ww_map_uv(mat3 transform, vec2 uv) {
    return (transform * vec3(uv, 1.0)).xy;
}

#ifdef WW_IN_TANGENT
in vec4 ww_vertex_tangent;

// The normal as its map bends it. MikkTSpace's bakers leave the interpolated axes unnormalised.
vec3 ww_map_normal(vec2 uv) {
    vec3 bend = 2.0 * texture(ww_normal_map, uv).xyz - 1.0;
    if (bend.z == -1.0) bend.z = sqrt(max(1.0 - dot(bend.xy, bend.xy), 0.0));  // BC5 has no blue
    vec3 bitangent = cross(ww_vertex_normal, ww_vertex_tangent.xyz) * sign(ww_vertex_tangent.w);
    vec3 sideways = bend.x * ww_vertex_tangent.xyz + bend.y * bitangent;
    vec3 bent = sideways * ww_material_normal_scale + bend.z * ww_vertex_normal;
    return bent / max(length(bent), 1e-9);
}
#endif

#ifdef WW_MOTION
in vec3 ww_vertex_previous;

vec3 previous_position() {
    return ww_vertex_previous;
}
#endif

#ifdef WW_MADE
void ww_made_shape(inout Surface s);
void ww_made_surface(inout Surface s);
#endif

// White, and facing the side that shows.
Surface ww_plain_surface() {
    Surface s;
    s.position = ww_vertex_position;
    s.normal = ww_vertex_normal / max(length(ww_vertex_normal), 1e-9);
    s.normal *= gl_FrontFacing ? 1.0 : -1.0;
    s.mesh_normal = s.normal;
    s.uv = ww_vertex_uv0;
    s.color = vec3(1.0);
    s.alpha = 1.0;
    s.emissive = vec3(0.0);
    s.metallic = 0.0;
    s.roughness = 0.5;
    s.occlusion = 1.0;
    s.unlit = ww_vertex_normal == vec3(0.0);
    s.toon_bands = s.toon_softness = s.toon_highlight = s.toon_rim = 0.0;
#ifdef WW_MADE_SHAPE
    ww_made_shape(s);
#endif
    return s;
}

// The model's own material.
Surface ww_model_surface() {
    Surface s = ww_plain_surface();
    vec4 base = ww_material_base_color * ww_vertex_color;
    s.emissive = ww_material_emissive;
    s.metallic = ww_material_metallic;
    s.roughness = ww_material_roughness;
#ifdef WW_UNLIT
    s.unlit = true;
#endif
#ifdef WW_BASE_COLOR_UV
    base *= ww_base_texel(ww_map_uv(ww_base_color_transform, WW_BASE_COLOR_UV));
#endif
#ifdef WW_EMISSIVE_UV
    vec2 emissive_uv = ww_map_uv(ww_emissive_transform, WW_EMISSIVE_UV);
    s.emissive *= texture(ww_emissive_map, emissive_uv).rgb;
#endif
#ifdef WW_METALLIC_ROUGHNESS_UV
    vec2 finish_uv = ww_map_uv(ww_metallic_roughness_transform, WW_METALLIC_ROUGHNESS_UV);
    vec4 finish = texture(ww_metallic_roughness_map, finish_uv);
    s.roughness *= finish.g;
    s.metallic *= finish.b;
#endif
#if defined(WW_NORMAL_UV) && defined(WW_IN_TANGENT)
    s.normal = ww_map_normal(ww_map_uv(ww_normal_transform, WW_NORMAL_UV));
    s.normal *= gl_FrontFacing ? 1.0 : -1.0;
#endif
#ifdef WW_OCCLUSION_UV
    vec2 open_uv = ww_map_uv(ww_occlusion_transform, WW_OCCLUSION_UV);
    s.occlusion = mix(1.0, texture(ww_occlusion_map, open_uv).r, ww_material_occlusion);
#endif
    s.color = base.rgb;
#ifndef WW_MODEL_OPAQUE  // whose alpha means nothing, by glTF
    s.alpha = base.a;
#endif
#ifdef WW_MADE_SURFACE
    ww_made_surface(s);
#endif
    return s;
}

// Discards the pixel where the material is masked out.
Surface ww_finished(Surface s) {
    // Where the normal turns within a pixel the surface counts as rougher, or it would sparkle.
    // Derivatives are undefined once a neighbour has been discarded, so they come first.
    vec3 across = dFdx(s.normal), up = dFdy(s.normal);
    float a = s.roughness * s.roughness, turn = dot(across, across) + dot(up, up);
    s.roughness = sqrt(sqrt(min(a * a + min(0.1 * turn, 0.02), 1.0)));
#ifdef WW_ALPHA_MASK
    if (s.alpha < ww_material_cutoff) discard;
#endif
#ifdef WW_ALPHA_BLEND
    s.alpha = clamp(s.alpha, 0.0, 1.0);
#else
    s.alpha = 1.0;
#endif
    return s;
}

#ifndef WW_GRAPH
Surface surface() {
    return ww_finished(ww_model_surface());
}
#endif
