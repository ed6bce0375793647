// Decodes sRGB, by IEC 61966-2-1.
uniform sampler2D source;

void main() {
    pixel = texelFetch(source, ivec2(gl_FragCoord.xy), 0);
    vec3 curved = pow((max(pixel.rgb, 0.0) + 0.055) / 1.055, vec3(2.4));
    pixel.rgb = mix(curved, pixel.rgb / 12.92, lessThanEqual(pixel.rgb, vec3(0.04045)));
}
