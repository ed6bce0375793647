// Lights any water's surface: what it mirrors, what shows through it, and its foam.
// Loops end at uniforms: unrolled, they take a software renderer seconds to compile.
uniform sampler2D mirror, beyond;
uniform mat4 to_mirror;
uniform vec4 plunges[PLUNGES];
uniform int plunge_count, one;
uniform float mirror_level, foam, rain;
uniform bool is_mirrored, has_wind, has_beyond;
in vec3 position;

const float INDEX = 1.333;

struct Sheet {
    vec3 facing;  // its normal with no waves
    vec2 slope;
    float variance;  // of the slopes that are too fine to see
    float lace;  // foam shows first where this is highest
    float froth;  // how much foam it has of its own
    float crest;  // how thin it is, so that light comes through
    float falling;
};

float depth_at(vec2 at) {
    return texelFetch(depths, ivec2(clamp(at * target_size, vec2(0.0), target_size - 1.0)), 0).r;
}

// What a pixel shows. The sky is far off.
vec3 seen_at(vec2 at) {
    float far = depth_at(at);
    return far < 1.0 ? world_at(at, far) : position - direction_to_eye(position) * 1e4;
}

// The blended parts and sprites that are on the far side.
vec4 beyond_at(vec2 at) {
    return has_beyond ? textureLod(beyond, at, 0.0) : vec4(0.0);
}

// Whether all that is filtered into a place of the picture lies behind the surface.
bool is_behind(vec2 at) {
    float nearest = 1.0;
    vec2 corner = vec2(0.0);
    int i = 0;
    do {
        nearest = min(nearest, depth_at(at + corner / target_size));
        corner = 3.0 * vec2(i & 1, i >> 1) - 1.5;
    } while (++i < 5 * one);
    return nearest >= gl_FragCoord.z;
}

// Where the picture has what shows through, `gap` metres on. It is never something in front.
vec2 refracted(vec2 here, vec3 tilt, float gap) {
    vec2 shift = screen_at(position - tilt * min(gap, 2.5) * 0.6).xy - screen_at(position).xy;
    shift /= 1.0 + 25.0 * length(shift);
    for (int i = 0; !is_behind(here + shift); i++) {
        if (i >= one) return here;
        shift *= 0.4;
    }
    return here + shift;
}

// From 1 where something stands in the water, to 0 at `foam` metres from it.
float beside_things(float turn) {
    float nearest = foam, i = 0.5;
    do {
        float angle = turn + 2.39996 * i;
        vec3 tap = position + vec3(cos(angle), 0.0, sin(angle)) * foam * (0.1 + 0.11 * i);
        nearest = min(nearest, length((seen_at(screen_at(tap).xy) - position) * vec3(1.0, 1.5, 1.0)));
    } while (++i < float(8 * one));
    return 1.0 - nearest / foam;
}

// The slopes of the rings that raindrops leave.
vec2 raindrops(vec2 at) {
    vec2 cell = floor(at);
    vec3 chance = fract(sin(vec3(cell.x + 37.0 * cell.y) * vec3(1.31, 2.17, 3.73)) * 437.585);
    vec2 outward = at - cell - 0.3 - 0.4 * chance.xy;
    float age = fract(1.4 * time + chance.z), gap = length(outward), ring = (gap - 0.27 * age) * 45.0;
    return outward / max(gap, 1e-3) * sin(ring) * exp(-0.12 * ring * ring) * (1.0 - age) * (1.0 - age);
}

// Falls churn the water round their feet, and send rings out over it.
void stir(inout Sheet sheet, float apart) {
    for (int i = 0; i < plunge_count; i++) {
        vec3 away = (position - plunges[i].xyz) * vec3(1.0, 1.5, 1.0);
        float gap = length(away), share = gap / plunges[i].w;
        if (share > 3.0) continue;
        vec2 spreading = vec2(atan(away.z, away.x) * 0.31831, 0.09 * (gap - 0.9 * time));
        vec4 churn = textureLod(patterns, spreading, log2(max(apart * 20.0, 1.0)));
        float near = smoothstep(1.7, 0.2, share) * (1.0 - sheet.falling);
        sheet.lace = mix(sheet.lace, 0.5 * (churn.a + churn.b), 0.6 * min(2.0 * near, 1.0));
        sheet.froth = max(sheet.froth, 0.85 * near);
        sheet.crest = max(sheet.crest, near);
        sheet.slope += away.xz / max(gap, 0.1) * churn.y * 0.14 * smoothstep(3.0, 0.5, share);
    }
    if (rain > 0.0) {
        vec2 rings = raindrops(2.1 * position.xz) + raindrops(2.9 * (TURN * position.xz)) * TURN;
        sheet.slope += 0.45 * rain * rings * smoothstep(0.08, 0.01, apart);
        sheet.variance += 0.004 * rain * smoothstep(0.01, 0.08, apart);
    }
}

