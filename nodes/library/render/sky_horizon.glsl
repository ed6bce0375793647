// The colour that far things fade to. light.py fits these curves to the sky.
uniform vec3 $horizon[4];
uniform vec2 $bearing;  // of the sun

vec3 $horizon_at(vec3 way) {
    float near = 0.5 + 0.5 * dot(way.xz, $bearing), far = 1.0 - near, peak = near * near;
    vec3 light = far * (far * $horizon[0] + 2.0 * near * $horizon[1]) + peak * $horizon[2];
    peak *= peak;
    peak *= peak;
    return max(light + peak * peak * $horizon[3], 0.0);
}
