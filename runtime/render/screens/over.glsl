// The layer over the picture. They are blended in sRGB, as artists' tools and browsers do it.
uniform sampler2D color, layer;

void main() {
#ifdef SAME_SIZE
    pixel = texelFetch(color, ivec2(gl_FragCoord.xy), 0);
#else
    pixel = texture(color, uv);
#endif
    vec4 over = texelFetch(layer, ivec2(gl_FragCoord.xy), 0);
    if (over != vec4(0.0)) pixel = decoded(over + encoded(pixel) * (1.0 - over.a));
}
