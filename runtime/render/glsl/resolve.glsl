#if SAMPLES > 1
uniform sampler2DMS source;
#else
uniform sampler2D source;
#endif

void main() {
    vec4 sum = vec4(0.0);
    float total = 0.0;
    for (int i = 0; i < SAMPLES; i++) {
        vec4 value = texelFetch(source, ivec2(gl_FragCoord.xy), i);
        // One sample far above white would swamp the rest, and the edge of a lamp would be jagged.
        float weight = 1.0 / max(1.0, max(value.r, max(value.g, value.b)));
        sum += value * weight;
        total += weight;
    }
    pixel = sum / total;
}
