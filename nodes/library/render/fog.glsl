// The steps of `render.fog`, after the GLSL of an `Air`. fog.py defines which one this is.
uniform sampler2D depth, nearest, shafts;
uniform ivec2 small;  // the size of `shafts`
uniform ivec2 axis;
uniform mat4 rays;  // from a point of the picture to the way that it looks

void aim(vec2 at, float far) {
    // The sky needs a point on its ray. In a mirror, no one depth is before the eye at every pixel.
    vec4 way = rays * vec4(2.0 * at - 1.0, 0.0, 1.0);
    bool is_flat = abs(rays[2].w) < 1e-9;  // an orthographic camera's
    vec3 onward = eye + (is_flat ? way.xyz : normalize(way.xyz));
    $aim(far < 1.0 ? world_at(at, far) : onward, far == 1.0);
}

// The pixel of the target whose ray a pixel of the shafts follows.
ivec2 followed(ivec2 at) {
    return ivec2((vec2(at) + 0.5) * vec2(textureSize(depth, 0)) / vec2(small));
}

// Near enough for this pixel's neighbours too. `metres_at` would be wrong in a mirror.
float metres(float far) {
    return far < 1.0 ? max(distance(world_at(uv, far), eye), 1e-6) : 1e6;
}

// How well a pixel of the shafts stands for a ray of some length.
float likeness(ivec2 at, float own) {
    float other = metres(texelFetch(depth, followed(at), 0).r);
    float gap = abs(other - own) / (0.15 * min(other, own));
    return 1.0 / (1.0 + min(gap * gap * gap * gap, 1e12));
}

#if defined(MARCH)
// The lamps' light, and in alpha the share of the sun's glow that is left.
void main() {
    ivec2 at = followed(ivec2(gl_FragCoord.xy));
    aim((vec2(at) + 0.5) / vec2(textureSize(depth, 0)), texelFetch(depth, at, 0).r);
    float stagger = $stagger(ivec2(gl_FragCoord.xy));
    pixel = vec4(min($lamps(stagger), 65000.0), $sunny_share(stagger));
}
#elif defined(BLUR)
// Four pixels' worth, centred: the two ends have the same stagger, and count half each.
void main() {
    ivec2 middle = ivec2(gl_FragCoord.xy);
    float own = metres(texelFetch(depth, followed(middle), 0).r), total = 0.0;
    vec4 sum = vec4(0.0);
    for (int i = -2; i <= 2; i++) {
        ivec2 at = middle + i * axis;
        at += 4 * (ivec2(lessThan(at, ivec2(0))) - ivec2(greaterThanEqual(at, small)));
        at = clamp(at, ivec2(0), small - 1);
        float weight = likeness(at, own) * (abs(i) == 2 ? 0.5 : 1.0);
        sum += weight * texelFetch(shafts, at, 0);
        total += weight;
    }
    pixel = sum / total;
}
#else
vec4 shafts_at(float far) {
#ifdef SHAFTS
    vec2 place = uv * vec2(small) - 0.5;
    float own = metres(far), total = 0.0;
    vec4 sum = vec4(0.0);
    for (int i = 0; i < 4; i++) {
        ivec2 at = ivec2(floor(place)) + ivec2(i & 1, i >> 1);
        vec2 shares = 1.001 - abs(vec2(at) - place);
        at = clamp(at, ivec2(0), small - 1);
        float weight = shares.x * shares.y * likeness(at, own);
        sum += weight * texelFetch(shafts, at, 0);
        total += weight;
    }
    return sum / total;
#else
    return vec4(0.0, 0.0, 0.0, 1.0);
#endif
}

// The light that the air adds in front of a depth, and the share that it lets through.
vec4 veil(float far) {
    aim(uv, far);
    $Haze haze = $haze();
    vec4 marched = shafts_at(far);
    vec3 light = haze.color + $sunlight * haze.sunlit * marched.a + marched.rgb;
    return vec4(min(light, 65000.0), haze.clear);
}

void main() {
    float near = texelFetch(nearest, ivec2(gl_FragCoord.xy), 0).r;
#ifdef BEHIND
    // The depth test gives this to the farther of an edge's samples. Under the nearer ones' fog,
    // which all samples get next, it makes up their own.
    float far = texelFetch(depth, ivec2(gl_FragCoord.xy), 0).r;
    if (far == near || (far < 1.0 && metres(far) < 1.02 * metres(near))) {
        discard;
    } else {
        vec4 front = veil(near), whole = veil(far);
        if (front.a < 1e-3) discard;
        vec3 between = clamp((whole.rgb - front.rgb) / front.a, -30000.0, 30000.0);
        pixel = vec4(between, 1.0 - min(whole.a / front.a, 1.0));
        gl_FragDepth = 0.5 * (near + far);
    }
#else
    vec4 front = veil(near);
    pixel = vec4(front.rgb, 1.0 - front.a);
#endif
}
#endif