// The scene if there is a picture of it for this level and direction, and else the sky.
vec3 reflected(Surface s, vec3 to_eye, float still, float variance, float sunk) {
    vec3 ray = reflect(-to_eye, s.normal);
    ray = normalize(vec3(ray.x, abs(ray.y) + 0.02, ray.z));  // one that dips meets the next wave
    s.normal = normalize(ray + to_eye);
    s.color = vec3(1.0);
    s.metallic = 1.0;
    vec3 sky = ww_surroundings(s, to_eye);
    float trust = smoothstep(3.0, 1.0, abs(still - mirror_level)) * smoothstep(0.7, 0.95, s.mesh_normal.y);
    if (trust <= 0.0) return sky;
    vec3 start = vec3(position.x, mirror_level, position.z);
    float reach = 1.0 + 0.35 * distance(eye, position);
    // The picture ends at the shore, so a ray mustn't stray that way, nor far in the shallows.
    vec3 level = reflect(-to_eye, vec3(0.0, 1.0, 0.0));
    ray.y = max(ray.y, level.y * mix(1.0, 0.6, smoothstep(0.1, 0.35, level.y)));
    ray = mix(level, ray, smoothstep(0.0, 1.5, sunk));
    vec4 clip = to_mirror * vec4(start + ray * reach, 1.0);
    vec2 at = 0.5 + 0.5 * clip.xy / max(clip.w, 1e-4);
    float smear = min(0.2 * sqrt(variance), 0.03) * smoothstep(0.0, 1.5, sunk);
    vec3 sum = vec3(0.0);
    // The sun's disc is left to the glitter.
    float i = -2.0;
    do {
        sum += min(textureLod(mirror, at + vec2(0.0, 0.5 * smear * i), 0.0).rgb, 3.0);
    } while (++i < float(3 * one));
    return mix(sky, sum / 5.0, trust * smoothstep(0.6, 0.5, abs(at.y - 0.5)));
}

// The sky shows within Snell's window, and round that the surface mirrors the depths.
vec3 from_below(vec3 normal, vec3 to_eye, vec2 here) {
    float cosine = abs(dot(normal, to_eye)), sine = INDEX * sqrt(max(1.0 - cosine * cosine, 0.0));
    vec2 there = refracted(here, 4.0 * vec3(normal.x, 0.0, normal.z), 3.0);
    vec4 blended = beyond_at(there);
    vec3 above = textureLod(behind, there, 0.0).rgb * (1.0 - blended.a) + blended.rgb;
    vec3 murk = deep * daylight() * (1.2 + 9.0 * cosine * cosine);
    return mix(murk, above, smoothstep(1.02, 0.9, sine));
}

