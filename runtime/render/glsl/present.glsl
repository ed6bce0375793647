// Gives the picture to a framebuffer. By default it is made opaque, and encoded as sRGB.
uniform sampler2D source;
uniform ivec2 origin = ivec2(0);  // of the viewport

// By IEC 61966-2-1.
vec3 encoded(vec3 linear) {
    linear = clamp(linear, 0.0, 1.0);
    vec3 curved = 1.055 * pow(linear, vec3(1.0 / 2.4)) - 0.055;
    return mix(curved, 12.92 * linear, lessThanEqual(linear, vec3(0.0031308)));
}

void main() {
#ifdef SAME_SIZE
    pixel = texelFetch(source, ivec2(gl_FragCoord.xy) - origin, 0);
#else
    pixel = texture(source, uv);
#endif
#if defined(OVER) && !defined(LINEAR)
    // It is blended in sRGB, so it has to be multiplied by its alpha there. A glow has none.
    float share = clamp(max(max(pixel.r, pixel.g), max(pixel.b, pixel.a)), 1e-6, 1.0);
    pixel.rgb = encoded(pixel.rgb / share) * share;
#elif !defined(LINEAR)
    pixel.rgb = encoded(pixel.rgb);
#endif
#if !defined(OVER) && !defined(KEEP)
    pixel.a = 1.0;
#endif
}
