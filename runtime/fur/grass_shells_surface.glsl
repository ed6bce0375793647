uniform sampler2D ww_grass_strands, ww_grass_cover;
in vec4 ww_grass_low, ww_grass_rise, ww_grass_slice;
in float ww_grass_inside;

void ww_made_surface(inout Surface s) {
    vec4 strand = texture(ww_grass_strands, ww_grass_slice.xy);
    float cover = textureLod(ww_grass_cover, s.uv, 0.0).r * step(0.0, ww_grass_inside);
    float shown = min(ww_grass_slice.w, cover * 1.5 - 0.5);  // strands come and go one by one
    s.alpha = strand.r > ww_grass_slice.z && strand.g < shown ? 1.0 : 0.0;
    float height = min(strand.r, ww_grass_slice.z + ww_grass_rise.w);
    s.color *= clamp((ww_grass_low.rgb + ww_grass_rise.rgb * height) * (0.7 + 0.6 * strand.g), 0.0, 1.0);
    s.occlusion *= ww_grass_low.a;
}
