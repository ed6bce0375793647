// Ties the picture's pixels to the rays of air.glsl, and to the smaller image of the shafts.
uniform sampler2D depth, shafts;
uniform ivec2 small;  // the size of `shafts`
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
