// Lays the air over the picture. fog.py defines SHAFTS and BEHIND.
uniform sampler2D nearest;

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
