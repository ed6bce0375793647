// What a blended surface may read of the target that it is drawn on.
uniform vec2 ww_target_size;
uniform sampler2D ww_behind_color, ww_behind_depth;
uniform bool ww_has_depth;

// Unlike `metres_at`, it allows for a mirror's slanted far plane, which passes infinity.
float ww_metres(vec2 uv, float depth) {
    vec4 point = ww_clip_to_camera * vec4(2.0 * vec3(uv, depth) - 1.0, 1.0);
    return point.w > 0.0 ? -point.z / point.w : 1e9;
}

float ww_scene_depth(vec2 uv) {
#ifdef WW_ALPHA_BLEND
    if (ww_has_depth) return ww_metres(uv, textureLod(ww_behind_depth, uv, 0.0).r);
#endif
    return ww_metres(uv, 1.0);
}

vec3 ww_scene_color(vec2 uv) {
#ifdef WW_ALPHA_BLEND
    return textureLod(ww_behind_color, uv, 0.0).rgb;
#else
    return vec3(0.0);
#endif
}
