// A geometry stage: the triangles that block a light, drawn out away from it and capped.
// Each would make a closed prism. A side is left out where the neighbour's would cancel it.
layout(triangles_adjacency) in;
layout(triangle_strip, max_vertices = 18) out;

uniform vec4 source;  // a lamp's place, or with w = 0 the way to the sun
uniform float range;  // a lamp's
uniform float nearness;  // the far end's w: at 0 it is infinitely far
uniform float bias;
uniform bool far_side;  // whether the faces that look away from the light cast, and no others
uniform bool mirrored, double_sided;

// Returns whether it swapped them.
bool sort(inout vec3 a, inout vec3 b) {
    bool swaps = a.x != b.x ? a.x > b.x : a.y != b.y ? a.y > b.y : a.z > b.z;
    vec3 first = swaps ? b : a;
    b = swaps ? a : b;
    a = first;
    return swaps;
}

// 1 or -1 for a triangle that casts with its front or its back, or else 0. Its neighbours work
// this out too, and must round alike or the volume leaks: so the corners are put in order.
int casts(vec3 a, vec3 b, vec3 c) {
    bool is_turned = sort(a, b) != mirrored;
    is_turned = is_turned != sort(b, c);
    is_turned = is_turned != sort(a, b);
    bool is_lit = dot(cross(b - a, c - a), source.xyz - a * source.w) > 0.0 != is_turned;
    vec3 gap = source.xyz - clamp(source.xyz, min(a, min(b, c)), max(a, max(b, c)));
    if (source.w * dot(gap, gap) > range * range) return 0;
    return is_lit ? int(!far_side) : -int(far_side || double_sided);
}

void emit(vec4 point) {
    gl_Position = point;
    EmitVertex();
}

void main() {
    vec3 a = corner(0), b = corner(2), c = corner(4);
    int own = casts(a, b, c);
    if (own == 0) return;
    bvec3 is_rim = notEqual(
        ivec3(casts(b, a, corner(1)), casts(c, b, corner(3)), casts(a, c, corner(5))), ivec3(own)
    );
    // Turned round, one that casts with its back counts like the others.
    vec3 corners[3] = vec3[](a, own > 0 ? b : c, own > 0 ? c : b);
    is_rim = own > 0 ? is_rim : is_rim.zyx;
    vec4 near[3], far[3];
    for (int i = 0; i < 3; i++) {
        vec3 away = corners[i] * source.w - source.xyz;
        near[i] = to_clip(vec4(corners[i] + away * (bias / max(length(away), 1e-9)), 1.0));
        far[i] = to_clip(vec4(corners[i] * nearness + away, nearness));
    }
    for (int i = 0; i < 3; i++) emit(near[i]);
    EndPrimitive();
    if (source.w + nearness > 0.0) {  // a sun's volume ends in a point
        for (int i = 2; i >= 0; i--) emit(far[i]);
        EndPrimitive();
    }
    for (int i = 0; i < 3; i++) {
        if (!is_rim[i]) continue;
        emit(near[i]);
        emit(far[i]);
        emit(near[(i + 1) % 3]);
        emit(far[(i + 1) % 3]);
        EndPrimitive();
    }
}
