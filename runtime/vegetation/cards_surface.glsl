void ww_made_shape(inout Surface s) {
    float level = ww_sheet_level(s.uv * vec2(textureSize(ww_sheet_color, 0)));
    vec4 color = textureLod(ww_sheet_color, s.uv, level);
    ww_show(s, color, textureLod(ww_sheet_shape, s.uv, level), level);
}
