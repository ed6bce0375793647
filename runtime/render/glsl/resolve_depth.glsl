#if SAMPLES > 1
uniform sampler2DMS source;
#else
uniform sampler2D source;
#endif

// The farthest sample's depth hides nothing that shows at the pixel's centre.
// An average would lie on neither surface.
void main() {
    float picked = texelFetch(source, ivec2(gl_FragCoord.xy), 0).r;
    for (int i = 1; i < SAMPLES; i++) {
        picked = PICK(picked, texelFetch(source, ivec2(gl_FragCoord.xy), i).r);
    }
    gl_FragDepth = picked;
}
