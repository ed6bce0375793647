// What blades, shells and the ground between them agree on, so that their mean colour is one.
uniform vec4 ww_grass_size;    // the height, a blade's width, blades a square metre, and patchiness
uniform vec4 ww_grass_color;   // with how far it bends
uniform vec4 ww_grass_tips;    // with the mean height of the shells' strands
uniform vec4 ww_grass_fade;    // where fins start to thin, and end; where shells end; the most shells
uniform sampler2D ww_grass_cover;

// The share of the fins that stand at a distance. They widen as they thin. fading.py has its twin.
float ww_grass_kept(float far) {
    float thinned = min(ww_grass_fade.x / far, 1.0);
    return thinned * thinned;
}

float ww_grass_standing(float far) {
    return 1.0 - smoothstep(0.5, 1.0, far / ww_grass_fade.y);
}

// Shells would show as slices at a grazing angle, so there they give way to fins.
float ww_grass_shells(float far, float steepness) {
    float near = 1.0 - smoothstep(0.2, 1.0, far / min(ww_grass_fade.z, ww_grass_fade.y));
    return ww_grass_fade.w * near * smoothstep(0.25, 0.7, steepness);
}

vec3 ww_grass_ramp(float height) {
    return mix(vec3(0.13, 0.16, 0.12), ww_grass_tips.rgb, height);
}

// What multiplies the ground's colour: this, plus `slope` for each share of the grass's height.
// It is divided by the ramp at the mean height that the eye meets, so its own mean is constant.
vec3 ww_grass_shade(vec3 at, vec3 up, float cover, float time, out vec3 slope) {
    float far = distance(eye, at), steepness = clamp(dot(eye - at, up) / far, 0.03, 1.0);
    float standing = ww_grass_standing(far), aslant = sqrt(1.0 - steepness * steepness);
    float depth = ww_grass_size.x * ww_grass_size.y * ww_grass_size.z * sqrt(ww_grass_kept(far));
    depth *= 0.5 * cover * standing * (aslant / steepness + 0.45);
    float shelled = min(ww_grass_shells(far, steepness), 1.0);
    float mean = 0.8 * depth / (depth + 2.5) + exp(-depth) * shelled * 0.6 * ww_grass_tips.w;
    // Perspective squeezes the far blades into a few rows, so contrast falls by distance's logarithm.
    float contrast = clamp(0.42 * log(ww_grass_fade.y / far), 0.0, 1.0) * smoothstep(0.0, 0.3, mean);
    vec3 color = ww_grass_color.rgb * mix(vec3(1.0), ww_grass_tips.rgb, 0.5);
    // Bent grass is paler, so gusts run over a field as waves, however far away it is.
    color *= 1.0 + 0.035 * min(ww_grass_color.w, 2.0) * clamp(
        length(ww_wind_at(at * 2.5, time * 2.0)) - length(ww_wind_at(at.zyx * 1.1, time)), -4.0, 4.0
    );
    vec3 scale = color * contrast / ww_grass_ramp(mean);
    slope = (ww_grass_ramp(1.0) - ww_grass_ramp(0.0)) * scale;
    return color * (1.0 - contrast) + ww_grass_ramp(0.0) * scale;
}

// Tussocks, from -1 to 1: lush and tall, or short and dry. Both are the terrain's finest noise.
float ww_grass_lushness(float broad, float fine) {
    return clamp((broad - 0.5) * 2.6 + (fine - 0.5) * 2.0, -1.0, 1.0) * ww_grass_size.w;
}

vec3 ww_grass_mottle(float lushness) {
    return 1.0 - lushness * vec3(0.6, 0.32, 0.4);
}
