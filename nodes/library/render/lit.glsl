// The metallic-roughness BRDF of glTF 2.0, appendix B. It is scaled by pi throughout, so that a
// white matt surface that faces a light of 1 has brightness 1.

#ifdef SHADOWED
uniform sampler2DShadow shadow;
uniform mat4 sun_matrix;

// How much of the first sun reaches this pixel.
float sunlight(vec3 normal) {
    float texel = 1.0 / float(textureSize(shadow, 0).x);
    float texel_metres = 2.0 * texel / length(transpose(sun_matrix)[0].xyz);
    // Stepping off the surface by the filter's reach keeps it from shadowing itself.
    float slope = length(cross(normal, lights[0].direction));
    vec3 lifted = vertex_position + normal * texel_metres * (0.5 + 2.2 * slope);
    vec3 at = (sun_matrix * vec4(lifted, 1.0)).xyz * 0.5 + 0.5;
    float lit = 0.0;
    for (int i = 0; i < 4; i++) {
        vec2 offset = (vec2(i & 1, i >> 1) - 0.5) * texel;
        lit += textureLod(shadow, vec3(at.xy + offset, at.z), 0.0);
    }
    return lit / 4.0;
}
#else
float sunlight(vec3 normal) { return 1.0; }
#endif

float grazing(float cosine) {
    float x = 1.0 - clamp(cosine, 0.0, 1.0);
    return x * x * x * x * x;
}

// The BRDF, times the cosine of the light's angle.
vec3 reflected(Surface s, vec3 to_eye, vec3 to_light) {
    vec3 halfway = (to_eye + to_light) / max(length(to_eye + to_light), 1e-6);
    float nl = max(dot(s.normal, to_light), 0.0);
    float nv = max(dot(s.normal, to_eye), 1e-4);
    float nh = clamp(dot(s.normal, halfway), 0.0, 1.0);
    float a2 = pow(max(s.roughness, 0.06), 4.0);
    float spread = nh * nh * (a2 - 1.0) + 1.0;
    float masking = (nl + sqrt(mix(nl * nl, 1.0, a2))) * (nv + sqrt(mix(nv * nv, 1.0, a2)));
    float specular = a2 / (spread * spread * masking);
    float edge = grazing(dot(to_eye, halfway));
    vec3 dielectric = mix(s.color, vec3(specular), mix(0.04, 1.0, edge));
    vec3 metal = mix(s.color, vec3(1.0), edge) * specular;
    return mix(dielectric, metal, s.metallic) * nl;
}

// Light from a sky of one colour over a ground of another. A rough surface blurs the horizon.
vec3 ambient(Surface s, vec3 to_eye) {
    float blur = max(s.roughness, 0.02);
    float upward = mix(reflect(-to_eye, s.normal).y, s.normal.y, blur * blur);
    vec3 mirrored = mix(ambient_ground, ambient_sky, smoothstep(-blur, blur, upward));
    vec3 scattered = mix(ambient_ground, ambient_sky, 0.5 + 0.5 * s.normal.y);
    float edge = grazing(dot(s.normal, to_eye)) * (1.0 - s.roughness);
    vec3 dielectric = mix(s.color * scattered, mirrored, mix(0.04, 1.0, edge));
    vec3 metal = mix(s.color, vec3(1.0), edge) * mirrored;
    return mix(dielectric, metal, s.metallic) * s.occlusion;
}

void main() {
    Surface s = surface();
    vec3 to_eye = normalize(eye - s.position);
    float sun = sunlight(normalize(gl_FrontFacing ? vertex_normal : -vertex_normal));
    vec3 light = ambient(s, to_eye);
    for (int i = 0; i < int(light_count); i++) {
        vec3 to_light = -lights[i].direction;
        float share = i == 0 ? sun : 1.0;
        if (lights[i].kind != SUN) {
            vec3 offset = lights[i].position - s.position;
            float square = max(dot(offset, offset), 1e-4);
            float reach = square / max(lights[i].range * lights[i].range, 1e-8);
            to_light = offset * inversesqrt(square);
            share = max(1.0 - reach * reach, 0.0) / square;
            if (lights[i].kind == SPOT) {
                float cosine = dot(-to_light, lights[i].direction);
                share *= smoothstep(lights[i].cos_edge, lights[i].cos_core + 1e-6, cosine);
            }
        }
        light += lights[i].color * share * reflected(s, to_eye, to_light);
    }
    if (vertex_normal == vec3(0.0)) light = s.color;
    // The limit is that of a 16-bit float.
    pixel = vec4(min(light + s.emissive, 65000.0), 1.0) * s.alpha;
}
