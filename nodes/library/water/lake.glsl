// A lake's waves, ripples and whitecaps.
uniform float wave_height;
uniform vec3 middle;
in vec2 rest;

void main() {
    float apart = max(length(dFdx(rest)), length(dFdy(rest)));
    Swell swell = swell_at(rest, 0.7 * apart);
    // Three sizes, each at its own angle and speed, so that they never line up.
    mat2 along = mat2(waves[0].x, -waves[0].y, waves[0].y, waves[0].x);
    vec2 at = along * rest;
    float patches = texture(patterns, 0.0043 * vec2(0.5, 1.0) * (TURN * at) - 0.0011 * time).a;
    float bias = -0.5 * min(log2(apart / min(length(dFdx(rest)), length(dFdy(rest)))), 3.0);  // at a slant
    vec2 fine = texture(patterns, 0.31 * at - vec2(0.075, 0.01) * time, bias).xy * 0.7;
    fine += texture(patterns, 0.137 * (TURN * at) - vec2(0.035, 0.04) * time, bias).xy * TURN;
    fine += texture(patterns, 0.047 * (at * TURN) - vec2(0.024, -0.013) * time, bias).xy * transpose(TURN) * 0.6;
    float gust = has_wind ? sqrt(length(ww_wind_at(position, time)) / 4.0) : 1.0;
    float strength = (0.03 + 0.03 * min(wave_height, 1.0)) * ripples * gust * (0.5 + 0.9 * patches * patches);

    Sheet sheet;
    vec2 slope = swell.slope / max(1.0 - swell.squeeze, 0.4) + fine * along * strength;
    sheet.facing = vec3(0.0, 1.0, 0.0);
    sheet.slope = slope;
    sheet.variance = swell.lost + 2.0 * strength * strength * smoothstep(0.02, 1.0, apart);
    sheet.lace = 0.6 * texture(patterns, 0.21 * at + 0.012 * fine - 0.008 * time).b;
    sheet.lace += 0.4 * texture(patterns, 0.083 * (TURN * at) + 0.006 * time).a;
    sheet.froth = min(foam * 4.0, 1.0) * 0.75 * smoothstep(0.2, 0.55, swell.squeeze * (0.7 + 0.6 * patches));
    sheet.crest = clamp(swell.offset.y / max(wave_height, 0.5) * 2.0, 0.0, 1.0);
    sheet.falling = 0.0;
    pixel = shaded(sheet, middle.y, apart);
}
