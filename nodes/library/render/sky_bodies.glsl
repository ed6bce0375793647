// Enlarges the dome, and adds the sun, the moon and the stars where they show through it.
uniform sampler2D dome, shapes;
uniform mat3 rays, to_stars;
uniform vec3 to_sun, to_moon, sun_disc, moon_disc;
uniform float starlight, pixel_angle;

const float SUN_RADIUS = 0.011, MOON_RADIUS = 0.02;  // more than in life, as people remember them

vec3 hashed(vec3 cell) {
    cell = fract(cell * vec3(0.1031, 0.1173, 0.0971));
    cell += dot(cell, cell.yzx + 31.7);
    return fract((cell.xxy + cell.yzz) * cell.zyx);
}

// One in each cell of a cube's faces, and most are too faint to see.
vec3 stars(vec3 way) {
    vec3 size = abs(way);
    float most = max(size.x, max(size.y, size.z));
    vec3 face = (most == size.x ? way.yzx : most == size.y ? way.zxy : way) / most;
    float number = face.z * (most == size.x ? 90.0 : most == size.y ? 190.0 : 290.0);
    vec3 chance = hashed(vec3(floor(48.0 * face.xy), number));
    float off = length(fract(48.0 * face.xy) - 0.2 - 0.6 * chance.xy) * most / 48.0;
    float width = clamp(0.6 * pixel_angle, 0.0005, 0.0016);
    float strength = 0.012 / (1.006 - chance.z) - 0.011;
    vec3 color = mix(vec3(0.7, 0.82, 1.0), vec3(1.0, 0.86, 0.7), fract(37.0 * chance.x));
    return color * strength * exp(-off * off / (width * width)) * (0.001 / width);
}

vec4 moon(vec3 way) {
    vec3 off = (way - to_moon) / MOON_RADIUS;
    float shown = clamp((1.0 - length(off)) * MOON_RADIUS / pixel_angle + 0.5, 0.0, 1.0);
    vec3 normal = off - to_moon * sqrt(max(1.0 - dot(off, off), 0.0));
    vec3 own = to_stars * off;
    float seas = textureLod(shapes, 0.07 * vec2(own.x + own.z, own.y), 0.0).a;
    float lit = smoothstep(-0.03, 0.25, dot(normal, to_sun)) + 0.012 * starlight;
    return vec4(moon_disc * lit * mix(0.38, 0.85, smoothstep(0.3, 0.62, seas)), 1.0) * shown;
}

void main() {
    vec3 way = normalize(rays * vec3(2.0 * uv - 1.0, 1.0));
    vec4 soft = textureLod(dome, uv, 0.0);
    float off = distance(way, to_sun), edge = (SUN_RADIUS - off) / pixel_angle + 0.5;
    float glare = 3.0 * SUN_RADIUS * SUN_RADIUS / (off * off + 0.5 * SUN_RADIUS * SUN_RADIUS);
    vec3 light = sun_disc * (40.0 * clamp(edge, 0.0, 1.0) + glare);
    if (starlight > 0.0) light += stars(to_stars * way) * starlight * min(5.0 * way.y, 1.0);
    if (distance(way, to_moon) < MOON_RADIUS + pixel_angle) {
        vec4 face = moon(way);
        light = light * (1.0 - face.a) + face.rgb;
    }
    light = soft.rgb + light * soft.a * float(way.y > 0.0);
    // A little noise hides the steps that a screen makes of so slow a gradient.
    float grain = fract(dot(gl_FragCoord.xy, vec2(0.7548777, 0.5698403))) - 0.5;
    pixel = vec4(min(light + 0.008 * grain * sqrt(light), 65000.0), 1.0);
}
