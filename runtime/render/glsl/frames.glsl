// A model's base colour map, or its cross-fades: between frames, or from one map to another.
uniform sampler2D ww_base_color_map;

// It takes premultiplied colours, so that what is clear has no say, and gives a straight one.
vec4 ww_cross_fade(vec4 former, vec4 next, float share) {
    vec4 color = mix(former, next, share);
    color.rgb /= max(color.a, 1e-6);
    // A mixed alpha would cross a mask's cutoff everywhere at once.
#if defined(WW_ALPHA_MASK) && defined(WW_UNDITHERED)
    color.a = share < 0.5 ? former.a : next.a;
#elif defined(WW_ALPHA_MASK)
    color.a = ww_is_within(share) ? next.a : former.a;
#endif
    return color;
}

#if defined(WW_FRAMES)
flat in float ww_vertex_frame;  // 2.25 is a quarter of the way from the third to the fourth
uniform sampler2DArray ww_frames;

vec4 ww_base_texel(vec2 uv) {
    float first = floor(ww_vertex_frame), count = float(textureSize(ww_frames, 0).z);
    vec4 next = texture(ww_frames, vec3(uv, first + 1.5 < count ? first + 1.0 : 0.0));
    return ww_cross_fade(texture(ww_frames, vec3(uv, first)), next, ww_vertex_frame - first);
}
#elif defined(WW_FORMER_MAP)
uniform sampler2D ww_former_map;
uniform float ww_map_share;

vec4 ww_base_texel(vec2 uv) {
    vec4 a = texture(ww_former_map, uv), b = texture(ww_base_color_map, uv);
#if defined(WW_ALPHA_OPAQUE) || defined(WW_MODEL_OPAQUE)  // whose alpha means nothing
    return mix(a, b, ww_map_share);
#else
    return ww_cross_fade(vec4(a.rgb * a.a, a.a), vec4(b.rgb * b.a, b.a), ww_map_share);
#endif
}
#else
vec4 ww_base_texel(vec2 uv) {
    return texture(ww_base_color_map, uv);
}
#endif
