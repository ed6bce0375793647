uniform sampler2D source;

void main() {
    gl_FragDepth = 1.0 - texelFetch(source, ivec2(gl_FragCoord.xy), 0).r;
}
