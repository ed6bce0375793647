// A river's ripples, rapids and falls.
uniform float half_width;
in vec3 facing;
in vec2 flow;
in vec4 ribbon;

// Ripples' slopes and foam's lace, carried along for a short while and then begun anew.
vec3 carried(float beat) {
    float age = fract(beat) - 0.5;
    vec2 at = position.xz - flow * age * 1.2 + fract(floor(beat) * vec2(0.618, 0.377)) * 9.0;
    vec2 across = dFdx(position.xz), up = dFdy(position.xz);
    vec4 fine = textureGrad(patterns, 0.27 * at, 0.27 * across, 0.27 * up);
    vec4 broad = textureGrad(patterns, 0.09 * (TURN * at), 0.09 * (TURN * across), 0.09 * (TURN * up));
    return vec3(0.7 * fine.xy + broad.xy * TURN, 0.6 * fine.b + 0.4 * broad.a - 0.5);
}

void main() {
    float apart = max(length(dFdx(position)), length(dFdy(position)));
    // Two such, half a beat apart. Places differ in their beat, or the whole river would pulse.
    float beat = time / 1.2 + texture(patterns, 0.02 * position.xz).a;
    float share = abs(2.0 * fract(beat) - 1.0);
    vec2 shares = normalize(vec2(1.0 - share, share));
    vec3 moving = carried(beat) * shares.x + carried(beat + 100.5) * shares.y;
    vec2 down = vec2(ribbon.x * half_width, ribbon.y - time);
    float streaks = 0.45 * texture(patterns, down * vec2(0.21, 0.13)).a;
    streaks += 0.33 * texture(patterns, down * vec2(0.6, 0.41)).a;
    streaks += 0.22 * texture(patterns, down * vec2(0.5, 1.7)).b;
    streaks = 0.5 + 1.25 * (streaks - 0.5);

    Sheet sheet;
    sheet.facing = normalize(facing);
    sheet.falling = smoothstep(0.85, 0.55, sheet.facing.y);
    float strength = ripples * (0.022 + 0.014 * min(length(flow), 4.0)) + 0.08 * ribbon.w;
    sheet.slope = moving.xy * strength * (1.0 - sheet.falling);
    sheet.variance = 2.0 * strength * strength * smoothstep(0.02, 1.0, apart);
    sheet.lace = mix(moving.z + 0.5, streaks, max(sheet.falling, 0.5 * ribbon.w));
    sheet.froth = 0.72 * ribbon.w;
    sheet.crest = ribbon.w;
    vec4 light = shaded(sheet, position.y, apart);
    float inside = (1.0 - abs(ribbon.x)) * half_width - sheet.falling * (1.0 - streaks) * min(0.5 * half_width, 0.9);
    pixel = light * smoothstep(0.0, 0.15, inside) * smoothstep(0.0, 1.0, ribbon.z);
    if (pixel.a < 0.02 || (is_mirrored && sheet.facing.y > 0.9)) discard;
}