// `still` is its height with no waves, and `apart` the metres that a pixel spans.
vec4 shaded(Sheet sheet, float still, float apart) {
    stir(sheet, apart);
    vec2 here = gl_FragCoord.xy / target_size;
    vec3 to_eye = direction_to_eye(position), tilt = -vec3(sheet.slope.x, 0.0, sheet.slope.y);
    if (sheet.falling > 0.0 && dot(sheet.facing, to_eye) < 0.0) sheet.facing = -sheet.facing;
    vec3 normal = normalize(sheet.facing + tilt);
#ifdef UNDER
    return vec4(from_below(normal, to_eye, here), 1.0);
#else
    normal = normalize(normal + to_eye * max(0.03 - dot(normal, to_eye), 0.0));

    vec3 under = seen_at(here);
    float gap = max(dot(position - under, to_eye), 0.0), sunk = max(position.y - under.y, 0.0);
    if (depth_at(here) >= 1.0) sunk = gap;
    vec2 there = refracted(here, tilt, gap);
    vec3 bed = seen_at(there);
    float depth = depth_at(there) < 1.0 ? max(position.y - bed.y, 0.0) : 1e3;
    float path = depth + min(distance(bed, position), 4.0 * depth + 0.3 * distance(bed, position));
    vec3 clear = exp(-absorption * mix(path, 0.3, sheet.falling));

    float froth = sheet.froth;
    if (foam > 0.0) {
        float shore = max(1.0 - max(2.0 * sunk, 0.25 * gap) / foam, 0.0);
        float lapping = 0.85 + 0.15 * sin(9.0 * shore - 1.3 * time + 4.0 * sheet.lace);
        froth = max(froth, 0.7 * max(shore * lapping, beside_things(20.0 * sheet.lace)));
    }
    float soft = 0.16 + 0.2 * smoothstep(0.03, 0.4, apart);
    float thick = sheet.lace + froth - 1.0;
    float white = smoothstep(-soft, soft + 0.25, thick) * min(5.0 * froth, 1.0);

    // It is lit twice: as something white and matt, and then as something black and smooth.
    Surface s = plain_surface(position, normalize(sheet.facing + 0.5 * tilt + vec3(0.0, 0.7, 0.0)));
    s.mesh_normal = sheet.facing;
    vec3 daylit, glitter = vec3(0.0);
    int turn = 0;
    do {
        daylit = glitter;
        glitter = ww_gathered(s);
        s.normal = normal;
        s.color = vec3(0.0);
        s.occlusion = 0.0;
        s.roughness = min(sqrt(sqrt(0.00006 + sheet.variance)), 0.5);
    } while (++turn <= one);
    glitter = min(0.6 * glitter, 40.0);
    s.roughness *= 0.6;
    // Of waves that are too small to see, the sides that face the eye show most.
    float cosine = clamp(dot(normal, to_eye), 0.0, 1.0);
    cosine = sqrt(cosine * cosine + 0.7 * sheet.variance);
    float fresnel = 0.02 + 0.98 * ww_grazing(cosine);
    vec4 blended = beyond_at(mix(here, there, 0.4));  // it is nearer than the bed
    vec3 body = deep * daylit * (1.0 - clear) * (1.0 - blended.a) + (deep * vec3(1.0, 1.9, 1.3)) * daylit * sheet.crest;
    vec3 own = mix(body, reflected(s, to_eye, still, sheet.variance, sunk), fresnel) + glitter;
    float churned = min(max(sheet.falling, 2.0 * sheet.froth), 1.0);
    vec3 thin = mix(vec3(0.62, 0.64, 0.62), vec3(0.26, 0.36, 0.42), churned);
    own = mix(own, daylit * mix(thin, mix(vec3(0.95), vec3(0.62, 0.7, 0.78), churned), clamp(1.6 * thick, 0.0, 1.0)), white);

    float sunny = smoothstep(0.5, 0.8, dot(daylit, vec3(1.0)) / max(dot(daylight(), vec3(1.0)), 1e-6));
    float entering = (1.0 - fresnel) * (1.0 - white);
    vec3 passed = clear * entering * (1.0 - blended.a);
    // The picture behind already has the haze that is in front, and the water mustn't dim that.
    vec3 veil = ww_hooked_result(s, vec3(0.0)), light = ww_hooked_result(s, own);
    vec3 through = max(textureLod(behind, there, 0.0).rgb - veil, 0.0);
    through *= mix(1.0, 0.6, smoothstep(0.0, 0.25, depth));  // what is wet is darker
    through *= mix(1.0, caustics(bed, min(depth, 50.0), apart), sunny);
    light += max(blended.rgb - veil * blended.a, 0.0) * entering;
    // A fall is blended, so that other water shows through it.
    float open = sheet.falling * dot(passed, vec3(1.0 / 3.0));
    light += through * passed * (1.0 - sheet.falling) - veil * open;
    return vec4(light, 1.0 - open) * smoothstep(0.0, 0.04, gap);
#endif
}
