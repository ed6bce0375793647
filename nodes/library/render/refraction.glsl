// Follows the eye's ray through a pane or a ball, and on to what the picture has behind it.
uniform sampler2D behind, behind_depth;
uniform mat4 to_picture;
uniform vec3 absorption, ahead;
uniform float index, thickness, roughness;
uniform bool is_ball;

// Fresnel's own equations, since Schlick's fit would reflect at an index of 1.
float reflected_share(float outer, float inner) {
    float s = (outer - index * inner) / (outer + index * inner);
    float p = (inner - index * outer) / (inner + index * outer);
    return 0.5 * (s * s + p * p);
}

vec2 place_of(vec3 point) {
    vec4 clip = to_picture * vec4(point, 1.0);
    return 0.5 + 0.5 * clip.xy / max(clip.w, 1e-4);
}

// A pixel's colour and a weight, which is 0 for whatever is in front of the glass.
vec4 fetched(ivec2 at) {
    at = clamp(at, ivec2(0), textureSize(behind, 0) - 1);
    bool is_behind = texelFetch(behind_depth, at, 0).r >= gl_FragCoord.z;
    return is_behind ? vec4(texelFetch(behind, at, 0).rgb, 1.0) : vec4(0.0);
}

vec4 filtered(vec2 texel) {
    ivec2 at = ivec2(floor(texel - 0.5));
    vec2 share = fract(texel - 0.5);
    vec4 low = mix(fetched(at), fetched(at + ivec2(1, 0)), share.x);
    return mix(low, mix(fetched(at + ivec2(0, 1)), fetched(at + 1), share.x), share.y);
}

// What reaches the eye of some light that leaves a surface.
vec3 seen_as(Surface s, vec3 light) {
    s.unlit = true;
    s.color = light;
    s.emissive = vec3(0.0);
    return lit(s);
}

void main() {
    Surface s = surface();
    vec3 ray = -direction_to_eye(s.position);
    // At a silhouette, a smooth normal may face away.
    vec3 normal = normalize(s.normal - ray * max(dot(s.normal, ray) + 0.02, 0.0));
    float outer = clamp(-dot(normal, ray), 1e-3, 1.0);
    vec3 bent = refract(ray, normal, 1.0 / index);
    float inner = max(-dot(normal, bent), 1e-3);
    float path = is_ball ? thickness * inner : thickness / inner;
    vec3 exit = s.position + bent * path;
    // A pane gives the ray back its way. A ball bends it as far again.
    vec3 onward = is_ball ? 2.0 * dot(ray, bent) * bent - ray : ray;

    // Each guess at the place gives a depth, and that depth a better guess.
    vec2 size = vec2(textureSize(behind, 0)), at = gl_FragCoord.xy / size;
    float gap = 0.0;
    for (int i = 0; i < 3; i++) {
        float far = textureLod(behind_depth, at, 0.0).r;
        float reach = far < 1.0 ? dot(world_at(at, far) - exit, ahead) : 1000.0;
        if (far >= gl_FragCoord.z) gap = max(reach, 0.0) / max(dot(onward, ahead), 0.2);
        at = place_of(exit + onward * gap);
    }
    at = 1.0 - abs(1.0 - abs(at));  // past an edge, the picture is mirrored
    vec4 sum = filtered(at * size);
    float lobe = roughness * roughness * min(2.0 * (index - 1.0), 1.0);
    vec3 middle = s.position + ray * (path + gap), aside = transpose(to_picture)[1].xyz;
    vec3 edge = middle + normalize(aside) * lobe * (path + gap);
    float radius = length((place_of(edge) - place_of(middle)) * size);
    // Where a lens shrinks the picture, one pixel shows many.
    float shrunk = max(length(dFdx(at) * size), length(dFdy(at) * size));
    if (is_ball) radius = max(radius, min(0.7 * shrunk - 1.0, 0.05 * size.y));
    if (radius > 0.3) {
        float turn = 6.2832 * fract(52.983 * fract(dot(gl_FragCoord.xy, vec2(0.06711, 0.005837))));
        for (float i = 0.5; i < 40.0; i++) {
            vec2 tap = vec2(cos(turn + 2.39996 * i), sin(turn + 2.39996 * i)) * sqrt(i / 40.0);
            sum += fetched(ivec2(at * size + tap * radius)) * exp(-i / 20.0);
        }
    }
    if (sum.a < 0.01) sum = fetched(ivec2(gl_FragCoord.xy));

    float share = reflected_share(outer, inner);
    vec3 passed = exp(-absorption * path) * (1.0 - share);
    float gain = share / mix(0.04, 1.0, pow(1.0 - outer, 5.0));
    // The picture behind already has the fog that is in front, and the glass mustn't dim that.
    vec3 veil = seen_as(s, vec3(0.0)), glow = seen_as(s, s.emissive) - veil;
    s.color = s.emissive = vec3(0.0);
    s.metallic = 0.0;
    s.roughness = max(roughness, 0.04);
    vec3 shine = glow + (lit(s) - veil) * gain + veil * (1.0 - passed);
    // On the smoothed edge of something in front, the target's own samples are what is behind.
    if (sum.a == 0.0) pixel = vec4(shine, 1.0 - dot(passed, vec3(1.0 / 3.0)));
    else pixel = vec4(max(shine + passed * sum.rgb / sum.a, 0.0), 1.0);
}
