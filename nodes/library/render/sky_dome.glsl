// The sky and its clouds, but for what is sharp. Lengths are in kilometres.
uniform sampler2D table, shapes, billows;
uniform vec3 cloud_way, cloud_direct, cirrus_direct, cloud_ambient, deck;
uniform vec3 ground, to_moon, moon_halo;
uniform vec2 place;  // of the eye among the clouds, in periods
uniform float cover, overcast, starlight, thickness;  // the last is of the air, for each kilometre
uniform mat3 to_stars;
uniform int steps;

const float EARTH = 6360.0, BASE = 1.3, DEPTH = 0.7, CIRRUS = 8.0, PERIOD = 18.0;

float reach(float rise, float height) {
    float lift = height * (2.0 * EARTH + height);
    return lift / (sqrt(EARTH * EARTH * rise * rise + lift) + EARTH * rise);
}

float lobe(float cosine, float g) {
    float square = 1.0 + g * g - 2.0 * g * cosine;
    return (1.0 - g * g) * inversesqrt(square) / square;
}

vec3 clear_sky(vec3 way) {
    float turn = acos(clamp(dot(normalize(way.xz + 1e-7), $bearing), -1.0, 1.0)) / 3.14159265;
    vec2 size = vec2(textureSize(table, 0));
    vec3 light = textureLod(table, (0.5 + sqrt(vec2(turn, way.y)) * (size - 1.0)) / size, 0.0).rgb;
    if (starlight > 0.0) {  // the Milky Way
        vec3 among = to_stars * way;
        float off = dot(among, vec3(-0.19, 0.46, -0.87));
        float dust = textureLod(shapes, 0.5 * among.xy + 0.37 * among.z, 0.0).a;
        float rift = off + 0.25 * dust - 0.12, band = max(2.0 * dust - 0.3, 0.0);
        band *= exp(-28.0 * off * off) * (1.0 - 0.8 * exp(-300.0 * rift * rift));
        light += vec3(0.017, 0.017, 0.022) * band * starlight * min(3.0 * way.y, 1.0);
    }
    return light + moon_halo * (lobe(dot(way, to_moon), 0.94) * 0.1 + lobe(dot(way, to_moon), 0.6));
}

// How far a point is inside a cloud, given the shape there and its share of the way up.
float inside(float shape, float up) {
    return (shape - 1.0 + 1.12 * cover * (0.7 + 0.3 * cover)) / (0.2 + 0.8 * cover) - 0.7 * up * up - 0.04;
}

// The light of the heaped clouds, and the share of what is behind that they let through.
vec4 heaps(vec3 way, float stagger) {
    float near = reach(way.y, BASE), stride = (reach(way.y, BASE + DEPTH) - near) / float(steps);
    float cosine = dot(way, cloud_way), silver = 0.55 + 0.17 * lobe(cosine, 0.75);
    float sun = 0.0, sky = 0.0, clear = 1.0;
    int i = 0;
    do {
        float along = float(i) + stagger, up = along / float(steps);
        vec2 at = place + way.xz * (near + stride * along) / PERIOD;
        vec4 shape = textureLod(shapes, at, 0.0);
        vec4 levels = max(1.0 - abs(3.0 * up - vec4(0.0, 1.0, 2.0, 3.0)), 0.0);
        float lump = dot(textureLod(billows, 5.0 * at + 0.03 * up, 0.0), levels);
        lump *= inversesqrt(dot(levels, levels));
        float outline = inside(shape.r, up);
        float depth = outline - 0.04 + (0.13 + 0.07 * up) * lump * min(6.0 * max(outline + 0.45, 0.0), 1.0);
        float density = clamp(4.0 * depth, 0.0, 1.0) * min(14.0 * up, 1.0);
        float sunward = shape.r + dot(shape.gb, cloud_way.xz) * 0.35 / PERIOD;
        float shade = max(inside(sunward, up + 0.55 * cloud_way.y) - 0.11 * lump + 0.08, 0.0);
        float caught = clear * (1.0 - exp(-16.0 * density * stride));
        float lit = 1.0 / (1.0 + 4.5 * shade);
        sun += caught * lit * lit * mix(0.55, silver, lit) * (0.6 + 0.4 * min(4.0 * up, 1.0));
        sky += caught * (0.66 + 0.6 * up - 0.07 * lump);
        clear -= caught;
    } while (++i < steps && clear > 0.01);
    vec3 around = mix(cloud_ambient, vec3(dot(cloud_ambient, vec3(0.3))), 0.3) + 0.3 * ground;
    vec3 light = 0.62 * cloud_direct * sun + around * sky;
    light /= 1.0 + 0.25 * max(light.r, light.g) / max(1.0 - clear, 0.01);

    // An overcast glows from within, most where it is thin.
    vec2 at = place + way.xz * near / PERIOD;
    vec4 broad = textureLod(shapes, at, 0.0);
    float rolls = textureLod(shapes, 2.0 * at + 0.02 * broad.r, 0.0).a;
    float thin = 1.35 - 0.55 * broad.r + 0.66 * (0.5 - rolls) + 0.02 * lobe(cosine, 0.7);
    clear = max(clear - 0.01, 0.0) / 0.99 * (1.0 - overcast * overcast * overcast * overcast);
    return vec4(mix(light, deck * thin * (1.0 - clear), overcast), clear);
}

// With the share of the sun, the moon and the stars that shows.
vec4 dome(vec3 way, float stagger) {
    vec3 horizon = $horizon_at(way);
    if (way.y <= 0.0) return vec4(mix(horizon, ground, smoothstep(0.02, 0.9, -way.y)), 0.0);
    vec3 behind = mix(clear_sky(way), horizon, overcast * exp(-6.0 * way.y));
    vec4 light = vec4(behind, 1.0);
    if (cover > 0.0) {
        vec2 at = place + way.xz * reach(way.y, CIRRUS) / PERIOD;
        float broad = textureLod(shapes, 0.125 * at + 0.4, 0.0).a;
        float wisp = textureLod(shapes, at * vec2(0.125, 0.5) + 0.06 * broad, 0.0).a;
        float veil = smoothstep(0.4, 1.1, wisp) * smoothstep(0.3, 0.7, broad);
        veil *= 0.45 * min(4.0 * cover, 1.0) * smoothstep(0.02, 0.2, way.y);
        vec3 ice = cirrus_direct * (0.3 + 0.05 * lobe(dot(way, cloud_way), 0.7)) + cloud_ambient;
        light = mix(light, vec4(ice / (1.0 + 0.3 * ice.r), 0.3), veil);

        vec4 cloud = heaps(way, stagger);
        float seen = exp(-thickness * reach(way.y, BASE));
        vec3 air = mix(behind, horizon, overcast);
        // A cloud that is lost in the haze mustn't hide a low sun.
        float faint = 0.25 * (1.0 - cloud.a) * (1.0 - overcast) * smoothstep(0.3, 0.6, 1.0 - seen);
        light = vec4(mix(air * (1.0 - cloud.a), cloud.rgb, seen), faint) + light * cloud.a;
    }
    return mix(vec4(horizon, light.a), light, smoothstep(0.0, 0.035, way.y));
}

// The four pixels of each square look at four depths, and are then averaged.
float stagger() {
    ivec2 at = ivec2(gl_FragCoord.xy) & 1;
    return (float(2 * (at.x ^ at.y) + at.y) + 0.5) / 4.0;
}
